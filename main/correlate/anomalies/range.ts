/** Differences this small, beside the values themselves, come from rounding. */
const ROUNDING = 1e-9;

/** The least and the greatest of some values. */
export class Range {
  low = Infinity;
  high = -Infinity;

  add(value: number): void {
    this.low = Math.min(this.low, value);
    this.high = Math.max(this.high, value);
  }

  /** 0 for no values, or for values that are all the same. */
  get width(): number {
    return this.#beyondRounding(this.high - this.low);
  }

  /** How far outside it the value lies. */
  distanceTo(value: number): number {
    return this.#beyondRounding(Math.max(value - this.high, this.low - value));
  }

  /** That distance as a share of the width and any slack, or 0 if there is nothing to measure by. */
  excessOf(value: number, slack = 0): number {
    return this.width + slack > 0 ? this.distanceTo(value) / (this.width + slack) : 0;
  }

  #beyondRounding(difference: number): number {
    return difference > ROUNDING * Math.abs(this.high) ? difference : 0;
  }
}

export const RECENT_POINTS = 4000;
const BLOCKS = 8;
const BLOCK_POINTS = RECENT_POINTS / BLOCKS;

/** The range of about the last `RECENT_POINTS` values, so that one old incident does not hide all later ones. */
export class RecentRange {
  range = new Range();
  count = 0;
  #blocks: Range[] = [];

  add(value: number): void {
    if (this.count++ % BLOCK_POINTS === 0) {
      this.#blocks = this.#blocks.slice(-BLOCKS);
      this.range = new Range();
      for (const bound of this.#blocks.flatMap(({ low, high }) => [low, high])) this.range.add(bound);
      this.#blocks.push(new Range());
    }
    this.#blocks.at(-1)?.add(value);
    this.range.add(value);
  }
}
