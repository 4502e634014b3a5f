import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LoadedImage } from '../../../main/correlate/namespace/loaded-image.ts';

const ROOT_INODE = 16385;
const INODES = 30;
const NAMES = ['a', 'b', 'c', 'd', 'é', '数据'];
const inode = fc.nat(INODES - 1).map((number) => ROOT_INODE + number);
const records = fc.array(
  fc.record({
    owner: fc.constantFrom('ana', 'bo'),
    mtimeMs: fc.constantFrom(0, 1_700_000_000_000),
    acl: fc.subarray(['user:cy:r--']),
    size: fc.constantFrom(null, 7, 2 ** 40),
    blocks: fc.subarray([
      { id: 2n ** 30n, bytes: 7 },
      { id: -(2n ** 63n) + 16n, bytes: 2 ** 33 },
    ]),
  }),
  { minLength: INODES, maxLength: INODES },
);
/** As only a damaged image has them: out of order, names twice, and an inode in several folders. */
const links = fc.array(
  fc.record({
    parent: inode.map((each) => each - ((each - ROOT_INODE) % 5)),
    child: inode,
    name: fc.constantFrom(...NAMES),
  }),
  { maxLength: 40, size: 'max' },
);

function load([inodes, listed], earlier?: LoadedImage) {
  const common = { kind: 'inode', type: 'file', group: 'staff', mode: 0o644, replication: 3, line: null, length: 9 };
  const items = [
    { kind: 'header', txid: 1, namespaceId: 1, exact: true },
    ...inodes.map((each, at) => ({ ...common, ...each, inode: ROOT_INODE + at, offset: 9 * at })),
    ...listed.map((link) => ({ ...link, kind: 'link', since: 0, until: Infinity })),
  ];
  return new LoadedImage(1, () => items, earlier);
}

test('two images that share their columns each say what Maps of their items say', async () => {
  await fc.assert(
    fc.property(fc.tuple(records, links), fc.tuple(records, links), (...both) => {
      const first = load(both[0]);
      for (const [index, image] of [first, load(both[1], first)].entries()) {
        const [inodes, listed] = both[index];
        for (const [at, { owner, mtimeMs, acl, size, blocks }] of inodes.entries()) {
          const row = image.rowOf(ROOT_INODE + at);
          const traits = image.traitsAt(row);
          const names = new Map(
            listed.filter(({ parent }) => parent === ROOT_INODE + at).map(({ name, child }) => [name, child]),
          );
          const found = NAMES.map((name) => image.childNamed(row, name)).map((child) =>
            child < 0 ? undefined : image.inodeAt(child),
          );
          expect([
            [
              traits.owner,
              traits.acl,
              image.mtimeAt(row),
              image.sizeAt(row),
              image.blocksAt(row),
              image.placeAt(row).offset,
            ],
            image
              .childrenOf(row)
              .map((child) => `${image.nameAt(child)} ${image.inodeAt(child)}`)
              .sort(),
            found,
          ]).toEqual([
            [owner, acl.join(), mtimeMs, size, blocks, 9 * at],
            Array.from(names, (pair) => pair.join(' ')).sort(),
            NAMES.map((name) => names.get(name)),
          ]);
        }
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});
