import { randomInt } from 'node:crypto';

/** Unpredictable, so that no file can be made to collide. No result depends on it. */
const SEED = randomInt(2 ** 31);
const NEIGHBOUR_BITS = 10;

/** Finds rows by a hash of their keys, in 5 to 11 bytes a row. A `Map` takes several times that, and stops at 2^24. */
export class RowIndex {
  /** Open addressing. A slot is a row plus one, with the top of its hash in the bits that are left. */
  #slots = new Int32Array(1 << 8);
  readonly #hashAt: (row: number) => number;

  constructor(hashAt: (row: number) => number) {
    this.#hashAt = hashAt;
  }

  /** The row with this hash that has the key, or -1. */
  find(hash: number, hasKey: (row: number) => boolean): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let at = hash & mask, slot; (slot = slots[at]); at = (at + strideOf(hash)) & mask) {
      if (((slot ^ hash) & ~mask) === 0 && hasKey((slot & mask) - 1)) return (slot & mask) - 1;
    }
    return -1;
  }

  add(hash: number, row: number): void {
    this.reserve(row + 1);
    const slots = this.#slots;
    const mask = slots.length - 1;
    let at = hash & mask;
    while (slots[at]) at = (at + strideOf(hash)) & mask;
    slots[at] = (hash & ~mask) | (row + 1);
  }

  /** Makes room for the rows below this number. */
  reserve(rows: number): void {
    const old = this.#slots;
    if (4 * rows <= 3 * old.length) return;
    // In order of row, their keys are read from neighbouring memory.
    const isIn = new Uint8Array(old.length);
    for (const slot of old) if (slot) isIn[(slot & (old.length - 1)) - 1] = 1;
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2((4 * rows) / 3)));
    for (let row = 0; row < old.length; row++) if (isIn[row]) this.add(this.#hashAt(row), row);
  }
}

/**
 * Keys that are close, and have no name, look in slots that are close. An image lists such keys together, and each
 * slot far from the last would cost more than the reading of an inode.
 */
export function hashOf(key: number, name = ''): number {
  let hash = mix(mix(SEED, key >>> NEIGHBOUR_BITS), key / 2 ** 32);
  for (let i = 0; i < name.length; i++) hash = mix(hash, name.charCodeAt(i));
  return (mix(hash, 0) + (key & ((1 << NEIGHBOUR_BITS) - 1))) | 0;
}

/** Odd, so that it leads to every slot. Neighbours that meet others move on together. */
function strideOf(hash: number): number {
  return Math.imul(hash >>> 16, 0x85ebca6b) | 1;
}

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}
