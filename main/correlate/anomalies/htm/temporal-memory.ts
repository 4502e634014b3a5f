/** Learns which columns follow which. A column's cells stand for the same input after different pasts. */
import type { Draw } from './random.ts';
import { Segments } from './segments.ts';

const CELLS_PER_COLUMN = 4;

/** How many synapses from active cells a segment aims at, needs to predict, and needs to be worth teaching. */
const SYNAPSES = { wanted: 12, predicting: 8, matching: 6 };

/** In hundredths of a permanence. */
const LEARNING = { gain: 10, loss: 5, penalty: 1 };

const columnOf = (cell: number) => (cell / CELLS_PER_COLUMN) | 0;

export class TemporalMemory {
  readonly #segments: Segments;
  readonly #draw: Draw;
  /** For each column, 1 if it is expected next. */
  readonly #predicted: Uint8Array;
  /** For each column, its place among the active ones from 1, or 0. */
  readonly #places: Uint8Array;
  readonly #wasActive: Uint8Array;
  /** One cell or more for each column of the last step, from which new synapses grow. */
  #winners: number[] = [];
  #matching: number[] = [];

  constructor(columns: number, draw: Draw) {
    this.#segments = new Segments(columns * CELLS_PER_COLUMN, draw);
    this.#predicted = new Uint8Array(columns);
    this.#places = new Uint8Array(columns);
    this.#wasActive = new Uint8Array(columns * CELLS_PER_COLUMN);
    this.#draw = draw;
  }

  /** Whether the column is expected next. */
  expects(column: number): boolean {
    return this.#predicted[column] === 1;
  }

  step(columns: number[]): void {
    const segments = this.#segments;
    const matchingIn = this.#sortMatching(columns);
    const active: number[] = [];
    const winners: number[] = [];
    const unmatched: number[] = [];
    for (let place = 0; place < columns.length; place++) {
      const column = columns[place] ?? 0;
      const matching = matchingIn[place] ?? [];
      if (this.expects(column)) {
        const before = active.length;
        for (const segment of matching) {
          if (!this.#predicts(segment)) continue;
          const cell = this.#teach(segment);
          if (active.includes(cell, before)) continue;
          active.push(cell);
          winners.push(cell);
        }
        continue;
      }
      // The column was not expected, so every past is possible: it bursts.
      for (let cell = 0; cell < CELLS_PER_COLUMN; cell++) active.push(column * CELLS_PER_COLUMN + cell);
      if (matching.length === 0) unmatched.push(column);
      else winners.push(this.#teach(this.#bestOf(matching)));
    }
    // Last, since a new segment may take the place of one that matched.
    for (const column of unmatched) winners.push(this.#teach(segments.create(this.#leastUsedCell(column))));
    this.#winners = winners;
    this.#predictFrom(active);
  }

  /** Gives the matching segments of each active column, and weakens those that predicted another. */
  #sortMatching(columns: number[]): number[][] {
    const places = this.#places.fill(0);
    const matchingIn: number[][] = [];
    for (const column of columns) places[column] = matchingIn.push([]);
    for (const segment of this.#matching) {
      const place = places[columnOf(this.#segments.ownerOf(segment))] ?? 0;
      if (place > 0) matchingIn[place - 1]?.push(segment);
      else if (this.#predicts(segment)) this.#segments.adapt(segment, this.#wasActive, -LEARNING.penalty, 0);
    }
    return matchingIn;
  }

  #predictFrom(active: number[]): void {
    this.#wasActive.fill(0);
    for (const cell of active) this.#wasActive[cell] = 1;
    this.#matching = this.#segments.excite(active, SYNAPSES.matching);
    this.#predicted.fill(0);
    for (const segment of this.#matching)
      if (this.#predicts(segment)) this.#predicted[columnOf(this.#segments.ownerOf(segment))] = 1;
  }

  #predicts(segment: number): boolean {
    return this.#segments.connectedOf(segment) >= SYNAPSES.predicting;
  }

  #bestOf(matching: number[]): number {
    const segments = this.#segments;
    return matching.reduce((best, each) => (segments.potentialOf(each) > segments.potentialOf(best) ? each : best));
  }

  /** Gives the segment's cell. */
  #teach(segment: number): number {
    this.#segments.adapt(segment, this.#wasActive, LEARNING.gain, LEARNING.loss);
    this.#segments.grow(segment, this.#winners, SYNAPSES.wanted - this.#segments.potentialOf(segment));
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
