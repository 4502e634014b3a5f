/** Estimates what some inputs will add to a case, from the start of the largest. It errs on the low side. */
import { constants, zstdCompressSync } from 'node:zlib';
import { bytesOf, type Listed } from '../../evidence/listing.ts';
import { walkListing } from '../../evidence/walk.ts';
import { HEAD_BYTES, type Reader } from '../../readers/reader.ts';
import { READERS, recognise } from '../../readers/registry.ts';

/** In bytes. */
export interface Growth {
  kept: number;
  derived: number;
}

const INPUTS_SAMPLED = 4;
/** Of each, on disk and unpacked. */
const SAMPLE = { packed: 8 << 20, unpacked: 256 << 20 };
const FAST = { params: { [constants.ZSTD_c_compressionLevel]: 1 } };

/** The derived bytes for a byte of evidence, rounded down from the benchmarks' cases. Other kinds add little. */
const DERIVED_SHARES = new Map<Reader<unknown> | undefined, number>([
  [READERS.audit[0], 0.25],
  [READERS.edits[0], 0.5],
  [READERS.image[0], 3],
]);

export async function growthOf(listing: Listed[], scratchFolder: string): Promise<Growth> {
  const files = listing.filter((listed) => 'size' in listed).toSorted((a, b) => b.size - a.size);
  const sampled = files.slice(0, INPUTS_SAMPLED);
  const growth = { kept: 0, derived: 0 };
  for (const file of sampled) {
    const { kept, derived } = await growthOfOne(file, scratchFolder);
    growth.kept += kept;
    growth.derived += derived;
  }
  const scale = bytesOf(files) / (bytesOf(sampled) || 1);
  return { kept: growth.kept * scale, derived: growth.derived * scale };
}

async function growthOfOne(file: Listed & { size: number }, scratchFolder: string): Promise<Growth> {
  let [packed, unpacked, ofContainer] = [0, 0, 0];
  const growth = { kept: 0, derived: 0 };
  const isEnough = () => packed >= SAMPLE.packed || unpacked >= SAMPLE.unpacked;
  const observer = { damage() {}, progress: (done: number) => (packed = done) };
  for await (const { container, content } of walkListing([file], observer, scratchFolder)) {
    const head: Buffer[] = [];
    let size = 0;
    for await (const chunk of content) {
      if (size < HEAD_BYTES) head.push(chunk);
      size += chunk.length;
      if (!container) unpacked += chunk.length;
      if (size >= HEAD_BYTES && (container || isEnough())) break;
    }
    const start = Buffer.concat(head).subarray(0, HEAD_BYTES);
    const keptShare = Math.min(1, zstdCompressSync(start, FAST).length / (start.length || 1));
    if (container) ofContainer = file.size * keptShare;
    else {
      growth.kept += size * keptShare;
      growth.derived += size * (DERIVED_SHARES.get(recognise(start)) ?? 0);
    }
    if (isEnough()) break;
  }
  const scale = file.size / (packed || 1);
  return { kept: ofContainer + growth.kept * scale, derived: growth.derived * scale };
}
