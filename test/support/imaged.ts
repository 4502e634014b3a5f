/** Random evidence with images in it: parts of a model's logs, and checkpoints taken on the way. */
import { posix } from 'node:path';
import * as fc from 'fast-check';
import { imagePieces } from './fsimage.ts';
import { auditLine, editsXml } from './generated.ts';
import { histories, Model } from './model.ts';

const ROOT_INODE = 16385;
const fraction = fc.noBias(fc.nat(100)).map((percent) => percent / 100);
/** Cuts between 0 and 1. A log starts at the first, has a hole from the second to the third, and so on. */
const cuts = fc.array(fraction, { maxLength: 4 }).map((each) => each.toSorted((a, b) => a - b));

export const imagedEvidence = fc
  .record({
    history: histories,
    images: fc.array(fc.record({ at: fraction, isDamaged: fc.nat(5).map((each) => each === 5) }), {
      minLength: 1,
      maxLength: 3,
    }),
    audit: cuts,
    edits: fc.oneof(cuts, fc.constant('from an image')),
  })
  .map(({ history, images, audit, edits }) => {
    // The generated images cannot hold snapshots, so these are taken only after the last.
    const lastAt = Math.max(...images.map(({ at }) => at));
    const moves = history.filter(({ act }, index) => act !== 'snapshot' || index > lastAt * history.length);
    const whole = new Model(moves, 'UTC');
    const checkpoints = images.map(({ at }) => new Model(moves.slice(0, 1 + at * (moves.length - 1)), 'UTC'));
    const files = {};
    for (const [index, model] of checkpoints.entries())
      files[`image${index}`] = imageOf(model, images[index].isDamaged);
    const lines = whole.lines.map((line, index) => (index % 7 > 0 ? line : line + readByInode(line, index)));
    for (const [from, to] of partsOf(audit, lines.length)) files[`audit${from}`] = lines.slice(from, to).join('');
    const firstTxid = checkpoints[0].edits.length;
    for (const [from, to] of edits === 'from an image' ? [[firstTxid]] : partsOf(edits, whole.edits.length))
      files[`edits${from}`] = editsXml(whole.edits.slice(from, to), from + 1);
    return files;
  });

function partsOf(at: number[], length: number) {
  const ends = [...at, 1].map((each) => Math.floor(each * length));
  return at.flatMap((_, index) => (index % 2 ? [] : [[ends[index], ends[index + 1]]]));
}

/** At the time of another line, as the NFS gateway reads. */
function readByInode(line: string, index: number) {
  const timeMs = Date.parse(`${line.slice(0, 23).replace(',', '.')}Z`);
  return auditLine(timeMs, 'open', `/.reserved/.inodes/${ROOT_INODE + 1 + ((index * 13) % 60)}`, { ip: '192.0.2.9' });
}

/** A damaged image lacks the record of every ninth inode. */
function imageOf({ tree, edits, steps }: Model, isDamaged: boolean): Buffer {
  const entries = [['/', { inode: ROOT_INODE, folder: true }] as const, ...tree];
  const inodes = entries.map(([path, { inode, folder }]) => ({
    inode,
    name: posix.basename(path),
    owner: inode % 2 ? 'ana' : 'bo',
    mode: folder ? 0o755 : 0o644,
    mtimeMs: Number(steps.at(-1).start_ms),
    blocks: folder
      ? null
      : Array.from({ length: (inode + steps.length) % 3 }, (_, index) => ({ id: 4 * inode + index, bytes: inode })),
  }));
  const byFolder = Map.groupBy(tree, ([path]) => tree.get(posix.dirname(path))?.inode ?? ROOT_INODE);
  const listings = Array.from(byFolder, ([folder, children]): [number, number[]] => [
    folder,
    children.map(([, { inode }]) => inode),
  ]);
  const kept = inodes.filter(({ inode }) => !isDamaged || inode % 9 > 0);
  return Buffer.concat([...imagePieces({ txid: edits.length, count: inodes.length, inodes: kept, listings })]);
}
