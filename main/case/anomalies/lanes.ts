/** The steps of time in which the audit logs show every call, so that a count of none means none. */
import type { Database } from 'better-sqlite3';
import { QUIET_POINTS } from '../../correlate/anomalies/detector.ts';
import { DAY, HOUR, MINUTE } from '../../correlate/clock/zones.ts';
import type { Asked } from '../../readers/sift/format.ts';
import type { Measure } from './measures.ts';

/** The longest is taken that leaves twice as many steps to judge as to learn from. */
const STEPS_MS = [HOUR, 15 * MINUTE, 5 * MINUTE];
const LEAST_STEPS = 3 * QUIET_POINTS;
export const SHORTEST_MS = LEAST_STEPS * Math.min(...STEPS_MS);
/** Of longer logs, only the end is scored. */
export const MAX_STEPS = 20_000;

export interface Span {
  fromMs: number;
  toMs: number;
}

interface Logged extends Span {
  nameservice: string | null;
  isWall: 0 | 1;
  /** Null for a whole log. */
  asked: Asked | null;
}

/** One name service's logs on one kind of clock. No series mixes two. */
export interface Lane extends Pick<Logged, 'nameservice' | 'isWall'> {
  stepMs: number;
  quietPoints: number;
  logs: Logged[];
  /** The start of the first step that is scored. */
  fromMs: number;
  isCut: boolean;
}

/** A sift's own rows say which stretches it went through, but not of which name service. */
const LOGS = `
  SELECT nameservice, time_basis = 'wall' AS isWall, first_ms AS fromMs, last_ms + 1 AS toMs, NULL AS asked FROM source
  WHERE format = 'hdfs-audit' AND copy_of IS NULL AND time_basis != 'none' AND first_ms <= last_ms
  UNION ALL
  SELECT service.nameservice, time_basis = 'wall', first_ms, last_ms + 1, asked FROM sift, (
    SELECT min(nameservice) AS nameservice, count(DISTINCT coalesce(nameservice, '')) AS services
    FROM source WHERE format = 'hdfs-audit-sifted' AND copy_of IS NULL) service
  WHERE services = 1 AND lines IS NOT NULL AND time_basis != 'none' AND first_ms <= last_ms
  ORDER BY 1, 2, 3, 4`;

/** Those that are long enough to learn from. No event is read. */
export function lanesOf(db: Database): Lane[] {
  const rows = db.prepare<[], Omit<Logged, 'asked'> & { asked: string | null }>(LOGS).all();
  // The sift's join wrote it.
  const all = rows.map((row) => ({ ...row, asked: row.asked === null ? null : (JSON.parse(row.asked) as Asked) }));
  const lanes = Map.groupBy(all, ({ nameservice, isWall }) => JSON.stringify([nameservice, isWall]));
  return [...lanes.values()].flatMap((logs) => {
    const stepMs = STEPS_MS.find((ms) => lengthOf(joined(logs, ms)) >= LEAST_STEPS * ms);
    const [first] = logs;
    if (stepMs === undefined || !first) return [];
    const starts = joined(logs, stepMs).flatMap((span) => startsIn(span, stepMs, MAX_STEPS + 1));
    // With hourly steps, a whole week, so that a weekly job has been seen.
    const quietPoints = stepMs === HOUR ? (7 * DAY) / HOUR : QUIET_POINTS;
    const [{ nameservice, isWall }, fromMs] = [first, starts.at(-MAX_STEPS) ?? starts[0] ?? 0];
    return { nameservice, isWall, stepMs, quietPoints, logs, fromMs, isCut: starts.length > MAX_STEPS };
  });
}

export interface Step {
  startMs: number;
  /** False if the logs begin or end within it. */
  isWhole: boolean;
}

/** `user` is null for everyone together. */
export function coveredSteps({ logs, stepMs, fromMs }: Lane, measure: Measure, user: string | null): Step[] {
  const showing = logs.filter(({ asked }) => asked === null || keepsAll(asked, measure, user));
  return joined(showing, stepMs).flatMap((span) =>
    startsIn(span, stepMs, MAX_STEPS)
      .filter((startMs) => startMs >= fromMs)
      .map((startMs) => ({ startMs, isWhole: span.fromMs <= startMs && startMs + stepMs <= span.toMs })),
  );
}

/** A sift keeps every change, but reads and refused reads only as it was asked. */
function keepsAll({ users, fromMs, toMs }: Asked, measure: Measure, user: string | null): boolean {
  return measure === 'deletes' || (user !== null && users.includes(user) && (fromMs ?? toMs) === null);
}

/** Of spans in order of their starts. A pause of up to a step between two logs is taken for a rotation. */
function joined(spans: Span[], stepMs: number): Span[] {
  const whole: Span[] = [];
  for (const { fromMs, toMs } of spans) {
    const last = whole.at(-1);
    if (last && fromMs - last.toMs <= stepMs) last.toMs = Math.max(last.toMs, toMs);
    else whole.push({ fromMs, toMs });
  }
  return whole;
}

function lengthOf(spans: Span[]): number {
  return spans.reduce((sum, { fromMs, toMs }) => sum + toMs - fromMs, 0);
}

/** Of the last steps that the span touches. */
function startsIn({ fromMs, toMs }: Span, stepMs: number, most: number): number[] {
  const end = Math.ceil(toMs / stepMs);
  const length = Math.min(most, end - Math.floor(fromMs / stepMs));
  return Array.from({ length }, (_, index) => (end - length + index) * stepMs);
}
