/** Maps an input to the few columns that overlap it best, and tunes those columns to it. */
import type { Draw } from './random.ts';

export const COLUMNS = 512;
const ACTIVE_COLUMNS = 16;

/** In thousandths. A synapse counts from `connected` up. */
const PERMANENCE = { connected: 200, max: 1000, gain: 3, loss: 1 };
const NO_SYNAPSE = -1;
const POTENTIAL_PERCENT = 80;

export class SpatialPooler {
  readonly #inputBits: number;
  /** By column, then input bit. */
  readonly #permanences: Int16Array;
  /** By input bit, then column: 1 or 0. */
  readonly #connected: Uint8Array;
  readonly #overlaps = new Uint8Array(COLUMNS);
  /** The same bytes, to add four columns at a time. An overlap stays under 256, so nothing carries. */
  readonly #connectedWords: Int32Array;
  readonly #overlapWords = new Int32Array(this.#overlaps.buffer);
  readonly #changes: Int8Array;

  constructor(inputBits: number, draw: Draw) {
    this.#inputBits = inputBits;
    this.#permanences = new Int16Array(COLUMNS * inputBits);
    this.#connected = new Uint8Array(inputBits * COLUMNS);
    this.#connectedWords = new Int32Array(this.#connected.buffer);
    this.#changes = new Int8Array(inputBits);
    for (let column = 0; column < COLUMNS; column++)
      for (let bit = 0; bit < inputBits; bit++) {
        const permanence = draw(100) < POTENTIAL_PERCENT ? draw(2 * PERMANENCE.connected) : NO_SYNAPSE;
        this.#permanences[column * inputBits + bit] = permanence;
        this.#connected[bit * COLUMNS + column] = Number(permanence >= PERMANENCE.connected);
      }
  }

  /** The active columns, in rising order. */
  step(bits: number[]): number[] {
    const sums = this.#overlapWords.fill(0);
    const words = this.#connectedWords;
    for (const bit of bits)
      for (let word = 0, at = bit * sums.length; word < sums.length; word++, at++)
        sums[word] = (sums[word] ?? 0) + (words[at] ?? 0);
    const columns = this.#best(bits.length);
    this.#learn(columns, bits);
    return columns;
  }

  /** Of columns that tie, the first win. */
  #best(maxOverlap: number): number[] {
    const overlaps = this.#overlaps;
    const tally = new Uint16Array(maxOverlap + 1);
    for (let column = 0; column < COLUMNS; column++) {
      const overlap = overlaps[column] ?? 0;
      tally[overlap] = (tally[overlap] ?? 0) + 1;
    }
    let least = maxOverlap;
    let ties = ACTIVE_COLUMNS;
    while (ties > (tally[least] ?? 0)) ties -= tally[least--] ?? 0;
    const columns = [];
    for (let column = 0; column < COLUMNS; column++) {
      const overlap = overlaps[column] ?? 0;
      if (overlap > least || (overlap === least && ties-- > 0)) columns.push(column);
    }
    return columns;
  }

  #learn(columns: number[], bits: number[]): void {
    const changes = this.#changes.fill(-PERMANENCE.loss);
    const permanences = this.#permanences;
    const { connected, max } = PERMANENCE;
    for (const bit of bits) changes[bit] = PERMANENCE.gain;
    for (const column of columns)
      for (let bit = 0, at = column * this.#inputBits; bit < changes.length; bit++, at++) {
        const before = permanences[at] ?? NO_SYNAPSE;
        const after = before + (changes[bit] ?? 0);
        if (before === NO_SYNAPSE || after < 0 || after > max) continue;
        permanences[at] = after;
        if (before < connected !== after < connected)
          this.#connected[bit * COLUMNS + column] = Number(after >= connected);
      }
  }
}
