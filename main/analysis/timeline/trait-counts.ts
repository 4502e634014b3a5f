/** Counts by trait. Those of whole blocks of a list are kept, so a wide window costs little more than its two ends. */
import { entryOf } from '../../correlate/collections.ts';
import type { Columns } from './columns.ts';
import { type Keys, keysAsIs, tally } from './counting.ts';

/** A block has this many events for each trait, so the counts take a small part of the memory that the list does. */
const EVENTS_PER_TRAIT = 8;

const kept = new WeakMap<ArrayBufferLike, Map<number, Uint32Array>>();

/** `ids` is a stretch of a list that never changes. */
export function tallyTraits(ids: Uint32Array, { trait, kindOfTrait }: Columns): Uint32Array {
  const keys = keysAsIs(trait, kindOfTrait.length);
  const size = EVENTS_PER_TRAIT * Math.max(keys.limit, 32);
  const blocks = kept.get(ids.buffer) ?? new Map<number, Uint32Array>();
  kept.set(ids.buffer, blocks);

  const counts = new Uint32Array(keys.limit);
  const shift = ids.byteOffset / ids.BYTES_PER_ELEMENT;
  for (let start = -(shift % size); start < ids.length; start += size) {
    const part = ids.subarray(Math.max(0, start), start + size);
    addTo(counts, part.length === size ? entryOf(blocks, shift + start, () => tally(part, keys)) : tally(part, keys));
  }
  return counts;
}

function addTo(sums: Uint32Array, counts: Uint32Array): void {
  for (let key = 0; key < counts.length; key++) sums[key] = (sums[key] ?? 0) + (counts[key] ?? 0);
}

/** As `tally`, by way of the traits if the keys follow from them. */
export function quickTally(ids: Uint32Array, columns: Columns, keys: Keys): Uint32Array {
  if (keys.column !== columns.trait) return tally(ids, keys);
  const counts = new Uint32Array(keys.limit);
  tallyTraits(ids, columns).forEach((events, trait) => {
    const key = keys.table[trait] ?? 0;
    counts[key] = (counts[key] ?? 0) + events;
  });
  return counts;
}
