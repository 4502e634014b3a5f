/**
 * A log can name millions of files and never come back to most. As objects each takes some 700 bytes, so folders that
 * have gone unused are packed. Asking for a folder's children unpacks them, and so no rule need know of this.
 */
import type { Block } from '../../readers/common/inode.ts';
import type { Hold, Place } from '../facts.ts';
import { childPath } from '../paths.ts';
import { TrackedFile } from './files.ts';
import { PackedRows } from './packed-rows.ts';
import { hasFile, Node, openHold, type FileNode, type Packed } from './tree.ts';

export const PACKING = {
  /** With no more nodes than this, nothing is packed. Sweeps come after half as many new ones, or more. */
  fewNodes: 100_000,
  /** Smaller folders would save too little. */
  fewestLeaves: 3,
};

/** The children of a folder, none of which has any itself. */
class PackedLeaves implements Packed {
  readonly count: number;
  readonly #names: string;
  readonly #nodes: PackedRows<Node>;
  readonly #files: PackedRows<TrackedFile>;
  readonly #holds: PackedRows<Hold>;
  readonly #blocks: PackedBlocks | null;
  readonly #onUnpack: (leaves: Node[]) => void;

  constructor(leaves: Node[], onUnpack: (leaves: Node[]) => void) {
    const files = leaves.map(({ file }) => file);
    this.count = leaves.length;
    this.#names = leaves.map(({ name }) => name).join('/');
    this.#nodes = new PackedRows(leaves, ['name', 'path', 'file', 'hold']);
    this.#files = new PackedRows(files, ['blocks', 'blocksPlace']);
    this.#holds = new PackedRows(
      leaves.map(({ hold }) => hold),
      ['path'],
    );
    this.#blocks = files.some((file) => file?.blocks ?? file?.blocksPlace) ? new PackedBlocks(files) : null;
    this.#onUnpack = onUnpack;
  }

  copies(folder: Node): Node[] {
    const nodes = this.#nodes.rows(() => new Node('', folder, 0, ''));
    const files = this.#files.rows(() => new TrackedFile(0, null));
    const holds = this.#holds.rows(() => openHold(0, '', null));
    this.#blocks?.giveTo(files);
    return this.#names.split('/').map((name, at) => {
      const node = nodes[at] as Node;
      node.name = name;
      node.path = childPath(folder.path, name);
      node.file = files[at] ?? null;
      node.hold = holds[at] ?? null;
      if (node.hold) node.hold.path = node.path;
      return node;
    });
  }

  unpack(folder: Node): Node[] {
    const leaves = this.copies(folder);
    this.#onUnpack(leaves);
    return leaves;
  }
}

class PackedBlocks {
  /** For each file, or -1 where it has no list. */
  readonly #counts: number[];
  readonly #blocks: PackedRows<Block>;
  readonly #places: PackedRows<Place>;

  constructor(files: (TrackedFile | null)[]) {
    this.#counts = files.map((file) => file?.blocks?.length ?? -1);
    this.#blocks = new PackedRows(files.flatMap((file) => file?.blocks ?? []));
    this.#places = new PackedRows(files.map((file) => file?.blocksPlace ?? null));
  }

  giveTo(files: (TrackedFile | null)[]): void {
    const blocks = this.#blocks.rows(() => ({ id: 0n, bytes: 0 })) as Block[];
    const places = this.#places.rows(() => ({ sourceId: 0, line: null, offset: 0, length: 0 }));
    let next = 0;
    for (const [at, file] of files.entries()) {
      const count = this.#counts[at] ?? -1;
      if (!file) continue;
      file.blocks = count < 0 ? null : blocks.slice(next, (next += count));
      file.blocksPlace = places[at] ?? null;
    }
  }
}

export class Packer {
  readonly #byInode: Map<number, FileNode>;
  /** The nodes that the last sweep left as they were, and those that have been made or unpacked since. */
  #left = 0;
  #fresh = 0;
  #madeBefore = 0;
  /** Once a log names files by inode, those that have one stay unpacked. */
  #keepsInodes = false;
  #hasPackedInodes = false;

  constructor(byInode: Map<number, FileNode>) {
    this.#byInode = byInode;
  }

  /** `made` counts all the nodes ever made. A sweep is due when they have grown by half, so its cost is bounded. */
  isDue(made: number): boolean {
    return 2 * (this.#fresh + made - this.#madeBefore) > Math.max(PACKING.fewNodes, this.#left);
  }

  /** Packs the folders that have not been used since the last sweep. `inUse` are the nodes that something else refers to. */
  sweep(root: Node, made: number, inUse: Set<Node>): void {
    const isCrowded = this.#left > PACKING.fewNodes;
    [this.#left, this.#fresh, this.#madeBefore] = [0, 0, made];
    const folders = [root];
    for (let folder; (folder = folders.pop());) {
      const { children, wasUsed } = folder.review();
      if (isCrowded && !wasUsed && this.pack(folder, children, inUse)) continue;
      this.#left += children.length;
      for (const child of children) if (child.childCount() !== null) folders.push(child);
    }
  }

  pack(folder: Node, leaves: Node[], inUse: Set<Node>): boolean {
    if (leaves.length < PACKING.fewestLeaves || !leaves.every((leaf) => this.#mayPack(leaf) && !inUse.has(leaf)))
      return false;
    for (const leaf of leaves) {
      leaf.token = null;
      if (leaf.file?.inode == null) continue;
      this.#byInode.delete(leaf.file.inode);
      this.#hasPackedInodes = true;
    }
    folder.pack(new PackedLeaves(leaves, this.#onUnpack));
    return true;
  }

  #mayPack(leaf: Node): boolean {
    const { file, hold } = leaf;
    const isOnlyItself = leaf.childCount() === null && !leaf.indexed && !leaf.asleep && file?.type !== 'directory';
    const mayLeaveIndex = file?.inode == null || (!this.#keepsInodes && this.#byInode.get(file.inode) === leaf);
    return isOnlyItself && mayLeaveIndex && (hold === null || hold.path === leaf.path);
  }

  readonly #onUnpack = (leaves: Node[]): void => {
    this.#fresh += leaves.length;
    for (const leaf of leaves) if (hasFile(leaf) && leaf.file.inode !== null) this.#byInode.set(leaf.file.inode, leaf);
  };

  /** Unpacks all that `byInode` lacks. If `forGood`, it will not lack any again. */
  restoreInodes(root: Node, forGood: boolean): void {
    if (this.#hasPackedInodes) root.subtree();
    this.#hasPackedInodes = false;
    this.#keepsInodes ||= forGood;
  }
}
