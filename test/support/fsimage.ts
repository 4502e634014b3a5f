/** Writes a generated fsimage in Hadoop 3's binary form. The field numbers are those of its fsimage.proto. */
import protobuf from 'protobufjs/minimal.js';

export interface GeneratedInode {
  inode: number;
  name: string;
  owner: string;
  mode: number;
  mtimeMs: number;
  /** Null for a folder. */
  blocks: { id: number; bytes: number }[] | null;
}

export interface GeneratedImage {
  txid: number;
  count: number;
  inodes: Iterable<GeneratedInode>;
  /** Each folder's inode, and those of its children in order of name. */
  listings: Iterable<[number, number[]]>;
}

export const BLOCK_BYTES = 128 << 20;
const LAYOUT_VERSION = -66;
const RECORDS_PER_PIECE = 4096;

/** The image's bytes, a piece at a time. Every file is in the group `staff`. */
export function* imagePieces({ txid, count, inodes, listings }: GeneratedImage): Generator<Uint8Array> {
  const strings = new Map([['staff', 1]]);
  const idOf = (text: string) => strings.get(text) ?? strings.set(text, strings.size + 1).size;
  const sections = [];
  let offset = 8;
  function* section(name: string, ...records: Iterable<Fields>[]) {
    const start = offset;
    for (const piece of records.values().flatMap(delimited)) {
      offset += piece.length;
      yield piece;
    }
    sections.push([
      4,
      [
        [1, name],
        [2, offset - start],
        [3, start],
      ],
    ]);
  }

  yield Buffer.from('HDFSIMG1');
  yield* section('NS_INFO', [
    [
      [1, 551103205],
      [2, 1000],
      [3, 2000],
      [4, 0],
      [5, 2 ** 31],
      [6, txid],
    ],
  ]);
  yield* section(
    'INODE',
    [
      [
        [1, 2 ** 32],
        [2, count],
      ],
    ],
    Iterator.from(inodes).map((inode) => inodeFields(inode, idOf)),
  );
  yield* section(
    'INODE_DIR',
    Iterator.from(listings).map(([parent, children]) => [
      [1, parent],
      [2, packed(children)],
    ]),
  );
  yield* section('FILES_UNDERCONSTRUCTION');
  yield* section('SNAPSHOT', [
    [
      [1, 0],
      [3, 0],
    ],
  ]);
  yield* section('INODE_REFERENCE');
  yield* section(
    'STRING_TABLE',
    [[[1, strings.size]]],
    Array.from(strings, ([text, id]) => [
      [1, id],
      [2, text],
    ]),
  );
  const [summary] = delimited([[[1, 1], [2, LAYOUT_VERSION >>> 0], ...sections]]);
  const length = Buffer.alloc(4);
  length.writeUInt32BE(summary.length);
  yield* [summary, length];
}

function inodeFields({ inode, name, owner, mode, mtimeMs, blocks }: GeneratedInode, idOf): Fields {
  const permission = { low: (idOf('staff') << 16) | mode, high: idOf(owner) << 8 };
  if (!blocks)
    return [
      [1, 2],
      [2, inode],
      [3, name],
      [
        5,
        [
          [1, mtimeMs],
          [2, -1],
          [3, -1],
          [4, permission],
        ],
      ],
    ];
  const file: Fields = [
    [1, 3],
    [2, mtimeMs],
    [3, mtimeMs],
    [4, BLOCK_BYTES],
    [5, permission],
  ];
  for (const { id, bytes } of blocks)
    file.push([
      6,
      [
        [1, id],
        [2, 1001 + (id % 2 ** 30)],
        [3, bytes],
      ],
    ]);
  file.push([10, 0], [11, 0]);
  return [
    [1, 1],
    [2, inode],
    [3, name],
    [4, file],
  ];
}

/** A message, as pairs of a field's number and its value. */
type Fields = [number, number | string | Uint8Array | { low: number; high: number } | Fields][];

function* delimited(records: Iterable<Fields>): Generator<Uint8Array> {
  let [writer, count] = [new protobuf.Writer(), 0];
  for (const fields of records) {
    writeMessage(writer, fields);
    if (++count % RECORDS_PER_PIECE > 0) continue;
    yield writer.finish();
    writer = new protobuf.Writer();
  }
  yield writer.finish();
}

function writeMessage(writer: protobuf.Writer, fields: Fields): void {
  writer.fork();
  for (const [field, value] of fields) {
    if (typeof value === 'number') writer.uint32(8 * field).int64(value);
    else if (typeof value === 'string') writer.uint32(8 * field + 2).string(value);
    else if (Array.isArray(value)) writeMessage(writer.uint32(8 * field + 2), value);
    else if ('low' in value) writer.uint32(8 * field + 1).fixed64(value);
    else writer.uint32(8 * field + 2).bytes(value);
  }
  writer.ldelim();
}

function packed(numbers: number[]): Uint8Array {
  const writer = new protobuf.Writer();
  for (const number of numbers) writer.int64(number);
  return writer.finish();
}
