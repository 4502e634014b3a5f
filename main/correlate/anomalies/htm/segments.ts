/** The dendrite segments of the temporal memory. Their number is fixed, so time and memory for a point are bounded. */
import type { Draw } from './random.ts';

const MAX_SEGMENTS = 8192;
const SYNAPSES_PER_SEGMENT = 24;
const NONE = -1;

/** In hundredths. A synapse counts from `connected` up, and is removed at 0. */
const PERMANENCE = { first: 30, connected: 50, max: 100 };

/** A segment's two counts share a number, a byte each, so that a synapse adds to both at once. */
const [POTENTIAL, CONNECTED] = [1, 1 << 8];

/** A cell's synapses, packed for `excite`, which takes most of the time. */
interface Axon {
  /** For each: its segment in the upper half, and what it adds to that segment's counts in the lower. */
  signals: number[];
  synapses: number[];
}

const signalOf = (segment: number, permanence: number) =>
  (segment << 16) | (permanence >= PERMANENCE.connected ? POTENTIAL + CONNECTED : POTENTIAL);

export class Segments {
  readonly #counts = new Uint16Array(MAX_SEGMENTS);
  readonly #owners = new Int16Array(MAX_SEGMENTS).fill(NONE);
  readonly #wasUsed = new Uint8Array(MAX_SEGMENTS);
  readonly #sources = new Int16Array(MAX_SEGMENTS * SYNAPSES_PER_SEGMENT).fill(NONE);
  readonly #permanences = new Int8Array(this.#sources.length);
  readonly #axons: Axon[];
  /** Each synapse's place on its source's axon. */
  readonly #places = new Uint16Array(this.#sources.length);
  readonly #owned: Uint16Array;
  readonly #draw: Draw;
  #hand = 0;

  constructor(cells: number, draw: Draw) {
    this.#axons = Array.from({ length: cells }, () => ({ signals: [], synapses: [] }));
    this.#owned = new Uint16Array(cells);
    this.#draw = draw;
  }

  ownerOf(segment: number): number {
    return this.#owners[segment] ?? NONE;
  }

  countOn(cell: number): number {
    return this.#owned[cell] ?? 0;
  }

  /** How many of its synapses came from the cells last given to `excite`. */
  potentialOf(segment: number): number {
    return (this.#counts[segment] ?? 0) & 0xff;
  }

  /** The same, of its connected synapses. */
  connectedOf(segment: number): number {
    return (this.#counts[segment] ?? 0) >> 8;
  }

  /** Counts each segment's synapses from these cells, and gives the segments that have at least `least`. */
  excite(cells: number[], least: number): number[] {
    const counts = this.#counts.fill(0);
    const matching = [];
    for (const cell of cells) {
      const signals = this.#axons[cell]?.signals ?? [];
      for (let at = 0; at < signals.length; at++) {
        const signal = signals[at] ?? 0;
        const segment = signal >> 16;
        const count = (counts[segment] ?? 0) + (signal & 0xffff);
        counts[segment] = count;
        if ((count & 0xff) === least) matching.push(segment);
      }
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
    this.#counts[segment] = 0;
    return segment;
  }

  /** Strengthens the synapses from active cells, and weakens the others. */
  adapt(segment: number, isActive: Uint8Array, gain: number, loss: number): void {
    const sources = this.#sources;
    const permanences = this.#permanences;
    this.#wasUsed[segment] = 1;
    for (let at = segment * SYNAPSES_PER_SEGMENT, end = at + SYNAPSES_PER_SEGMENT; at < end; at++) {
      const source = sources[at] ?? NONE;
      if (source === NONE) continue;
      const before = permanences[at] ?? 0;
      const after = Math.min(before + (isActive[source] ?? 0) * (gain + loss) - loss, PERMANENCE.max);
      permanences[at] = after;
      if (after <= 0) this.#remove(at);
      else if (before < PERMANENCE.connected !== after < PERMANENCE.connected) {
        const signals = this.#axons[source]?.signals ?? [];
        signals[this.#places[at] ?? 0] = signalOf(segment, after);
      }
    }
  }

  /** Adds synapses from up to `wanted` of the cells, as far as there is room. */
  grow(segment: number, cells: number[], wanted: number): void {
    if (wanted <= 0 || cells.length === 0) return;
    const first = segment * SYNAPSES_PER_SEGMENT;
    const start = this.#draw(cells.length);
    for (let tried = 0, grown = 0; tried < cells.length && grown < wanted; tried++) {
      const cell = cells[(start + tried) % cells.length] ?? NONE;
      const axon = this.#axons[cell];
      if (!axon || this.#synapseFrom(cell, first) !== NONE) continue;
      const synapse = this.#synapseFrom(NONE, first);
      if (synapse === NONE) return;
      this.#sources[synapse] = cell;
      this.#permanences[synapse] = PERMANENCE.first;
      this.#places[synapse] = axon.synapses.push(synapse) - 1;
      axon.signals.push(signalOf(segment, PERMANENCE.first));
      grown++;
    }
  }

  /** In the segment whose synapses begin at `first`. */
  #synapseFrom(source: number, first: number): number {
    for (let at = first; at < first + SYNAPSES_PER_SEGMENT; at++) if (this.#sources[at] === source) return at;
    return NONE;
  }

  #remove(synapse: number): void {
    const source = this.#sources[synapse] ?? NONE;
    const axon = source === NONE ? undefined : this.#axons[source];
    if (!axon) return;
    const last = axon.synapses.pop() ?? synapse;
    const lastSignal = axon.signals.pop() ?? 0;
    const place = this.#places[synapse] ?? 0;
    if (last !== synapse) {
      axon.synapses[place] = last;
      axon.signals[place] = lastSignal;
      this.#places[last] = place;
    }
    this.#sources[synapse] = NONE;
  }
}
