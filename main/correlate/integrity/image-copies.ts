/** Two images of one transaction hold the same files, though each NameNode may write them in its own order. */
import { crc32 } from 'node:zlib';
import { Column } from '../../readers/image/column.ts';
import { counted } from '../counted.ts';
import type { LoadedImage } from '../namespace/loaded-image.ts';
import type { ImageSurvey } from '../survey/images.ts';
import type { Concern } from './concerns.ts';
import { placesIn } from './image-mismatch.ts';
import { nameOfSource } from './words.ts';

export function* differingImages(images: ImageSurvey[]): Generator<Concern> {
  const whole = images.filter(({ complete, txid }) => complete && txid !== null);
  for (const [first, ...others] of Map.groupBy(whole, ({ txid, source }) => `${txid} ${source.format}`).values()) {
    if (!first) continue;
    for (const other of others) {
      const pair = [first.load(), other.load()] as const;
      const inodes = differingInodes(...pair);
      if (inodes.size === 0) continue;
      yield {
        rule: 'copies-differ',
        summary:
          `${nameOfSource(first.source)} and ${nameOfSource(other.source)} are both images of transaction ${first.txid}, ` +
          `but differ in the name, owner, mode or size of ${counted(inodes.size, 'file')}. One of them may be damaged.`,
        records: pair.flatMap((image) => placesIn(image, inodes.keys())),
      };
    }
  }
}

function differingInodes(a: LoadedImage, b: LoadedImage): Set<number> {
  const inodes = new Set<number>();
  const [printsOfA, printsOfB] = [fingerprints(a), fingerprints(b)];
  for (let row = 0; row < a.rows; row++) {
    const other = b.rowOf(a.inodeAt(row));
    if (other < 0 || printsOfA.get(a.ownRow(row)) !== printsOfB.get(other)) inodes.add(a.inodeAt(row));
  }
  for (let row = 0; row < b.rows; row++) if (a.rowOf(b.inodeAt(row)) < 0) inodes.add(b.inodeAt(row));
  return inodes;
}

/** By each inode's own row. */
function fingerprints(image: LoadedImage): Column {
  const prints = new Column();
  const add = (own: number, ...fields: unknown[]) => prints.set(own, (prints.get(own) ^ crc32(fields.join())) >>> 0);
  for (let row = 0; row < image.rows; row++) {
    const [own, traits, parent] = [image.ownRow(row), image.traitsAt(row), image.parentAt(row)];
    if (traits && own === row) add(own, traits.type, traits.owner, traits.group, traits.mode, image.sizeAt(row));
    if (parent >= 0) add(own, image.inodeAt(parent), image.nameAt(row));
  }
  return prints;
}
