/** What a tampered or leaked file affects, in order of how much else draws on it. */
import type { Database } from 'better-sqlite3';
import TinyQueue from 'tinyqueue';
import { datasetOfFile, type Derivation } from '../../case/queries/datasets.ts';
import type { Grade } from '../../case/queries/rows.ts';
import { steadyStatement } from '../../case/queries/statement.ts';
import { weakest } from '../../correlate/grades.ts';
import { type Direction, isRemaining, type TaintedFile } from '../taint/taint.ts';
import type { DatasetMap, RankedDataset } from './map.ts';

/** A lineage log gives whole seconds. */
const QUERY_DOUBT_MS = 1000;

export interface AffectedDataset extends RankedDataset {
  /** Its files that hold the data, and those of them that remain. */
  tainted_files: number;
  remaining_files: number;
  confidence: Grade;
  /** Where no file shows it: the dataset that it was built from after that may have held the data, and how. */
  step: { from: string; derivation: Derivation } | null;
}

export type PlacedFile = TaintedFile & { dataset: string | null; sharing: number | null };

export interface Affected {
  /** Each after the file that it was reached from, and otherwise by its dataset's sharing. */
  files: PlacedFile[];
  datasets: AffectedDataset[];
}

/** Without a map, the files stay in their order and no dataset is listed. */
export function affectedBy(
  db: Database,
  traced: Iterable<TaintedFile>,
  direction: Direction,
  map?: DatasetMap,
): Affected {
  const files = db.transaction(() =>
    Array.from(traced, (file) => {
      const dataset = datasetOfFile(db, file.file_id);
      const ranked = dataset === null ? undefined : map?.get(dataset);
      return { ...file, dataset, sharing: ranked && !ranked.isolated ? ranked.sharing : null };
    }),
  )();
  if (!map) return { files, datasets: [] };
  const holding = [...Map.groupBy(files, ({ dataset }) => dataset)].flatMap(([name, own]) => {
    const dataset = name === null ? undefined : map.get(name);
    return dataset ? { dataset: holderOf(dataset, own), sinceMs: earliestOf(db, own) } : [];
  });
  const datasets = direction === 'forward' ? throughQueries(map, holding) : holding.map(({ dataset }) => dataset);
  datasets.sort((a, b) => a.isolated - b.isolated || b.sharing - a.sharing);
  return { files: bySharing(files), datasets };
}

function holderOf(dataset: RankedDataset, files: TaintedFile[]): AffectedDataset {
  const confidence = files.reduce<Grade>(
    (best, file) => (file.confidence > best ? file.confidence : best),
    'ambiguous',
  );
  const remaining_files = files.filter(isRemaining).length;
  return { ...dataset, tainted_files: files.length, remaining_files, confidence, step: null };
}

/** The earliest that any of them can have held the data. */
function earliestOf(db: Database, files: TaintedFile[]): number {
  const sql = 'SELECT created_ms FROM file WHERE file_id = ? AND zone_unknown IS NULL';
  return files.reduce((least, file) => {
    const ms = file.depth > 0 ? instantOf(file) : steadyStatement<number | null>(db, sql).pluck().get(file.file_id);
    return Math.min(least, ms ?? -Infinity);
  }, Infinity);
}

function instantOf({ time_ms, time_basis }: Pick<Derivation, 'time_ms' | 'time_basis'>): number | null {
  return time_basis === 'wall' ? null : time_ms;
}

interface Arrival {
  dataset: AffectedDataset;
  sinceMs: number;
}

/**
 * A query names tables and not files, so file lineage cannot follow it. What it built may hold the data, and so may all
 * that was built from that afterwards.
 */
function throughQueries(map: DatasetMap, holding: Arrival[]): AffectedDataset[] {
  const found = new Map(holding.map(({ dataset }) => [dataset.dataset, dataset]));
  const followed = new Set<string>();
  const arrivals = new TinyQueue([...holding], (a, b) => (a.sinceMs < b.sinceMs ? -1 : Number(a.sinceMs > b.sinceMs)));
  for (let arrival; (arrival = arrivals.pop());) {
    const { dataset: from, sinceMs } = arrival;
    const key = `${from.step === null} ${from.dataset}`;
    if (followed.has(key)) continue;
    followed.add(key);
    if (!found.has(from.dataset)) found.set(from.dataset, from);
    for (const edge of map.outOf(from.dataset)) {
      const derivation = from.step === null ? edge.lastQuery : edge.last;
      const target = map.get(edge.target);
      if (!derivation || !target || (instantOf(derivation) ?? Infinity) + QUERY_DOUBT_MS < sinceMs) continue;
      const confidence = weakest(from.confidence, derivation.confidence, 'inferred');
      const step = { from: from.dataset, derivation };
      arrivals.push({
        dataset: { ...target, tainted_files: 0, remaining_files: 0, confidence, step },
        sinceMs: Math.max(sinceMs, instantOf(edge.first) ?? -Infinity),
      });
    }
  }
  return [...found.values()];
}

function bySharing(files: PlacedFile[]): PlacedFile[] {
  const numbered = files.map((file, index) => ({ file, index }));
  const reachedFrom = Map.groupBy(numbered, ({ file }) => file.from_file_id);
  const ordered = (reachedFrom.get(null) ?? []).map(({ file }) => file);
  const next = (file: PlacedFile) => reachedFrom.get(file.file_id) ?? [];
  const ready = new TinyQueue(
    ordered.flatMap(next),
    (a, b) => (b.file.sharing ?? 0) - (a.file.sharing ?? 0) || a.index - b.index,
  );
  for (let first; (first = ready.pop());) {
    ordered.push(first.file);
    for (const each of next(first.file)) ready.push(each);
  }
  return ordered;
}
