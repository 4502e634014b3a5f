/** Which of a case's metrics go into the score, and why the others do not. */
import type { Database } from 'better-sqlite3';
import { statement } from '../../case/queries/statement.ts';
import type { Span } from '../timeline/counting.ts';
import { type Better, sum } from './entropy.ts';
import { meaningOf } from './meanings.ts';

export type MetricClock = 'absolute' | 'wall';

export interface Series {
  id: number;
  /** The measurement and the field: what the series of all hosts and devices share. */
  metric: string;
  host: string | null;
  clock: MetricClock;
  points: number;
  firstMs: number;
  lastMs: number;
}

export interface Chosen {
  name: string;
  better: Better;
  series: Series[];
}

export interface LeftOut {
  name: string;
  /** The metric that tells the same. Null if it is unknown which way is better. */
  repeats: string | null;
}

/** The examiner's word on metrics, by name. */
export type Directions = Partial<Record<Better, string[] | undefined>>;

export function hasMetrics(db: Database): boolean {
  return statement(db, 'SELECT 1 FROM metric').get() !== undefined;
}

export function allSeries(db: Database): Series[] {
  const sql = `
    SELECT series_id AS id, coalesce(measurement || '.', '') || field AS metric, host, points,
      iif(time_basis = 'wall', 'wall', 'absolute') AS clock, first_ms AS firstMs, last_ms AS lastMs
    FROM metric ORDER BY 2, host, series`;
  return statement<Series>(db, sql).all();
}

/** The part of a series in a period, if it has one. Its points are estimated, so that a refusal is quick. */
export function cutTo(db: Database, series: Series, { fromMs, toMs }: Span): Series | [] {
  const end = (order: string) =>
    statement<number>(
      db,
      `SELECT time_ms FROM metric_point WHERE series_id = ? AND time_ms >= ? AND time_ms < ? ORDER BY time_ms ${order} LIMIT 1`,
    )
      .pluck()
      .get(series.id, fromMs, toMs);
  const [firstMs, lastMs] = [end('ASC'), end('DESC')];
  if (firstMs === undefined || lastMs === undefined) return [];
  return {
    ...series,
    firstMs,
    lastMs,
    points: (series.points * (lastMs + 1 - firstMs)) / (series.lastMs + 1 - series.firstMs),
  };
}

/** The one that has most points. */
export function usualClock(all: Series[]): MetricClock {
  return sum(all.map(({ clock, points }) => (clock === 'wall' ? points : -points))) > 0 ? 'wall' : 'absolute';
}

export function chooseMetrics(all: Series[], given: Directions): { chosen: Chosen[]; leftOut: LeftOut[] } {
  const metrics = Array.from(
    Map.groupBy(all, ({ metric }) => metric),
    ([name, series]) => ({ name, series, meaning: meaningOf(name), hosts: new Set(series.map(({ host }) => host)) }),
  );
  const [chosen, leftOut]: [Chosen[], LeftOut[]] = [[], []];
  const understood = metrics.filter(({ meaning }) => meaning !== null);
  for (const { name, series, meaning, hosts } of metrics) {
    const told = (['lower', 'higher'] as const).find((better) => given[better]?.includes(name));
    const better = told ?? meaning?.better;
    const [rival] = (meaning && !told ? understood : [])
      .filter((other) => other.meaning?.aspect === meaning?.aspect && other.hosts.isSupersetOf(hosts))
      .toSorted((a, b) => (a.meaning?.rank ?? 0) - (b.meaning?.rank ?? 0));
    if (rival && rival.meaning?.rank !== meaning?.rank) leftOut.push({ name, repeats: rival.name });
    else if (better) chosen.push({ name, better, series });
    else leftOut.push({ name, repeats: null });
  }
  return { chosen, leftOut };
}
