/** Scores one series, a point at a time. It knows nothing of the points to come, not even how many they are. */
import { isCounter, type Point, rates } from './counter.ts';
import { Htm } from './htm/htm.ts';
import { firstChangeRule, hourRule, jitterRule, levelRule, rangeRule, type Rule } from './rules.ts';

const RULES = {
  range: rangeRule,
  'first-change': firstChangeRule,
  hour: hourRule,
  level: levelRule,
  jitter: jitterRule,
};

export type Method = keyof typeof RULES | 'htm';
export type Reason = Method | 'threshold';

export const RULE_METHODS: Method[] = ['range', 'first-change', 'hour', 'level', 'jitter'];
const METHODS: Method[] = [...RULE_METHODS, 'htm'];

/** A score from here up is an alarm. */
export const ALARM = 0.5;
/** The learning period, in which only a fixed threshold alarms. */
export const QUIET_POINTS = 150;
/** The first points show whether the series is a counter, and what the encoder must span. */
const PRIMING_POINTS = 100;
/** An alarm is not repeated for this many points, unless by one that is `ESCALATION` times as strong as any since. */
export const REST_POINTS = 100;
const ESCALATION = 2;
/** HTM alarms when the anomaly likelihood is within this of 1. */
const EPSILON = 0.0002;
/** Any strength above this scores 1 all the same. */
const MAX_STRENGTH = 64;
/** Sums of squares must not overflow. */
const MAX_VALUE = 1e150;

export interface Thresholds {
  above?: number | undefined;
  below?: number | undefined;
}

export interface Settings extends Thresholds {
  methods?: Method[];
  quietPoints?: number;
}

export interface Verdict {
  /** From 0 to 1. */
  score: number;
  /** What finds the point unusual. It is given while the score rests after an alarm, too. */
  reason: Reason | null;
  /** Of that reason: 1 at its limit. */
  strength: number;
}

/** Cut to six places, and never rounded up to an alarm. */
export function scoreOf(strength: number): number {
  return Math.floor((1 - (1 - ALARM) ** strength) * 1e6) / 1e6;
}

const QUIET: Verdict = { score: 0, reason: null, strength: 0 };

export class Detector {
  readonly #settings: Settings;
  readonly #rules: [Method, Rule][];
  readonly #htm: Htm | undefined;
  readonly #first: Point[] = [];
  #rateOf: ((point: Point) => number | null) | undefined;
  #seen = 0;
  #rest = { until: 0, strength: 0 };

  constructor(settings: Settings = {}) {
    const { methods = METHODS } = settings;
    this.#settings = settings;
    this.#rules = methods.flatMap((method) => (method === 'htm' ? [] : [[method, RULES[method]()]]));
    this.#htm = methods.includes('htm') ? new Htm() : undefined;
  }

  /** Whether the series was taken for a counter. */
  get isRate(): boolean {
    return this.#rateOf !== undefined;
  }

  next(point: Point): Verdict {
    const { above = Infinity, below = -Infinity } = this.#settings;
    const verdict = this.#judge(point);
    return point.value > above || point.value < below
      ? { score: 1, reason: 'threshold', strength: MAX_STRENGTH }
      : verdict;
  }

  #judge(point: Point): Verdict {
    if (++this.#seen <= PRIMING_POINTS) {
      if (this.#first.push(point) === PRIMING_POINTS) this.#prime();
      return QUIET;
    }
    const value = this.#valueOf(point);
    if (value === null) return QUIET;
    const strengths = this.#rules.map(([method, rule]): [Method, number] => [method, rule(value, point.timeMs)]);
    // The likelihood's distance from 1, on a scale where 0.5 is 0 and the limit is 1.
    if (this.#htm) strengths.push(['htm', Math.log(2 * (1 - this.#htm.next(value))) / Math.log(2 * EPSILON)]);
    if (this.#seen <= (this.#settings.quietPoints ?? QUIET_POINTS)) return QUIET;

    const strength = Math.min(Math.max(0, ...strengths.map(([, each]) => each)), MAX_STRENGTH);
    // The plainest reason that holds, since a reader can check it by eye.
    const reason = strengths.find(([, each]) => each >= 1)?.[0] ?? null;
    // A first change has nothing to be measured by, so it must not mute a spike that follows.
    const isResting = this.#rests(reason === 'first-change' ? 1 : strength);
    return { score: isResting ? 0 : scoreOf(strength), reason, strength };
  }

  #valueOf(point: Point): number | null {
    const value = this.#rateOf ? this.#rateOf(point) : point.value;
    return value === null ? null : Math.min(Math.max(value, -MAX_VALUE), MAX_VALUE);
  }

  #prime(): void {
    if (isCounter(this.#first)) this.#rateOf = rates();
    for (const point of this.#first.splice(0)) {
      const value = this.#valueOf(point);
      if (value === null) continue;
      for (const [, rule] of this.#rules) rule(value, point.timeMs);
      this.#htm?.prime(value);
    }
  }

  #rests(strength: number): boolean {
    const rest = this.#rest;
    if (this.#seen <= rest.until && strength <= ESCALATION * rest.strength) {
      rest.strength = Math.max(rest.strength, strength);
      return true;
    }
    if (strength >= 1) this.#rest = { until: this.#seen + REST_POINTS, strength };
    return false;
  }
}
