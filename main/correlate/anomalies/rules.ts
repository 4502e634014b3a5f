/** The rules that hold a value against the range of earlier ones. Each gives a strength, which alarms from 1 up. */
import { DailyRanges } from './daily-ranges.ts';
import { Range, RECENT_POINTS, RecentRange } from './range.ts';
import { Recent } from './recent.ts';

export type Rule = (value: number, timeMs: number | null) => number;

/** How far outside the earlier range is too far, as a share of that range. */
const MARGIN = { range: 0.05, level: 0.05, jitter: 0.5, hour: 1 };
/** How many points the level and the jitter are averaged over. */
const STRETCH = { short: 16, long: 64 };
/** It takes this many stretches, end to end, to have a range of them. */
const LEAST_STRETCHES = 4;
/** The means of mere noise have a narrow range, so this many standard deviations of the values are added to it. */
const LEVEL_SLACK = 4;
/** Some hours have hardly varied, so this share of the whole range is added to that of each. */
const HOUR_SLACK = 0.1;

/** A value outside all earlier ones. */
export function rangeRule(): Rule {
  const range = new Range();
  return (value) => {
    const excess = range.excessOf(value);
    range.add(value);
    return excess / MARGIN.range;
  };
}

/** The first change in a series that was constant, where the range rule has nothing to measure by. */
export function firstChangeRule(): Rule {
  const range = new Range();
  return (value) => {
    const isFirst = range.width === 0 && range.distanceTo(value) > 0;
    range.add(value);
    return isFirst ? Infinity : 0;
  };
}

/** A value outside those of the same hour on earlier days. */
export function hourRule(): Rule {
  const days = new DailyRanges();
  return (value, timeMs) => {
    if (timeMs === null) return 0;
    const usual = days.next(value, timeMs);
    return usual ? usual.excessOf(value, HOUR_SLACK * days.all.width) / MARGIN.hour : 0;
  };
}

/** A short or a long stretch whose mean is outside those of earlier ones. */
export function levelRule(): Rule {
  const short = stretchExcess(STRETCH.short, LEVEL_SLACK);
  const long = stretchExcess(STRETCH.long, LEVEL_SLACK);
  return (value) => Math.max(short(value), long(value)) / MARGIN.level;
}

/** The same for the mean change from one point to the next. */
export function jitterRule(): Rule {
  const excess = stretchExcess(STRETCH.long, 0);
  let last: number | undefined;
  return (value) => {
    const strength = last === undefined ? 0 : excess(Math.abs(value - last)) / MARGIN.jitter;
    last = value;
    return strength;
  };
}

/** A stretch is not held against those that overlap it, or a slow drift would move its own limits. */
function stretchExcess(points: number, slack: number): (value: number) => number {
  const stretch = new Recent(points);
  const overlapping = new Recent(points);
  const values = new Recent(RECENT_POINTS);
  const means = new RecentRange();
  return (value) => {
    const earlierValue = stretch.add(value);
    if (earlierValue !== undefined) values.add(earlierValue);
    const earlierMean = stretch.isFull ? overlapping.add(stretch.mean) : undefined;
    if (earlierMean !== undefined) means.add(earlierMean);
    return means.count < LEAST_STRETCHES * points ? 0 : means.range.excessOf(stretch.mean, slack * values.deviation);
  };
}
