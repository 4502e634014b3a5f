/** Hierarchical temporal memory over one series: encoder, spatial pooler, temporal memory and anomaly likelihood. */
import { Range } from '../range.ts';
import { Recent } from '../recent.ts';
import { encode, INPUT_BITS } from './encoder.ts';
import { type Fit, Likelihood, surprise } from './likelihood.ts';
import { seededDraw } from './random.ts';
import { COLUMNS, SpatialPooler } from './spatial-pooler.ts';
import { TemporalMemory } from './temporal-memory.ts';

const SEED = 1;
const FIT: Fit = { history: 8000, latest: 30, isSmoothed: true, leastMean: 0.03, leastDeviation: Math.sqrt(0.0003) };

/** The encoder spans the values seen so far, and this share of their range on each side. */
const HEADROOM = 0.2;
/** A value this far outside the span, as a share of it, has the span drawn again. */
const OUTGROWN = 0.25;
/** A new span gives the bits new meanings, so a new memory learns this many of the last values. */
const RELEARNT = 1000;
/** A series that keeps outgrowing its span waits until relearning is at most this many times its own work. */
const RELEARNING_ALLOWANCE = 4;

class Model {
  readonly #low: number;
  readonly #span: number;
  readonly #pooler: SpatialPooler;
  readonly #memory: TemporalMemory;

  constructor({ low, width }: Range) {
    const draw = seededDraw(SEED);
    this.#low = low - HEADROOM * width;
    this.#span = (1 + 2 * HEADROOM) * width;
    this.#pooler = new SpatialPooler(INPUT_BITS, draw);
    this.#memory = new TemporalMemory(COLUMNS, draw);
  }

  fits(value: number): boolean {
    return Math.abs(value - this.#low - this.#span / 2) <= (0.5 + OUTGROWN) * this.#span;
  }

  /** Gives its surprise at the value, and then learns it. */
  step(value: number): number {
    const columns = this.#pooler.step(encode((value - this.#low) / this.#span || 0));
    const surprised = surprise(columns, (column) => this.#memory.expects(column));
    this.#memory.step(columns);
    return surprised;
  }
}

export class Htm {
  readonly #range = new Range();
  readonly #past = new Recent(RELEARNT);
  readonly #likelihood = new Likelihood(FIT);
  #model: Model | undefined;
  #allowance = 0;

  /** Takes a value of the series' beginning, from which the encoder gets its first span. */
  prime(value: number): void {
    this.#range.add(value);
    this.#past.add(value);
    this.#allowance += RELEARNING_ALLOWANCE;
  }

  /** The anomaly likelihood. */
  next(value: number): number {
    this.#range.add(value);
    if (!this.#model || (!this.#model.fits(value) && this.#allowance >= this.#past.count)) {
      this.#model = new Model(this.#range);
      for (const each of this.#past.oldestFirst()) this.#model.step(each);
      this.#allowance -= this.#past.count;
    }
    this.prime(value);
    return this.#likelihood.next(this.#model.step(value));
  }
}
