import { cell, mapOf, record } from '../checkpoint/codecs.ts';
import { NODE } from '../checkpoint/nodes.ts';
import { listOf, type Tape } from '../checkpoint/tape.ts';
import { entryOf } from '../collections.ts';
import type { TrackedFile } from './files.ts';
import type { Node } from './tree.ts';

/** A name that has left its folder. It is in snapshot `s` when `since <= s < until`. */
export interface PastName {
  node: Node;
  since: number;
  until: number;
}

const PAST_NAME = record<PastName>({ node: NODE, since: cell(), until: cell() });

/**
 * Snapshots, kept as HDFS keeps them: nothing is copied when one is taken. Each name knows the first snapshot that
 * could hold it, and a folder remembers the names that left while one did.
 */
export class Snapshots {
  /** The id that the next snapshot will get. */
  nextId = 0;
  #expectsOlder = false;
  #taken = new Map<Node, Map<string, number>>();
  #past = new Map<Node, Map<string, PastName[]>>();

  /** An image ahead has snapshots, which may be older than all the logs. */
  expectOlder(): void {
    this.#expectsOlder = true;
    this.nextId = 1;
  }

  /** Whether a snapshot might hold something that existed from this id on. */
  mayHold(since: number): boolean {
    return since < this.nextId && (this.#taken.size > 0 || this.#expectsOlder);
  }

  take(root: Node, name: string, id = this.nextId): void {
    entryOf(this.#taken, root, () => new Map()).set(name, id);
    this.nextId = Math.max(this.nextId, id + 1);
  }

  /** Deletes a snapshot, or with a new name, renames it. */
  drop(root: Node, name: string, newName?: string): void {
    const names = this.#taken.get(root);
    const id = names?.get(name);
    names?.delete(name);
    if (id !== undefined && newName !== undefined) this.take(root, newName, id);
    if (names?.size === 0) this.#taken.delete(root);
  }

  /** Call before a file's name leaves its folder. */
  leave(node: Node): void {
    if (!node.parent || !this.mayHold(node.since)) return;
    this.remember(node.parent, node.name, { node, since: node.since, until: this.nextId });
  }

  remember(folder: Node, name: string, past: PastName): void {
    const names = entryOf(this.#past, folder, () => new Map());
    entryOf(names, name, () => []).push(past);
  }

  *pastNodes(): Generator<Node> {
    for (const names of this.#past.values())
      for (const pasts of names.values()) for (const { node } of pasts) yield node;
  }

  /** Forgets everything, for an image to say afresh, and hands back the names that had left. */
  reset(): Map<Node, Map<string, PastName[]>> {
    const past = this.#past;
    this.#past = new Map();
    this.#taken = new Map();
    this.#expectsOlder = false;
    return past;
  }

  resolve(root: Node, name: string, rest: string[]): TrackedFile | null {
    const id = this.#taken.get(root)?.get(name);
    if (id === undefined) return null;
    let node: Node | undefined = root;
    for (const childName of rest) {
      const live: Node | undefined = node.childNamed(childName);
      const past: PastName[] | undefined = this.#past.get(node)?.get(childName);
      node = live?.file && live.since <= id ? live : past?.find(({ since, until }) => since <= id && id < until)?.node;
      if (!node) return null;
    }
    return node.file;
  }

  /** Every file that is awake and that some snapshot holds. */
  heldFiles(): Set<TrackedFile> {
    const held = new Set<TrackedFile>();
    const toVisit = [...this.#taken].map(([node, names]) => ({ node, ids: [...names.values()] }));
    const reach = (ids: number[], { node, since, until }: PastName) => {
      const within = ids.filter((id) => since <= id && id < until);
      if (node.file && within.length > 0) toVisit.push({ node, ids: within.length === ids.length ? ids : within });
    };
    const visited = new Map<Node, Set<string>>();
    for (let next; (next = toVisit.pop());) {
      const { node, ids } = next;
      if (node.file) held.add(node.file);
      if (!node.children && !this.#past.has(node)) continue;
      // A damaged image could link a folder below itself.
      const seen = entryOf(visited, node, () => new Set());
      if (seen.size === seen.add(`${ids[0]} ${ids.length}`).size) continue;
      for (const child of node.children?.values() ?? [])
        reach(ids, { node: child, since: child.since, until: Infinity });
      for (const names of this.#past.get(node)?.values() ?? []) for (const past of names) reach(ids, past);
    }
    return held;
  }

  carry(tape: Tape): void {
    this.nextId = tape.value(cell(), this.nextId);
    this.#expectsOlder = tape.value(cell(), this.#expectsOlder);
    tape.map(NODE, mapOf(cell(), cell()), this.#taken);
    tape.map(NODE, mapOf(cell(), listOf(PAST_NAME)), this.#past);
  }
}
