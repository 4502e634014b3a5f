import { ROOT_INODE, type Block, type FileType } from '../../readers/common/inode.ts';
import { Column, SteadyColumn } from '../../readers/image/column.ts';
import type { ImageHeader, ImageInode, ImageItem, ImageLink, ImageSnapshot } from '../../readers/image/image.ts';
import { NameTable } from '../../readers/image/names.ts';
import { hashOf, RowIndex } from '../../readers/image/row-index.ts';
import { entryOf } from '../collections.ts';
import type { Place } from '../facts.ts';
import { namesOf } from '../paths.ts';
import { InodeVersions, type Traits } from './inode-versions.ts';

/** The parent of a row whose name a later link took. */
const NOWHERE = -1;

/**
 * An image in columns, with a row for each inode under its present name. An inode that a folder lists under another name,
 * or that a second folder lists, has a further row for that. Where there is no row, the answer is -1.
 */
export class LoadedImage {
  header: ImageHeader = { kind: 'header', txid: null, namespaceId: null, exact: false };
  inodeCount = 0;
  /** The newest of its folders' times. */
  lastChangeMs = 0;
  /** Each folder's names that only snapshots hold, by its inode. */
  readonly past = new Map<number, ImageLink[]>();
  readonly snapshots: ImageSnapshot[] = [];
  readonly root: number;
  readonly #sourceId: number;
  readonly #names = new NameTable('key');
  #versions = new InodeVersions();
  /** 0 for a folder that is known only by its name. */
  readonly #versionNumbers = new SteadyColumn();
  readonly #lines = new SteadyColumn();
  readonly #offsets = new SteadyColumn();
  readonly #lengths = new Column();
  /** For each further row, its inode's own. */
  readonly #ownRows = new Map<number, number>();
  // These three hold a row plus one, so that 0 is none.
  readonly #parents = new Column();
  readonly #lastChildren = new Column();
  readonly #elderSiblings = new Column();
  readonly #since = new Column();
  /** 1 for a folder whose children are in `#byName`. Most are never looked in. */
  readonly #isIndexed = new Column();
  #lastLink = { parent: -1, name: '' };
  readonly #byName = new RowIndex((row) => hashOf(this.parentAt(row), this.nameAt(row)));

