import { Column } from '../../readers/image/column.ts';
import type { ImageLink } from '../../readers/image/image.ts';
import type { Facts, Ids } from '../facts.ts';
import type { ImageSurvey } from '../survey/images.ts';
import type { TrackedFile } from './files.ts';
import type { LoadedImage } from './loaded-image.ts';
import type { Namespace } from './namespace.ts';
import { Sleepers } from './sleepers.ts';
import { hasFile, Node, type FileNode } from './tree.ts';

/**
 * Makes the namespace what an image says it is. Files that the logs have followed gain their inodes, and those that
 * they never mentioned are added, and put to sleep.
 *
 * `followedUntilMs` is how long the logs were watching, by the image's clock: Infinity if right up to the image.
 */
export function adoptImage(ns: Namespace, facts: Facts, ids: Ids, survey: ImageSurvey, followedUntilMs: number): void {
  new Adoption(ns, facts, ids, survey, followedUntilMs).run();
}

interface Folder {
  node: FileNode;
  row: number;
  depth: number;
  maySleep: boolean;
  hasChildrenAdopted: boolean;
}

class Adoption {
  readonly #ns: Namespace;
  readonly #facts: Facts;
  readonly #ids: Ids;
  readonly #image: LoadedImage;
  readonly #isComplete: boolean;
  readonly #followedUntilMs: number;
  readonly #sleepers: Sleepers;
  /** Every file that was awake and known by its inode, wherever it is now. */
  readonly #known = new Map<number, TrackedFile>();
  /** 1 for each inode's own row, once it is in the tree. */
  readonly #isBound = new Column();
  /** Those with names that only snapshots hold. */
  readonly #foldersWithPast: Folder[] = [];
  #latestSince = 0;

  constructor(ns: Namespace, facts: Facts, ids: Ids, survey: ImageSurvey, followedUntilMs: number) {
    this.#ns = ns;
    this.#facts = facts;
    this.#ids = ids;
    this.#image = survey.load();
    this.#isComplete = survey.complete;
    this.#followedUntilMs = followedUntilMs;
    ns.packer.restoreInodes(ns.tree.root, false);
    this.#sleepers = new Sleepers(this.#image, ns.files, ns.byInode);
    for (const files of [ns.lost, ns.retained, ns.byInode.values().map(({ file }) => file)]) {
      for (const file of files) if (file.inode !== null) this.#known.set(file.inode, file);
    }
  }

