import type { Bytes } from '../../evidence/bytes.ts';
import { Refusal, type Span, type Tally } from '../reader.ts';
import { decodeInode, describeInode, INODE, INODE_SHAPE, isFolder, Strings } from './binary-inode.ts';
import { attempt, Damage } from './damage.ts';
import { IMAGE } from './gives.ts';
import type { ImageHeader, ImageInode, ImageItem, ImageReader, ImageSnapshot } from './image.ts';
import { legacyLayout, legacyRefusal } from './legacy.ts';
import type { Message } from './message.ts';
import type { NameTable } from './names.ts';
import { decodePlainInode } from './plain-inode.ts';
import { Records, shape } from './records.ts';
import { MAGIC, OIV_XML, Sections } from './sections.ts';
import { Tree, type Listing } from './tree.ts';

// Field numbers, from Hadoop's fsimage.proto.
const NS_INFO = { namespaceId: 1, txid: 6 };
const STRING_TABLE = { maskBits: 2 };
const STRING = { id: 1, text: 2 };
const INODES = { count: 2 };
const LISTING = { parent: 1, inodes: 2, references: 3 };
const REFERENCE = { inode: 1, name: 2 };
const SNAPSHOT = { id: 1, root: 2 };
const DIFF_LIST = { type: 1, inode: 2, count: 3 };
const FOLDER_DIFF = { snapshot: 1, createdCount: 6, deletedInodes: 7, deletedReferences: 8 };
const CREATED = { name: 1 };

const STRING_SHAPE = shape('1n 2b');
const LISTING_SHAPE = shape('1n 2b', '1n 3b', '1n 2b 3b');
const REFERENCE_SHAPE = shape('1n 3n', '1n 2b 4n');
const DIFF_LIST_SHAPE = shape('1n 2n 3n');
const FOLDER_DIFFS = 2;
const LEAST_INODE_BYTES = 32;

/** The NameNode's checkpoint, in the protobuf form of Hadoop 2.4 and later. */
export const binaryImage: ImageReader = {
  format: 'fsimage',
  gives: IMAGE,
  recognise: (head) => head.toString('latin1', 0, MAGIC.length) === MAGIC || legacyLayout(head) !== null,
  read,
  describe,
};

function* read(bytes: Bytes, tally: Tally, names?: NameTable): Generator<ImageItem> {
  const layout = legacyLayout(bytes.read(0, 512));
  if (layout !== null) throw legacyRefusal(layout);
  const sections = new Sections(bytes);
  const tree = new Tree(tally, names);
  yield* headerAndInodes(sections, tree);
  readSection(sections, 'INODE_REFERENCE', tree, (records) => readReferences(records, tree));
  const snapshots = readSection(sections, 'SNAPSHOT', tree, readSnapshots) ?? [];
  // Hadoop 3 leaves the section out when there is no snapshot.
  const whole = snapshots.length > 0 && readSection(sections, 'SNAPSHOT_DIFF', tree, (diffs) => readDiffs(diffs, tree));
  const listings = readSection(sections, 'INODE_DIR', tree, (records) => readListings(records, tree));
  yield* tree.links(listings ?? []);
  // Without all its diffs, a snapshot would seem to hold files that were made after it.
  if (whole) yield* snapshots;
}

function* headerAndInodes(sections: Sections, tree: Tree): Generator<ImageHeader | ImageInode> {
  const strings = needed(() => readStrings(sections, tree));
  const records = needed(() => sections.open('INODE'));
  const count = needed(() => records.next().number(INODES.count));
  const info = readSection(sections, 'NS_INFO', tree, (section) => {
    const record = section.next();
    return { txid: record.number(NS_INFO.txid), namespaceId: record.number(NS_INFO.namespaceId) };
  });
  yield { kind: 'header', txid: null, namespaceId: null, exact: true, ...info };

  tree.expect(Math.min(count, records.bytesLeft / LEAST_INODE_BYTES));
  const earlierLosses = tree.losses;
  let found = 0;
  for (const inode of each(records, tree, () => readInode(records, strings, tree))) {
    found++;
    yield inode;
  }
  if (found !== count && tree.losses === earlierLosses) {
    tree.lose({ ...sections.span('INODE'), reason: `the INODE section counts ${count} inodes but holds ${found}` });
  }
}

function readInode(records: Records, strings: Strings, tree: Tree): ImageInode {
  const plain = records.nextIf((buffer, start, end, span) => decodePlainInode(buffer, start, end, strings, span));
  if (plain) {
    tree.name(plain.inode.inode, plain.name);
    return plain.inode;
  }
  const record = records.nextOf(INODE_SHAPE);
  const name = () => tree.name(record.number(INODE.id), record.text(INODE.name));
  // A folder keeps its name when its attributes are damaged, so that what is below it keeps its path.
  const folder = isFolder(record);
  if (folder) name();
  const inode = decodeInode(record, strings, records.span);
  if (!folder) name();
  return inode;
}

