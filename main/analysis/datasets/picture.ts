/** As much of the map as one picture can show. */
import { brokenRule } from '../../case/layers/rules.ts';
import type { DatasetEdge } from '../../case/queries/datasets.ts';
import type { DatasetMap, RankedDataset } from './map.ts';

const MAX_DATASETS = 24;
const MAX_EDGES = 48;

export interface JudgedEdge extends DatasetEdge {
  /** The rule of the layers that it breaks. */
  broken: string | null;
}

export interface Picture {
  datasets: RankedDataset[];
  edges: JudgedEdge[];
}

export function judged(map: DatasetMap, edge: DatasetEdge): JudgedEdge {
  const layerOf = (name: string) => map.get(name)?.layer ?? null;
  return { ...edge, broken: brokenRule(layerOf(edge.source), layerOf(edge.target)) };
}

/** The datasets nearest to each of `starts` in turn, until the picture is full. */
export function pictureAround(map: DatasetMap, starts: RankedDataset[]): Picture {
  const shown = new Map<string, RankedDataset>();
  const edges = new Set<DatasetEdge>();
  for (const start of starts) {
    if (shown.has(start.dataset)) continue;
    // One that came last would be drawn with no edge, as if it had none.
    if (shown.size >= MAX_DATASETS - 1) break;
    const near = [start];
    shown.set(start.dataset, start);
    for (const { dataset } of near) {
      for (const edge of brokenFirst(map, [...map.into(dataset), ...map.outOf(dataset)])) {
        const other = map.get(edge.source === dataset ? edge.target : edge.source);
        if (!other || shown.has(other.dataset) || shown.size >= MAX_DATASETS) continue;
        shown.set(other.dataset, other);
        near.push(other);
        edges.add(edge);
      }
    }
  }
  const between = [...shown.keys()].flatMap((name) => map.outOf(name).filter(({ target }) => shown.has(target)));
  for (const edge of brokenFirst(map, between)) if (edges.size < MAX_EDGES) edges.add(edge);
  return { datasets: [...shown.values()], edges: Array.from(edges, (edge) => judged(map, edge)) };
}

export function brokenFirst(map: DatasetMap, edges: DatasetEdge[]): DatasetEdge[] {
  const { broken = [], sound = [] } = Object.groupBy(edges, (edge) => (judged(map, edge).broken ? 'broken' : 'sound'));
  return [...broken, ...sound];
}