  run(): void {
    const ns = this.#ns;
    this.#adoptTree();
    ns.sleepers.add(this.#sleepers);
    if (this.#image.header.exact) this.#adoptSnapshots();
    if (this.#isComplete) this.#finishLost();
    for (const each of ns.sleepers) if (each.isEmpty) ns.sleepers.delete(each);
  }

  /** Depth first, so that each folder can go to sleep as soon as all below it have. */
  #adoptTree(): void {
    const ns = this.#ns;
    const root = { node: ns.prove(ns.tree.root, 'directory'), row: this.#image.root };
    this.#bind(root.node, root.row);
    const stack: Folder[] = [{ ...root, depth: 0, maySleep: false, hasChildrenAdopted: false }];
    for (let folder; (folder = stack.at(-1));) {
      const { node, row } = folder;
      if (folder.hasChildrenAdopted) {
        stack.pop();
        if (!folder.maySleep || !this.#sleepers.putToSleep(node, row)) this.#sleepers.keepIn(node, row);
        continue;
      }
      folder.hasChildrenAdopted = true;
      if (this.#image.past.has(this.#image.inodeAt(row))) {
        this.#foldersWithPast.push(folder);
        folder.maySleep = false;
      }
      for (const below of this.#adoptChildren(folder).reverse()) stack.push(below);
    }
  }

  /** Gives the folders among them. */
  #adoptChildren({ node: folder, row: folderRow, depth }: Folder): Folder[] {
    const image = this.#image;
    const folders: Folder[] = [];
    /** A plain new file that has gone to sleep here. Any other would be made just as it was. */
    let model = -1;
    for (const row of image.childrenOf(folderRow)) {
      if (this.#isBound.get(image.ownRow(row))) continue;
      this.#latestSince = Math.max(this.#latestSince, image.sinceAt(row));
      const isPlain = this.#isPlainNewFile(folder, row);
      if (isPlain && model >= 0) {
        this.#addLike(model, row);
        continue;
      }
      const name = image.nameAt(row);
      const maySleep = !folder.children?.has(name) && !this.#known.has(image.inodeAt(row));
      const node = this.#nodeFor(folder, name, row);
      node.since = image.sinceAt(row);
      this.#bind(node, row);
      if (node.file.type === 'directory')
        folders.push({ node, row, depth: depth + 1, maySleep, hasChildrenAdopted: false });
      else if (maySleep && this.#sleepers.putToSleep(node, row) && isPlain) model = row;
    }
    // What still sleeps here is from an earlier image, and this one lacks it.
    folder.wakeChildren();
    folder.asleep = null;
    if (this.#isComplete) this.#dropUnlisted(folder, folderRow, new Set(folders.map(({ node }) => node)));
    return folders;
  }

  /** Whether nothing is known of the file, its name or its folder's past that could bear on it. */
  #isPlainNewFile(folder: FileNode, row: number): boolean {
    const ns = this.#ns;
    const image = this.#image;
    if (ns.sleepers.size > 0 || folder.lastMove || ns.tree.isCertain(folder)) return false;
    if (image.traitsAt(row)?.type !== 'file' || image.ownRow(row) !== row) return false;
    return !this.#known.has(image.inodeAt(row)) && !(folder.children?.size && folder.children.has(image.nameAt(row)));
  }

  #addLike(model: number, row: number): void {
    this.#isBound.set(row, 1);
    this.#sleepers.addLike(model, row, ++this.#ids.file, ++this.#ids.hold);
    this.#facts.fileRecord(this.#ids.file, this.#image.placeAt(row));
  }

  #dropUnlisted(folder: FileNode, row: number, listed: Set<Node>): void {
    const ns = this.#ns;
    for (const [name, node] of folder.children ?? []) {
      if (!hasFile(node)) ns.tree.dropGhost(node);
      else if (!listed.has(node) && this.#image.childNamed(row, name) < 0) ns.lose(node);
    }
    ns.tree.setCertain(folder, true);
    folder.lastMove = null;
  }

  #nodeFor(folder: FileNode, name: string, row: number): FileNode {
    const ns = this.#ns;
    const inode = this.#image.inodeAt(row);
    const occupant = folder.childNamed(name);
    if (hasFile(occupant) && occupant.file.inode === inode) return occupant;

    const known = this.#takeFromElsewhere(inode);
    const wasLost = known !== null && ns.lost.has(known);
    if (hasFile(occupant)) {
      if (occupant.file.inode === null && this.#isSame(occupant, row)) {
        if (wasLost) ns.files.merge(occupant.file, known);
        if (wasLost) ns.stopSeeking(known);
        return occupant;
      }
      ns.lose(occupant);
      ns.markAbsent(ns.tree.child(folder, name));
    }
    const slot = ns.tree.child(folder, name);
    return wasLost ? ns.revive(slot, known) : ns.prove(slot, this.#image.typeAt(row));
  }

  /** The file with this inode, if one is known. It is lost from any path that it had. */
  #takeFromElsewhere(inode: number): TrackedFile | null {
    const elsewhere = this.#ns.nodeOf(inode);
    if (elsewhere) this.#ns.lose(elsewhere);
    return this.#known.get(inode) ?? this.#ns.lostFile(inode);
  }

  /** Whether the file that the logs left at a path is the one that the image has there. */
  #isSame(node: FileNode, row: number): boolean {
    const image = this.#image;
    if (node.file.type !== null && node.file.type !== image.typeAt(row)) return false;
    if (this.#followedUntilMs === Infinity) return true;
    // Any change of names in a folder sets its time.
    const isOld = (each: number) => (image.mtimeAt(each) ?? Infinity) <= this.#followedUntilMs;
    if (isOld(image.parentAt(row))) return true;
    const toCheck = [{ node: node as Node, row }];
    for (const next of toCheck) {
      if (isOld(next.row)) return true;
      next.node.wakeChildren();
      for (const [name, child] of next.node.children ?? []) {
        const childRow = image.childNamed(next.row, name);
        if (childRow >= 0 && child.file) toCheck.push({ node: child, row: childRow });
      }
    }
    return false;
  }

  #bind(node: FileNode, row: number): void {
    this.#isBound.set(this.#image.ownRow(row), 1);
    if (this.#image.header.exact) this.#ns.setInode(node, this.#image.inodeAt(row));
    this.#describe(node.file, row);
  }

  #describe(file: TrackedFile, row: number): void {
    const { files, when, run } = this.#ns;
    const image = this.#image;
    const traits = image.traitsAt(row);
    file.type ??= image.typeAt(row);
    file.run = run;
    file.bornBefore = 0;
    if (!traits) return;
    const { replication } = traits;
    files.change(file, when, { access: files.accessLike(traits), size: image.sizeAt(row), replication });
    const place = image.placeAt(row);
    this.#facts.fileRecord(file.fileId, place);
    if (!image.hasBlocksAt(row)) return;
    file.blocks = image.blocksAt(row);
    file.blocksPlace = place;
  }

  #adoptSnapshots(): void {
    const ns = this.#ns;
    const { snapshots } = ns;
    const image = this.#image;
    const namesThatLeft = snapshots.reset();
    const isLive = (inode: number) => image.rowOf(inode) >= 0 && this.#isBound.get(image.rowOf(inode)) === 1;
    // The map grows as it is walked. A file that left several folders is put under the highest.
    const nodes = new Map(
      this.#foldersWithPast.sort((a, b) => a.depth - b.depth).map(({ node, row }) => [image.inodeAt(row), node]),
    );
    const nodeOf = (inode: number) => nodes.get(inode) ?? (isLive(inode) ? ns.nodeOf(inode) : undefined);
    for (const [inode, folder] of nodes) {
      // A deleted folder's children are kept as past names, like any that left.
      const { children } = folder;
      if (!isLive(inode)) folder.children = folder.asleep = null;
      for (const link of [...(image.past.get(inode) ?? []), ...(isLive(inode) ? [] : this.#linksIn(inode))]) {
        const seen =
          link.until === Infinity
            ? [children?.get(link.name)]
            : namesThatLeft
                .get(folder)
                ?.get(link.name)
                ?.map(({ node }) => node);
        let node = nodeOf(link.child);
        if (!node) nodes.set(link.child, (node = this.#heldOnly(folder, link, seen ?? [])));
        snapshots.remember(folder, link.name, { node, since: link.since, until: link.until });
        if (link.until !== Infinity) snapshots.nextId = Math.max(snapshots.nextId, link.until);
      }
    }
    snapshots.nextId = Math.max(snapshots.nextId, this.#latestSince);
    for (const { root, name, id } of image.snapshots) {
      const node = nodeOf(root);
      if (node) snapshots.take(node, name, id);
    }
  }

  #linksIn(parent: number): ImageLink[] {
    const image = this.#image;
    const folder = image.rowOf(parent);
    return (folder < 0 ? [] : image.childrenOf(folder)).map((row) => ({
      kind: 'link',
      parent,
      child: image.inodeAt(row),
      name: image.nameAt(row),
      since: image.sinceAt(row),
      until: Infinity,
    }));
  }

  /** A file that only snapshots hold. `seen` are the files that the logs saw leave that name. */
  #heldOnly(folder: FileNode, { name, child: inode }: ImageLink, seen: (Node | undefined)[]): FileNode {
    const ns = this.#ns;
    const known = this.#takeFromElsewhere(inode);
    const fits = seen
      .filter(hasFile)
      .filter(({ file }) => (known ? file === known : file.inode === null && ns.retained.has(file)));
    const [only] = fits.length === 1 ? fits : [];
    const node =
      only ?? Object.assign(new Node(name, folder, ns.tree.generation), { file: known ?? ns.files.make(null) });
    const { file } = node;
    if (file.lastHoldId === 0) {
      const hold = { ...ns.tree.newHold(node.path, file.fileId), sureToMs: 0 };
      file.lastHoldId = hold.id;
      this.#facts.hold(hold);
    }
    file.inode = inode;
    ns.stopSeeking(file);
    ns.retained.add(file);
    this.#describe(file, this.#image.rowOf(inode));
    return node;
  }

  /** A lost file that a whole image lacks is deleted. */
  #finishLost(): void {
    const ns = this.#ns;
    for (const file of ns.lost) {
      if (file.inode === null) continue;
      ns.stopSeeking(file);
      ns.files.finish(file, 'deleted');
    }
    for (const each of ns.sleepers) each.finishLost('deleted');
  }
}