function readStrings(sections: Sections, tally: Pick<Tally, 'lose'>): Strings {
  const records = sections.open('STRING_TABLE');
  const header = records.next();
  const strings = new Strings(header.has(STRING_TABLE.maskBits) ? header.number(STRING_TABLE.maskBits) : 0);
  for (const entry of each(records, tally, () => records.nextOf(STRING_SHAPE))) {
    attempt(
      tally,
      () => records.span,
      () => strings.texts.set(entry.number(STRING.id), entry.text(STRING.text)),
    );
  }
  return strings;
}

/** References are known by their place in the list, so none can be used after a damaged one. */
function readReferences(records: Records, tree: Tree): void {
  while (!records.done) {
    const record = records.nextOf(REFERENCE_SHAPE);
    tree.references.push({ inode: record.number(REFERENCE.inode), name: record.text(REFERENCE.name) });
  }
}

function readSnapshots(records: Records): ImageSnapshot[] {
  const snapshots: ImageSnapshot[] = [];
  for (records.next(); !records.done;) {
    const record = records.next();
    const root = record.message(SNAPSHOT.root);
    const id = record.number(SNAPSHOT.id);
    snapshots.push({ kind: 'snapshot', id, root: root.number(INODE.id), name: root.text(INODE.name) });
  }
  return snapshots;
}

function readDiffs(records: Records, tree: Tree): true {
  while (!records.done) {
    const list = records.nextOf(DIFF_LIST_SHAPE);
    const ofFolder = list.number(DIFF_LIST.type) === FOLDER_DIFFS;
    for (let left = list.number(DIFF_LIST.count); left > 0; left--) {
      const diff = records.next();
      if (ofFolder) readFolderDiff(list.number(DIFF_LIST.inode), diff, records, tree);
    }
  }
  return true;
}

function readFolderDiff(folder: number, diff: Message, records: Records, tree: Tree): void {
  const { span } = records;
  const created = [];
  for (let left = diff.number(FOLDER_DIFF.createdCount); left > 0; left--) {
    created.push(records.next().text(CREATED.name));
  }
  const deleted = {
    inodes: diff.numbers(FOLDER_DIFF.deletedInodes),
    references: diff.numbers(FOLDER_DIFF.deletedReferences),
  };
  tree.addDiff(folder, { snapshot: diff.number(FOLDER_DIFF.snapshot), created, deleted, span });
}

function readListings(records: Records, tree: Tree): Iterable<Listing> {
  return each(records, tree, () => {
    const record = records.nextOf(LISTING_SHAPE);
    return {
      parent: record.number(LISTING.parent),
      inodes: record.numbers(LISTING.inodes),
      references: record.numbers(LISTING.references),
      span: records.span,
    };
  });
}

/** Reads to the end of a section in which damage costs one record. */
function* each<T>(records: Records, tally: Pick<Tally, 'lose'>, readOne: () => T): Generator<T> {
  while (!records.done) {
    const value = attempt(tally, () => records.span, readOne);
    if (value !== undefined) yield value;
  }
}

/** Reads a section that the rest can do without. */
function readSection<T>(sections: Sections, name: string, tree: Tree, readAll: (records: Records) => T): T | undefined {
  const span = () => sections.span(name);
  return attempt(tree, span, () => readAll(sections.open(name)));
}

/** Reads what no inode can do without. */
function needed<T>(readPart: () => T): T {
  try {
    return readPart();
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    throw new Refusal(
      `No inode of this fsimage can be read: ${error.message}. Compare it with the .md5 file beside it. ` +
        `If it is sound, convert it: ${OIV_XML}`,
    );
  }
}

function describe(bytes: Bytes, span: Span): string {
  try {
    const sections = new Sections(bytes);
    const inside = ({ offset, length }: Span) => span.offset >= offset && span.offset + span.length <= offset + length;
    const name = [...sections.spans].find(([name, section]) => !name.endsWith('_SUB') && inside(section))?.[0];
    if (name === undefined) return `${span.length} bytes of an fsimage, in no one section`;
    if (sections.codecName) {
      return `The ${name} section of an fsimage: ${span.length} bytes compressed with ${sections.codecName}. To print its records: ${OIV_XML}`;
    }
    if (name !== 'INODE') return `${span.length} bytes of the ${name} section of an fsimage`;
    const record = new Records(bytes, span.offset, span.length).nextOf(INODE_SHAPE);
    return describeInode(record, readStrings(sections, { lose: () => undefined }), span);
  } catch (error) {
    if (!(error instanceof Damage || error instanceof Refusal)) throw error;
    return `${span.length} bytes of an fsimage that cannot be read: ${error.message}`;
  }
}
