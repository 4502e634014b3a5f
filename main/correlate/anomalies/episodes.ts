/** Gathers a series' unusual points into stretches, each with what came before it. */
import { DailyRanges } from './daily-ranges.ts';
import { ALARM, Detector, type Reason, REST_POINTS, type Settings } from './detector.ts';
import { Range } from './range.ts';

export interface TimedPoint {
  timeMs: number;
  value: number;
}

export interface Episode {
  first: TimedPoint;
  last: TimedPoint;
  /** The point that lies furthest from the series' mean. */
  peak: TimedPoint;
  reason: Reason;
  /** The greatest of its points'. */
  strength: number;
  /** False if all of it fell in the rest after an earlier alarm. */
  hasAlarm: boolean;
  /** Whether the series is a counter, so that the reason is about its rate. */
  isRate: boolean;
  /** Of the points before the first. */
  before: { points: number; high: number };
  /** The most at the peak's time of day on earlier days, if there were enough of them. */
  highAtHour: number | null;
}

/** These judge a point by itself. The others judge a stretch, and go on objecting for as long as a spike is in it. */
const SHARP: Reason[] = ['range', 'first-change', 'hour', 'threshold'];
/** So many ordinary points may lie within one episode. */
const MAX_LULL = 2;

/** Points that lie more than `maxGapMs` apart are never of one episode. */
export function episodesOf(points: Iterable<TimedPoint>, settings: Settings, maxGapMs: number): Episode[] {
  const detector = new Detector(settings);
  const days = new DailyRanges();
  const range = new Range();
  const episodes: Episode[] = [];
  let [seen, sum, sinceUnusual] = [0, 0, Infinity];
  for (const point of points) {
    const { score, reason, strength } = detector.next(point);
    const highAtHour = days.next(point.value, point.timeMs)?.high ?? null;
    const hasAlarm = score >= ALARM;
    const open = episodes.at(-1);
    if (reason !== null && (SHARP.includes(reason) || (hasAlarm && sinceUnusual > REST_POINTS))) {
      if (open && sinceUnusual <= MAX_LULL && point.timeMs - open.last.timeMs <= maxGapMs) {
        const isFurther = Math.abs(point.value - sum / seen) > Math.abs(open.peak.value - sum / seen);
        if (isFurther) Object.assign(open, { peak: point, reason, highAtHour });
        open.last = point;
        open.strength = Math.max(open.strength, strength);
        open.hasAlarm ||= hasAlarm;
      } else {
        const [before, { isRate }] = [{ points: seen, high: range.high }, detector];
        episodes.push({
          first: point,
          last: point,
          peak: point,
          reason,
          strength,
          hasAlarm,
          isRate,
          before,
          highAtHour,
        });
      }
      sinceUnusual = 0;
    } else sinceUnusual++;
    range.add(point.value);
    sum += point.value;
    seen++;
  }
  return episodes;
}
