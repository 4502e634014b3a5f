/** Learns which columns follow which. A column's cells stand for the same input after different pasts. */
import type { Draw } from './random.ts';
import { Segments } from './segments.ts';

const CELLS_PER_COLUMN = 4;

/** How many synapses from active cells a segment aims at, needs to predict, and needs to be worth teaching. */
const SYNAPSES = { wanted: 12, predicting: 8, matching: 6 };

/** In hundredths of a permanence. */
const LEARNING = { gain: 10, loss: 5, penalty: 1 };

const columnOf = (cell: number) => Math.floor(cell / CELLS_PER_COLUMN);

export class TemporalMemory {
  /** The columns that are expected next. */
  predicted = new Set<number>();
  readonly #segments: Segments;
  readonly #draw: Draw;
  readonly #wasActive: Uint8Array;
  /** One cell or more for each column of the last step, from which new synapses grow. */
  #winners: number[] = [];
  #matching: number[] = [];

  constructor(columns: number, draw: Draw) {
    this.#segments = new Segments(columns * CELLS_PER_COLUMN, draw);
    this.#wasActive = new Uint8Array(columns * CELLS_PER_COLUMN);
    this.#draw = draw;
  }

  step(columns: number[]): void {
    const segments = this.#segments;
    const matchingIn = new Map(columns.map((column): [number, number[]] => [column, []]));
    for (const segment of this.#matching) {
      const matching = matchingIn.get(columnOf(segments.ownerOf(segment)));
      if (matching) matching.push(segment);
      else if (this.#predicts(segment)) segments.adapt(segment, this.#wasActive, -LEARNING.penalty, 0);
    }

    const active = new Set<number>();
    const winners = new Set<number>();
    const unmatched = [];
    for (const [column, matching] of matchingIn) {
      const predicting = matching.filter((segment) => this.#predicts(segment));
      for (const segment of predicting) {
        active.add(segments.ownerOf(segment));
        winners.add(this.#teach(segment));
      }
      if (predicting.length > 0) continue;
      // The column was not expected, so every past is possible: it bursts.
      for (let cell = 0; cell < CELLS_PER_COLUMN; cell++) active.add(column * CELLS_PER_COLUMN + cell);
      if (matching.length === 0) unmatched.push(column);
      else winners.add(this.#teach(this.#bestOf(matching)));
    }
    // Last, since a new segment may take the place of one that matched.
    for (const column of unmatched) winners.add(this.#teach(segments.create(this.#leastUsedCell(column))));

    this.#winners = [...winners];
    this.#wasActive.fill(0);
    for (const cell of active) this.#wasActive[cell] = 1;
    this.#matching = segments.excite([...active], SYNAPSES.matching);
    this.predicted = new Set();
    for (const segment of this.#matching)
      if (this.#predicts(segment)) this.predicted.add(columnOf(segments.ownerOf(segment)));
  }

  #predicts(segment: number): boolean {
    return (this.#segments.connected[segment] ?? 0) >= SYNAPSES.predicting;
  }

  #matchOf(segment: number): number {
    return this.#segments.potential[segment] ?? 0;
  }

  #bestOf(matching: number[]): number {
    return matching.reduce((best, segment) => (this.#matchOf(segment) > this.#matchOf(best) ? segment : best));
  }

  /** Gives the segment's cell. */
  #teach(segment: number): number {
    this.#segments.adapt(segment, this.#wasActive, LEARNING.gain, LEARNING.loss);
    this.#segments.grow(segment, this.#winners, SYNAPSES.wanted - this.#matchOf(segment));
    return this.#segments.ownerOf(segment);
  }

  #leastUsedCell(column: number): number {
    const start = this.#draw(CELLS_PER_COLUMN);
    let best = column * CELLS_PER_COLUMN + start;
    for (let step = 1; step < CELLS_PER_COLUMN; step++) {
      const cell = column * CELLS_PER_COLUMN + ((start + step) % CELLS_PER_COLUMN);
      if (this.#segments.countOn(cell) < this.#segments.countOn(best)) best = cell;
    }
    return best;
  }
}
