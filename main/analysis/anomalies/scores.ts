/** A case's series with their scores, worked out when asked for. */
import type { Database } from 'better-sqlite3';
import { lanesOf, SHORTEST_MS } from '../../case/anomalies/lanes.ts';
import { pointsOf, type Series } from '../../case/anomalies/series.ts';
import { statement } from '../../case/queries/statement.ts';
import type { Point } from '../../correlate/anomalies/counter.ts';
import { Detector, type Reason, type Settings, type Thresholds } from '../../correlate/anomalies/detector.ts';
import type { TimedPoint } from '../../correlate/anomalies/episodes.ts';
import { counted } from '../../correlate/counted.ts';
import { duration } from '../../correlate/integrity/words.ts';

export interface Scored {
  /** Null in a series that is too short to learn from, unless a fixed threshold was passed. */
  score: number | null;
  reason: Reason | null;
}

/** Gives a function to be called with each of a series' points in turn. */
export function scorer(length: number, settings: Settings & { quietPoints: number }): (point: Point) => Scored {
  const isTooShort = length <= settings.quietPoints;
  const detector = new Detector(isTooShort ? { ...settings, methods: [] } : settings);
  return (point) => {
    const { score, reason } = detector.next(point);
    return { score: isTooShort && reason === null ? null : score, reason };
  };
}

export function* scoredPoints(
  db: Database,
  series: Series,
  { above, below }: Thresholds,
): Generator<TimedPoint & Scored> {
  const points = pointsOf(db, series);
  const score = scorer(points.length, { quietPoints: series.quietPoints, above, below });
  for (const point of points) yield { ...point, ...score(point) };
}

export function tooLittle(name: string, length: number, quietPoints: number): string {
  return (
    `Too little data to score ${name}: it has ${counted(length, 'point')}, and the first ${quietPoints} are only ` +
    'learnt from. Give a longer stretch, or set a fixed threshold.'
  );
}

/** What a reader must know to take the case's series rightly. */
export function seriesNotices(db: Database): string[] {
  const lanes = lanesOf(db);
  const steps = new Set(
    lanes.map(({ stepMs, quietPoints }) => `${duration(stepMs)}, and the first ${quietPoints} are only learnt from`),
  );
  const isSifted = lanes.some(({ logs }) => logs.some(({ asked }) => asked !== null));
  return [
    ...(lanes.length > 0
      ? Array.from(
          steps,
          (words) =>
            `Calls are counted in steps of ${words}. A step that no audit log covers is unknown, and left out.`,
        )
      : [
          `Too little data to score the calls: that takes audit logs of ${duration(SHORTEST_MS)} or more. Ingest a longer stretch.`,
        ]),
    ...(isSifted
      ? ['Where a log was sifted, reads and refusals are known only for the users that the sift was asked for.']
      : []),
  ];
}

/** What the limits kept out of the findings. */
export function limitNotices(db: Database): string[] {
  return statement<string>(db, 'SELECT text FROM anomaly_note').pluck().all();
}
