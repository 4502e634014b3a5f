/** The last few values of a stream, with their mean and spread. */
export class Recent {
  readonly #values: Float64Array;
  #seen = 0;
  #sum = 0;
  #squares = 0;

  constructor(capacity: number) {
    this.#values = new Float64Array(capacity);
  }

  /** Gives the value that this one pushed out, if any. */
  add(value: number): number | undefined {
    const at = this.#seen % this.#values.length;
    const dropped = this.isFull ? this.#values[at] : undefined;
    this.#values[at] = value;
    this.#seen++;
    this.#sum += value - (dropped ?? 0);
    this.#squares += value ** 2 - (dropped ?? 0) ** 2;
    // Once a lap, so that rounding does not build up.
    if (at === this.#values.length - 1) {
      this.#sum = this.#values.reduce((sum, each) => sum + each, 0);
      this.#squares = this.#values.reduce((sum, each) => sum + each ** 2, 0);
    }
    return dropped;
  }

  get count(): number {
    return Math.min(this.#seen, this.#values.length);
  }

  get isFull(): boolean {
    return this.#seen >= this.#values.length;
  }

  get mean(): number {
    return this.#sum / this.count;
  }

  /** The sample's standard deviation. */
  get deviation(): number {
    if (this.count < 2) return 0;
    return Math.sqrt(Math.max(0, this.#squares - this.#sum * this.mean) / (this.count - 1));
  }

  *oldestFirst(): Generator<number> {
    for (let at = this.#seen - this.count; at < this.#seen; at++) yield this.#values[at % this.#values.length] ?? 0;
  }
}
