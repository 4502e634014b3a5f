/** The dendrite segments of the temporal memory. Their number is fixed, so time and memory for a point are bounded. */
import type { Draw } from './random.ts';

const MAX_SEGMENTS = 8192;
const SYNAPSES_PER_SEGMENT = 24;
const NONE = -1;

/** In hundredths. A synapse counts from `connected` up, and is removed at 0. */
const PERMANENCE = { first: 30, connected: 50, max: 100 };

export class Segments {
  /** For each segment, how many of its synapses came from the cells last given to `excite`. */
  readonly potential = new Uint8Array(MAX_SEGMENTS);
  /** The same, of its connected synapses. */
  readonly connected = new Uint8Array(MAX_SEGMENTS);
  readonly #owners = new Int32Array(MAX_SEGMENTS).fill(NONE);
  readonly #wasUsed = new Uint8Array(MAX_SEGMENTS);
  readonly #sources = new Int16Array(MAX_SEGMENTS * SYNAPSES_PER_SEGMENT).fill(NONE);
  readonly #permanences = new Int8Array(this.#sources.length);
  /** For each cell, the synapses that it feeds; and each synapse's place in that list. */
  readonly #fed: number[][];
  readonly #places = new Int32Array(this.#sources.length);
  readonly #owned: Uint16Array;
  readonly #draw: Draw;
  #hand = 0;

  constructor(cells: number, draw: Draw) {
    this.#fed = Array.from({ length: cells }, () => []);
    this.#owned = new Uint16Array(cells);
    this.#draw = draw;
  }

  ownerOf(segment: number): number {
    return this.#owners[segment] ?? NONE;
  }

  countOn(cell: number): number {
    return this.#owned[cell] ?? 0;
  }

  /** Counts each segment's synapses from these cells, and gives the segments that have at least `least`. */
  excite(cells: number[], least: number): number[] {
    const potential = this.potential.fill(0);
    const connected = this.connected.fill(0);
    const permanences = this.#permanences;
    const matching = [];
    for (const cell of cells)
      for (const synapse of this.#fed[cell] ?? []) {
        const segment = (synapse / SYNAPSES_PER_SEGMENT) | 0;
        const count = (potential[segment] ?? 0) + 1;
        potential[segment] = count;
        if (count === least) matching.push(segment);
        if ((permanences[synapse] ?? 0) >= PERMANENCE.connected) connected[segment] = (connected[segment] ?? 0) + 1;
      }
    return matching;
  }

  /** When all are taken, it reuses one that has not learnt since the hand last came round. */
  create(cell: number): number {
    while (this.#wasUsed[this.#hand] === 1) {
      this.#wasUsed[this.#hand] = 0;
      this.#hand = (this.#hand + 1) % MAX_SEGMENTS;
    }
    const segment = this.#hand;
    this.#hand = (segment + 1) % MAX_SEGMENTS;
    const former = this.ownerOf(segment);
    if (former !== NONE) this.#owned[former] = this.countOn(former) - 1;
    for (let slot = 0; slot < SYNAPSES_PER_SEGMENT; slot++) this.#remove(segment * SYNAPSES_PER_SEGMENT + slot);
    this.#owners[segment] = cell;
    this.#owned[cell] = this.countOn(cell) + 1;
    this.potential[segment] = 0;
    return segment;
  }

  /** Strengthens the synapses from active cells, and weakens the others. */
  adapt(segment: number, isActive: Uint8Array, gain: number, loss: number): void {
    this.#wasUsed[segment] = 1;
    for (let at = segment * SYNAPSES_PER_SEGMENT, end = at + SYNAPSES_PER_SEGMENT; at < end; at++) {
      const source = this.#sources[at] ?? NONE;
      if (source === NONE) continue;
      const permanence = (this.#permanences[at] ?? 0) + (isActive[source] === 1 ? gain : -loss);
      if (permanence <= 0) this.#remove(at);
      else this.#permanences[at] = Math.min(permanence, PERMANENCE.max);
    }
  }

  /** Adds synapses from up to `wanted` of the cells, as far as there is room. */
  grow(segment: number, cells: number[], wanted: number): void {
    if (wanted <= 0 || cells.length === 0) return;
    const first = segment * SYNAPSES_PER_SEGMENT;
    const sources = this.#sources.subarray(first, first + SYNAPSES_PER_SEGMENT);
    const start = this.#draw(cells.length);
    for (let tried = 0, grown = 0; tried < cells.length && grown < wanted; tried++) {
      const cell = cells[(start + tried) % cells.length] ?? NONE;
      if (sources.includes(cell)) continue;
      const slot = sources.indexOf(NONE);
      if (slot === -1) return;
      sources[slot] = cell;
      this.#permanences[first + slot] = PERMANENCE.first;
      this.#places[first + slot] = (this.#fed[cell]?.push(first + slot) ?? 0) - 1;
      grown++;
    }
  }

  #remove(synapse: number): void {
    const source = this.#sources[synapse] ?? NONE;
    if (source === NONE) return;
    const fed = this.#fed[source] ?? [];
    const last = fed.pop() ?? synapse;
    const place = this.#places[synapse] ?? 0;
    if (last !== synapse) {
      fed[place] = last;
      this.#places[last] = place;
    }
    this.#sources[synapse] = NONE;
  }
}
