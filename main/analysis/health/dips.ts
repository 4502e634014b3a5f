/** The lowest moments of a curve, and the records behind them. */
import type { Database } from 'better-sqlite3';
import { statement } from '../../case/queries/statement.ts';
import type { Span } from '../timeline/counting.ts';
import type { Pull } from './blame.ts';
import { usualOf } from './sampling.ts';

const MAX_DIPS = 3;
/** Beside a deep dip, a shallow one is only noise. */
const LEAST_DEPTH = 0.25;

/** The lowest step of each of the deepest stretches below the usual score, deepest first. */
export function lowestSteps(scores: Float64Array): number[] {
  // Of two middle scores the higher, so that a curve of two steps has a dip.
  const usual = -usualOf(scores.map((score) => -score));
  const lows: { step: number; score: number }[] = [];
  for (const [step, score] of scores.entries()) {
    if (!(score < usual)) continue;
    const last = lows.at(-1);
    if (!last || !((scores[step - 1] ?? NaN) < usual)) lows.push({ step, score });
    else if (score < last.score) Object.assign(last, { step, score });
  }
  const [deepest] = lows.sort((a, b) => a.score - b.score);
  return lows
    .filter(({ score }) => usual - score >= LEAST_DEPTH * (usual - (deepest?.score ?? 0)))
    .slice(0, MAX_DIPS)
    .map(({ step }) => step);
}

const RISE = `value - (
  SELECT value FROM metric_point WHERE series_id = p.series_id AND time_ms < p.time_ms ORDER BY time_ms DESC LIMIT 1)`;

/** The row with the host's worst value in the step. Null if it has none there. */
export function refBehind(db: Database, { metric, host }: Pull, { fromMs, toMs }: Span): string | null {
  const ids = metric.series.filter((series) => series.host === host).map(({ id }) => id);
  const sql = `
    SELECT sha256 || ':' || offset FROM metric_point p JOIN source USING (source_id)
    WHERE series_id IN (SELECT value FROM json_each(?)) AND time_ms >= ? AND time_ms < ?
    ORDER BY ${metric.isRate ? RISE : 'value'} ${metric.better === 'lower' ? 'DESC' : 'ASC'} NULLS LAST, time_ms, 1 LIMIT 1`;
  return statement<string>(db, sql).pluck().get(JSON.stringify(ids), fromMs, toMs) ?? null;
}
