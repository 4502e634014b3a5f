import { Column } from '../../readers/image/column.ts';
import type { FileState } from '../facts.ts';
import { childPath } from '../paths.ts';
import { TrackedFile, type Files } from './files.ts';
import type { LoadedImage } from './loaded-image.ts';
import type { Move } from './moves.ts';
import { Node, openHold, type FileNode, type SleepingChildren } from './tree.ts';

// A row that is in none of these states is awake, or was never here.
const ASLEEP = 1;
const LOST = 2;
/** It went with its folder, and has been written out or handed over since. */
const GONE = 3;

/** All that a sleeper has beside its two ids and what the image says. Neighbours share one. */
interface Circumstances {
  fromMs: number | null;
  sureFromMs: number | null;
  knownSinceMs: number | null;
  discoveredMs: number | null;
  attributesFromMs: number | null;
  run: number | null;
  certain: boolean;
  generation: number;
  provenBy: number;
  lastMove: Move | null;
}

/** How far back to look for the same circumstances. */
const RECENT = 8;

/**
 * The files of one image that no log has named. As objects they would take some 700 bytes each; asleep they are rows of
 * the image, with ten bytes more. Whatever needs one gets an ordinary node, so no rule is written a second time here.
 * Everything below a sleeping folder sleeps too.
 */
export class Sleepers {
  readonly #image: LoadedImage;
  readonly #files: Files;
  readonly #byInode: Map<number, FileNode>;
  readonly #states = new Column();
  readonly #fileIds = new Column();
  readonly #holdIds = new Column();
  readonly #circumstanceNumbers = new Column();
  readonly #circumstances: Circumstances[] = [];
  /** The folders that are awake and may have sleepers in them, by row. */
  readonly #folders = new Map<number, Node>();
  #unfinished = 0;

  constructor(image: LoadedImage, files: Files, byInode: Map<number, FileNode>) {
    this.#image = image;
    this.#files = files;
    this.#byInode = byInode;
  }

  get isEmpty(): boolean {
    return this.#unfinished === 0;
  }

  /** Takes a node out of the tree, if it can be made again from its row. Nothing else may refer to it or its file. */
  putToSleep(node: FileNode, row: number): boolean {
    if (!this.#canSleep(node, row)) return false;
    this.#store(node, row);
    this.#states.set(row, ASLEEP);
    this.#unfinished++;
    node.parent?.children?.delete(node.name);
    if (node.file.inode !== null) this.#byInode.delete(node.file.inode);
    return true;
  }

  /** Adds a sleeper that was never awake, in the same circumstances as another. */
  addLike(model: number, row: number, fileId: number, holdId: number): void {
    this.#circumstanceNumbers.set(row, this.#circumstanceNumbers.get(model));
    this.#fileIds.set(row, fileId);
    this.#holdIds.set(row, holdId);
    this.#states.set(row, ASLEEP);
    this.#unfinished++;
  }

  /** Makes the sleepers in a row those of this folder, which stays awake. */
  keepIn(folder: Node, row: number): void {
    folder.asleep = this.#childrenAt(row);
    if (folder.asleep) this.#folders.set(this.#image.ownRow(row), folder);
  }

  /** The sleeper of this name, now awake. In a folder that has left the tree, a likeness of the one that left with it. */
  child(folder: Node, folderRow: number, name: string): Node | undefined {
    const row = this.#image.childNamed(folderRow, name);
    if (row < 0 || !this.#states.get(row)) return undefined;
    const node = this.#nodeAt(row, folder, folder.path);
    return this.#states.get(row) === ASLEEP ? this.#attach(node, row) : node;
  }

  wakeChildren(folder: Node, folderRow: number): void {
    for (const row of this.#sleepersIn(folderRow)) this.#attach(this.#nodeAt(row, folder, folder.path), row);
  }

  /** Wakes a file, and the folders above it. */
  wakeInode(inode: number): FileNode | undefined {
    const chain = [];
    let row = this.#rowOf(inode);
    for (; row >= 0 && this.#states.get(row) === ASLEEP; row = this.#image.parentAt(row)) chain.push(row);
    let node: FileNode | undefined;
    for (const each of chain.reverse()) {
      const folder = node ?? this.#folders.get(row);
      node = folder && this.#attach(this.#nodeAt(each, folder, folder.path), each);
    }
    return node;
  }

  /** Hands over a file that was lost in its sleep. */
  takeLost(inode: number): TrackedFile | undefined {
    const row = this.#rowOf(inode);
    if (row < 0 || this.#states.get(row) !== LOST) return undefined;
    this.#end(row);
    return this.#fileAt(row);
  }

  /** Writes out the files that were lost in their sleep. Only those with inodes can be known to be deleted. */
  finishLost(state: Extract<FileState, 'deleted'> | null): void {
    if (state && !this.#image.header.exact) return;
    for (let row = 0; row < this.#image.rows && !this.isEmpty; row++) {
      if (this.#states.get(row) !== LOST) continue;
      this.#end(row);
      this.#files.finish(this.#fileAt(row), state);
    }
  }

  /**
   * Shows each sleeper below a folder as a node, parents first, and keeps what `visit` changes. `path` is where the
   * folder was when they last had their holds.
   */
  change(folder: Node, folderRow: number, path: string, visit: (node: FileNode) => void): void {
    this.walk(folder, folderRow, path, (node, row) => {
      visit(node);
      this.#store(node, row);
    });
  }

  /** The same for a folder that leaves the tree. Unless its sleepers are lost, `visit` must finish their files. */
  takeOut(folder: Node, folderRow: number, areLost: boolean, visit: (node: FileNode) => void): void {
    this.walk(folder, folderRow, folder.path, (node, row) => {
      visit(node);
      if (areLost) this.#states.set(row, LOST);
      else this.#end(row);
    });
    this.#folders.delete(this.#image.ownRow(folderRow));
  }

  /** Shows each sleeper below a folder as a node that is then forgotten, in the order of their ids. */
  walk(top: Node, topRow: number, path: string, visit: (node: FileNode, row: number) => void): void {
    const toVisit = [{ folder: top, folderRow: topRow, path }];
    for (let next; (next = toVisit.pop());) {
      const below = [];
      for (const row of this.#sleepersIn(next.folderRow)) {
        const node = this.#nodeAt(row, next.folder, next.path);
        if (node.asleep) below.push({ folder: node, folderRow: row, path: node.path });
        visit(node, row);
      }
      for (const each of below.reverse()) toVisit.push(each);
    }
  }

  #rowOf(inode: number): number {
    return this.#image.header.exact ? this.#image.rowOf(inode) : -1;
  }

  #sleepersIn(folderRow: number): number[] {
    return this.#image.childrenOf(folderRow).filter((row) => this.#states.get(row) === ASLEEP);
  }

  #childrenAt(row: number): SleepingChildren | null {
    return this.#image.hasChildren(row) ? { sleepers: this, row } : null;
  }

  #end(row: number): void {
    this.#states.set(row, GONE);
    this.#unfinished--;
  }

  #attach(node: FileNode, row: number): FileNode {
    this.#states.set(row, 0);
    this.#unfinished--;
    if (node.parent) (node.parent.children ??= new Map()).set(node.name, node);
    if (node.asleep) this.#folders.set(row, node);
    if (node.file.inode !== null) this.#byInode.set(node.file.inode, node);
    return node;
  }

  #canSleep({ children, file }: FileNode, row: number): boolean {
    const image = this.#image;
    return (
      !children?.size &&
      image.ownRow(row) === row &&
      file.type === image.traitsAt(row)?.type &&
      file.inode === (image.header.exact ? image.inodeAt(row) : null) &&
      (file.blocks === null || image.hasBlocksAt(row))
    );
  }

  #store({ file, hold, certain, generation, provenBy, lastMove }: FileNode, row: number): void {
    const { knownSinceMs, discoveredMs, attributesFromMs, run } = file;
    const { fromMs = null, sureFromMs = null } = hold ?? {};
    const now = {
      fromMs,
      sureFromMs,
      knownSinceMs,
      discoveredMs,
      attributesFromMs,
      run,
      certain,
      generation,
      provenBy,
      lastMove,
    };
    this.#circumstanceNumbers.set(row, this.#numberOf(now));
    this.#fileIds.set(row, file.fileId);
    this.#holdIds.set(row, file.lastHoldId);
  }

