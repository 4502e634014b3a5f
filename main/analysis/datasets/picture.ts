/** As much of the map as one picture can show. */
import { brokenRule } from '../../case/layers/rules.ts';
import type { DatasetEdge } from '../../case/queries/datasets.ts';
import type { DatasetMap, RankedDataset } from './map.ts';

const EDGES_A_DATASET = 2;

export interface JudgedEdge extends DatasetEdge {
  /** The rule of the layers that it breaks. */
  broken: string | null;
}

export interface Picture {
  datasets: RankedDataset[];
  edges: JudgedEdge[];
  /** Whether a start, or an edge of a dataset that is shown, is left out. */
  isCut: boolean;
}

export function judged(map: DatasetMap, edge: DatasetEdge): JudgedEdge {
  const layerOf = (name: string) => map.get(name)?.layer ?? null;
  return { ...edge, broken: brokenRule(layerOf(edge.source), layerOf(edge.target)) };
}

/** The datasets nearest to each of `starts` in turn, until the picture is full. */
export function pictureAround(map: DatasetMap, starts: RankedDataset[], most: number): Picture {
  const shown = new Map<string, RankedDataset>();
  const edges = new Set<DatasetEdge>();
  for (const start of starts) {
    if (shown.has(start.dataset)) continue;
    // One that came last would be drawn with no edge, as if it had none.
    if (shown.size >= most - 1) break;
    const near = [start];
    shown.set(start.dataset, start);
    for (const { dataset } of near) {
      for (const edge of brokenFirst(map, [...map.into(dataset), ...map.outOf(dataset)])) {
        const other = map.get(edge.source === dataset ? edge.target : edge.source);
        if (!other || shown.has(other.dataset) || shown.size >= most) continue;
        shown.set(other.dataset, other);
        near.push(other);
        edges.add(edge);
      }
    }
  }
  const between = [...shown.keys()].flatMap((name) => map.outOf(name).filter(({ target }) => shown.has(target)));
  for (const edge of brokenFirst(map, between)) if (edges.size < EDGES_A_DATASET * most) edges.add(edge);
  const datasets = [...shown.values()];
  const ends = datasets.reduce((sum, { sources, consumers }) => sum + sources + consumers, 0);
  const isCut = ends > 2 * edges.size || starts.some(({ dataset }) => !shown.has(dataset));
  return { datasets, edges: Array.from(edges, (edge) => judged(map, edge)), isCut };
}

export function brokenFirst(map: DatasetMap, edges: DatasetEdge[]): DatasetEdge[] {
  const { broken = [], sound = [] } = Object.groupBy(edges, (edge) => (judged(map, edge).broken ? 'broken' : 'sound'));
  return [...broken, ...sound];
}
