/** The series of a case: its counts of calls, for everyone and for each user, and its host metrics. */
import type { Database } from 'better-sqlite3';
import { QUIET_POINTS } from '../../correlate/anomalies/detector.ts';
import type { TimedPoint } from '../../correlate/anomalies/episodes.ts';
import type { TimeBasis } from '../../correlate/facts.ts';
import { seriesName, type Tag } from '../../readers/metrics/row.ts';
import { statement } from '../queries/statement.ts';
import { coveredSteps, type Lane, lanesOf } from './lanes.ts';
import { type Measure, MEASURES } from './measures.ts';

interface Named {
  name: string;
  isWall: boolean;
  quietPoints: number;
  /** The usual time from one point to the next. */
  stepMs: number;
}

export interface CountSeries extends Named {
  lane: Lane;
  measure: Measure;
  /** Null for everyone together. */
  user: string | null;
}

export interface MetricSeries extends Named {
  seriesId: number;
  host: string | null;
  basis: TimeBasis;
  length: number;
}

export type Series = CountSeries | MetricSeries;

/** Points that lie more steps apart than this have an unknown stretch between them. */
export const MAX_GAP_STEPS = 3;

const IN_LANE = 'nameservice IS @nameservice AND is_wall = @isWall';

export function seriesOf(db: Database): Series[] {
  const lanes = lanesOf(db);
  return [...overallSeries(lanes), ...userSeries(db, lanes, 1), ...metricSeries(db)];
}

export function overallSeries(lanes: Lane[]): CountSeries[] {
  return lanes.flatMap((lane) => MEASURES.map((measure) => countSeries(lanes, lane, measure, null)));
}

/** Those that reach `leastPeak` in some step, the highest first. */
export function userSeries(db: Database, lanes: Lane[], leastPeak: number): CountSeries[] {
  const sql = `
    SELECT measure, user FROM call_count WHERE ${IN_LANE} AND user IS NOT NULL
    GROUP BY measure, user HAVING max(count) >= @leastPeak ORDER BY max(count) DESC, measure, user`;
  return lanes.flatMap((lane) =>
    statement<{ measure: Measure; user: string }>(db, sql)
      .all({ nameservice: lane.nameservice, isWall: lane.isWall, leastPeak })
      .map(({ measure, user }) => countSeries(lanes, lane, measure, user)),
  );
}

/** Such as `reads{user=alice}`. The lane is named only where there are several. */
function countSeries(lanes: Lane[], lane: Lane, measure: Measure, user: string | null): CountSeries {
  const { nameservice, isWall, stepMs, quietPoints } = lane;
  const tags: Tag[] = [];
  if (user !== null) tags.push(['user', user]);
  if (lanes.length > 1 && nameservice !== null) tags.push(['nameservice', nameservice]);
  if (lanes.length > 1 && isWall) tags.push(['zone', 'unknown']);
  const name = seriesName({ measurement: null, field: measure, tags });
  return { name, isWall: Boolean(isWall), stepMs, quietPoints, lane, measure, user };
}

export function metricSeries(db: Database): MetricSeries[] {
  const sql = `
    SELECT series_id AS seriesId, host, time_basis AS basis, points AS length,
      series || iif(time_basis = 'wall' AND count(*) OVER (PARTITION BY series) > 1, ' (zone unknown)', '') AS name,
      max(1, (last_ms - first_ms) / max(1, points - 1)) AS stepMs
    FROM metric ORDER BY name`;
  return statement<Omit<MetricSeries, 'isWall' | 'quietPoints'>>(db, sql)
    .all()
    .map((row) => ({ ...row, isWall: row.basis === 'wall', quietPoints: QUIET_POINTS }));
}

/** In order of time. */
export function pointsOf(db: Database, series: Series): TimedPoint[] {
  if ('lane' in series) return countsOf(db, series);
  const sql = `SELECT time_ms AS timeMs, value FROM metric_point WHERE series_id = ? ORDER BY time_ms, source_id, offset`;
  return statement<TimedPoint>(db, sql).all(series.seriesId);
}

/** A step that no log covers has no point. One covered in part can show a rise but not a fall, and has a point only then. */
function countsOf(db: Database, { lane, measure, user }: CountSeries): TimedPoint[] {
  const sql = `
    SELECT start_ms, sum(count) FROM call_count
    WHERE measure = @measure ${user === null ? '' : 'AND user = @user'} AND ${IN_LANE} GROUP BY start_ms`;
  const { nameservice, isWall } = lane;
  const counts = new Map(statement<[number, number]>(db, sql).raw().all({ nameservice, isWall, measure, user }));
  const points: TimedPoint[] = [];
  let sum = 0;
  for (const { startMs, isWhole } of coveredSteps(lane, measure, user)) {
    const value = counts.get(startMs) ?? 0;
    if (!isWhole && value * points.length <= sum) continue;
    points.push({ timeMs: startMs, value });
    sum += value;
  }
  return points;
}