  #numberOf(now: Circumstances): number {
    const all = this.#circumstances;
    for (let at = all.length - 1; at >= Math.max(0, all.length - RECENT); at--) {
      if (areSame(all[at] as Circumstances, now)) return at;
    }
    return all.push(now) - 1;
  }

  #circumstancesAt(row: number): Circumstances {
    return this.#circumstances[this.#circumstanceNumbers.get(row)] as Circumstances;
  }

  #nodeAt(row: number, folder: Node, folderPath: string): FileNode {
    const { fromMs, sureFromMs, certain, generation, provenBy, lastMove } = this.#circumstancesAt(row);
    const name = this.#image.nameAt(row);
    const node = new Node(name, folder, generation, childPath(folderPath, name));
    const file = (node.file = this.#fileAt(row));
    const hold = (node.hold = openHold(file.lastHoldId, node.path, file.fileId));
    hold.fromMs = fromMs;
    hold.sureFromMs = sureFromMs;
    node.certain = certain;
    node.provenBy = provenBy;
    node.lastMove = lastMove;
    node.since = this.#image.sinceAt(row);
    node.asleep = this.#childrenAt(row);
    return node as FileNode;
  }

  #fileAt(row: number): TrackedFile {
    const image = this.#image;
    const traits = image.traitsAt(row);
    const circumstances = this.#circumstancesAt(row);
    const file = new TrackedFile(this.#fileIds.get(row), traits?.type ?? null);
    file.inode = image.header.exact ? image.inodeAt(row) : null;
    file.lastHoldId = this.#holdIds.get(row);
    file.access = traits ? this.#files.accessLike(traits) : null;
    file.replication = traits?.replication ?? null;
    file.size = image.sizeAt(row);
    file.knownSinceMs = circumstances.knownSinceMs;
    file.discoveredMs = circumstances.discoveredMs;
    file.attributesFromMs = circumstances.attributesFromMs;
    file.run = circumstances.run;
    if (image.hasBlocksAt(row)) {
      file.blocks = image.blocksAt(row);
      file.blocksPlace = image.placeAt(row);
    }
    return file;
  }
}

function areSame(a: Circumstances, b: Circumstances): boolean {
  return (
    a.certain === b.certain &&
    a.lastMove === b.lastMove &&
    a.provenBy === b.provenBy &&
    a.fromMs === b.fromMs &&
    a.sureFromMs === b.sureFromMs &&
    a.knownSinceMs === b.knownSinceMs &&
    a.discoveredMs === b.discoveredMs &&
    a.attributesFromMs === b.attributesFromMs &&
    a.run === b.run &&
    a.generation === b.generation
  );
}
