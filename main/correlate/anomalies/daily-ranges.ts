/** What a series has done at each time of day. */
import { Range } from './range.ts';

const HOUR_MS = 3_600_000;
const HOURS = 24;
/** Fewer days than this do not show what is usual at an hour. */
const LEAST_DAYS = 5;
/** An hour counts as earlier only after this many more, so that an incident is not held against itself. */
const LAG_HOURS = 12;

const slotOf = (hour: number) => ((hour % HOURS) + HOURS) % HOURS;

export class DailyRanges {
  /** Of every earlier hour. */
  readonly all = new Range();
  readonly #slots = Array.from({ length: HOURS }, () => ({ range: new Range(), days: 0 }));
  readonly #waiting: { hour: number; range: Range }[] = [];

  /** The range in this hour and the two beside it on earlier days, if there were enough. The value is then learnt. */
  next(value: number, timeMs: number): Range | undefined {
    const hour = Math.floor(timeMs / HOUR_MS);
    let latest = this.#waiting.at(-1);
    if (latest?.hour !== hour) {
      // All of them, if time has run backwards.
      const isPast = (other: number) => other < hour - LAG_HOURS || hour < (latest?.hour ?? hour);
      while (this.#waiting[0] && isPast(this.#waiting[0].hour)) this.#learnOldest();
      this.#waiting.push((latest = { hour, range: new Range() }));
    }
    latest.range.add(value);
    const slot = this.#slots[slotOf(hour)];
    return slot && slot.days >= LEAST_DAYS ? slot.range : undefined;
  }

  #learnOldest(): void {
    const oldest = this.#waiting.shift();
    if (!oldest) return;
    const slots = [0, -1, 1].flatMap((step) => this.#slots[slotOf(oldest.hour + step)] ?? []);
    for (const range of [this.all, ...slots.map((slot) => slot.range)]) {
      range.add(oldest.range.low);
      range.add(oldest.range.high);
    }
    if (slots[0]) slots[0].days++;
  }
}