  /** `read` may name the inodes in the table that it is given. What `earlier` says too is not stored again. */
  constructor(sourceId: number, read: (names: NameTable) => Iterable<ImageItem>, earlier?: LoadedImage) {
    this.#sourceId = sourceId;
    let lender: LoadedImage | undefined;
    for (const item of read(this.#names)) {
      if (item.kind === 'inode') this.#addInode(item, lender);
      else if (item.kind === 'link') this.#addLink(item);
      else if (item.kind === 'snapshot') this.snapshots.push(item);
      else {
        this.header = item;
        if (!earlier || !item.exact || earlier.header.namespaceId !== item.namespaceId) continue;
        lender = earlier;
        this.#names.borrowFrom(lender.#names);
        this.#versions = lender.#versions;
      }
    }
    this.#names.borrowFrom(null);
    this.root = this.#ensureRow(ROOT_INODE);
  }

  get rows(): number {
    return this.#names.size;
  }

  rowOf(inode: number): number {
    return this.#names.find(inode);
  }

  /** The row that `rowOf` gives for this one's inode. */
  ownRow(row: number): number {
    return this.#ownRows.size === 0 ? row : (this.#ownRows.get(row) ?? row);
  }

  /** The row at a normalised path. */
  rowAt(path: string): number {
    return namesOf(path).reduce((folder, name) => (folder < 0 ? folder : this.childNamed(folder, name)), this.root);
  }

  childNamed(folder: number, name: string): number {
    const parent = this.ownRow(folder);
    if (!this.#isIndexed.get(parent))
      for (const row of this.childrenOf(parent)) this.#index(row, parent, this.nameAt(row));
    this.#isIndexed.set(parent, 1);
    return this.#byName.find(hashOf(parent, name), (row) => this.parentAt(row) === parent && this.nameAt(row) === name);
  }

  hasChildren(folder: number): boolean {
    return this.#lastChildren.get(this.ownRow(folder)) > 0;
  }

  /** In the image's order. */
  childrenOf(folder: number): number[] {
    const children = [];
    for (let next = this.#lastChildren.get(this.ownRow(folder)); next > 0; next = this.#elderSiblings.get(next - 1)) {
      if (this.#parents.get(next - 1) !== NOWHERE) children.push(next - 1);
    }
    return children.reverse();
  }

  /** Negative if no folder lists the row. */
  parentAt(row: number): number {
    return this.#parents.get(row) - 1;
  }

  inodeAt(row: number): number {
    return this.#names.keyAt(row);
  }

  nameAt(row: number): string {
    return this.#names.nameAt(row);
  }

  /** The first snapshot id that could hold the name. */
  sinceAt(row: number): number {
    return this.#since.get(row);
  }

  /** A listing may name a folder only through what is in it. */
  typeAt(row: number): FileType | null {
    return this.traitsAt(row)?.type ?? (row >= 0 && this.hasChildren(row) ? 'directory' : null);
  }

  /** Undefined if the image has no record of the inode. */
  traitsAt(row: number): Traits | undefined {
    const version = this.#versionAt(row);
    return version > 0 ? this.#versions.traits(version) : undefined;
  }

  mtimeAt(row: number): number | undefined {
    const version = this.#versionAt(row);
    return version > 0 ? this.#versions.mtimeMs(version) : undefined;
  }

  // The rest are for a row that has traits.

  sizeAt(row: number): number | null {
    return this.#versions.size(this.#versionAt(row));
  }

  hasBlocksAt(row: number): boolean {
    return this.#versions.hasBlocks(this.#versionAt(row));
  }

  blocksAt(row: number): Block[] {
    return this.#versions.blocks(this.#versionAt(row));
  }

  placeAt(row: number): Place {
    const own = this.ownRow(row);
    const line = this.#lines.get(own) || null;
    return { sourceId: this.#sourceId, line, offset: this.#offsets.get(own), length: this.#lengths.get(own) };
  }

  #versionAt(row: number): number {
    return row < 0 ? 0 : this.#versionNumbers.get(this.ownRow(row));
  }

  #index(row: number, parent: number, name: string): void {
    this.#byName.reserve(this.rows);
    this.#byName.add(hashOf(parent, name), row);
  }

  #ensureRow(inode: number): number {
    const newest = this.rows - 1;
    if (newest >= 0 && this.inodeAt(newest) === inode) return this.ownRow(newest);
    const row = this.rowOf(inode);
    return row < 0 ? this.#names.add(inode, '') : row;
  }

  #addInode(inode: ImageInode, lender: LoadedImage | undefined): void {
    const row = this.#ensureRow(inode.inode);
    const likely = lender ? lender.#versionAt(lender.rowOf(inode.inode)) : 0;
    this.#versionNumbers.set(row, this.#versions.add(inode, this.header.exact, likely));
    this.#lines.set(row, inode.line ?? 0);
    this.#offsets.set(row, inode.offset);
    this.#lengths.set(row, inode.length);
    this.inodeCount++;
    if (inode.type === 'directory') this.lastChangeMs = Math.max(this.lastChangeMs, inode.mtimeMs);
  }

  #addLink(link: ImageLink): void {
    const { name } = link;
    if (name === '' || name.includes('/')) return;
    if (link.until !== Infinity) return void entryOf(this.past, link.parent, () => []).push(link);
    // No name leads to a folder whose own was lost.
    const parent =
      this.header.exact && link.parent !== ROOT_INODE ? this.rowOf(link.parent) : this.#ensureRow(link.parent);
    if (parent < 0) return;
    // Hadoop lists a folder's names in order, and so none can have come before.
    const isInOrder = parent === this.#lastLink.parent ? name > this.#lastLink.name : !this.hasChildren(parent);
    this.#lastLink = { parent, name };
    const namesake = isInOrder && !this.#isIndexed.get(parent) ? -1 : this.childNamed(parent, name);
    const row = this.#unlinkedRow(link);
    if (this.#isIndexed.get(parent)) this.#index(row, parent, name);
    if (namesake >= 0) this.#parents.set(namesake, NOWHERE);
    this.#parents.set(row, parent + 1);
    this.#elderSiblings.set(row, this.#lastChildren.get(parent));
    this.#lastChildren.set(parent, row + 1);
    this.#since.set(row, link.since);
  }

  #unlinkedRow({ child, name }: ImageLink): number {
    const own = this.#ensureRow(child);
    if (this.#parents.get(own) === 0) {
      const ownName = this.nameAt(own);
      if (ownName === '') this.#names.setName(own, name);
      if (ownName === '' || ownName === name) return own;
    }
    const further = this.#names.addUnlisted(child, name);
    this.#ownRows.set(further, own);
    return further;
  }
}
