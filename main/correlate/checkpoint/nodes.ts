/** How the namespace's paths and files are carried. They are most of a checkpoint, so what follows from the tree is left out. */
import type { Hold } from '../facts.ts';
import { ACCESS, TrackedFile } from '../namespace/files.ts';
import type { Move } from '../namespace/moves.ts';
import { PACKING, type Packer } from '../namespace/packing.ts';
import { Node, type Moment } from '../namespace/tree.ts';
import { childPath } from '../paths.ts';
import { always, cell, converted, nullable, record, shared } from './codecs.ts';
import { listOf, type Codec, type Tape } from './tape.ts';

export const MOMENT = record<Moment>({ ms: cell(), earliestMs: cell(), latestMs: cell() });

/** Blocks come only from edits and images, which leave no checkpoint. */
const LIVE_FILE = record<TrackedFile>(
  {
    fileId: cell(),
    inode: cell(),
    type: cell(),
    createdMs: cell(),
    deletedMs: cell(),
    access: nullable(ACCESS),
    size: cell(),
    replication: cell(),
    attributesFromMs: cell(),
    lastHoldId: cell(),
    knownSinceMs: cell(),
    discoveredMs: cell(),
    run: cell(),
    bornBefore: cell(),
    blocks: always(null),
    blocksPlace: always(null),
    writeEventId: cell(),
  },
  () => new TrackedFile(0, null),
);

/** A file that has left the tree may be held both by its old node and by the namespace. */
export const GONE_FILE = shared(LIVE_FILE);

/** An open hold has its node's path. */
const HOLD = record<Hold>({
  id: cell(),
  fileId: cell(),
  path: always(''),
  fromMs: cell(),
  toMs: cell(),
  sureFromMs: cell(),
  sureToMs: cell(),
  alias: cell(),
  inheritedEventId: cell(),
  nextHoldId: cell(),
});

const MOVE = shared(
  record<Move>({ from: cell(), to: cell(), eventId: cell(), when: MOMENT, generation: cell(), earlier: always(null) }),
);

/** A chain of any length, as a list that ends at its first move or at one that is saved already. */
const MOVES = converted<Move | null, Move[]>(
  listOf(MOVE),
  (last, tape) => {
    const moves: Move[] = [];
    for (let move = last; move; move = MOVE.isSaved(tape, move) ? null : move.earlier) moves.push(move);
    return moves;
  },
  (moves) =>
    moves.reduceRight<Move | null>((earlier, move) => (earlier ? Object.assign(move, { earlier }) : move), null),
);

/** A node alone. Its place in the tree is carried with the tree. */
function nodeWith(file: Codec<TrackedFile>): Codec<Node> {
  return record<Node>(
    {
      name: cell(),
      path: always(''),
      parent: always(null),
      children: always(null),
      asleep: always(null),
      file: nullable(file),
      hold: nullable(HOLD),
      certain: cell(),
      generation: cell(),
      indexed: always(false),
      token: always(null),
      since: cell(),
      lastMove: MOVES,
      provenBy: cell(),
      doubtedRename: nullable(record({ oldName: cell(), eventId: cell() })),
    },
    () => new Node('', null, 0),
  );
}

const [LIVE_NODE, GONE_NODE] = [nodeWith(LIVE_FILE), nodeWith(GONE_FILE)];

const packers = (): { ofRoot: Packer | null } => ({ ofRoot: null });

/** The root, or a node that was taken out of its folder, with all below it. */
const TOP = shared<Node>({
  put(tape, top) {
    tape.put(top.path);
    const codec = top.path === '/' ? LIVE_NODE : GONE_NODE;
    for (const node of top.view()) {
      codec.put(tape, node);
      tape.put(node.childCount());
    }
  },
  get(tape) {
    const path = String(tape.get());
    const codec = path === '/' ? LIVE_NODE : GONE_NODE;
    const folders: [Node, number][] = [];
    const next = (parent: Node | null) => {
      const [node, children] = [codec.get(tape), tape.get()];
      node.parent = parent;
      node.path = parent ? childPath(parent.path, node.name) : path;
      if (node.hold) node.hold.path = node.path;
      if (children !== null) folders.push([node, Number(children)]);
      return node;
    };
    const top = next(null);
    const packer = path === '/' ? tape.memoryOf(packers, packers).ofRoot : null;
    let restored = 0;
    for (const [folder, count] of folders) {
      const before = folders.length;
      const children = Array.from({ length: count }, () => next(folder));
      const mayPack = (restored += count) > PACKING.fewNodes && folders.length === before;
      if (mayPack && packer?.pack(folder, children, new Set())) continue;
      folder.children = new Map(children.map((child) => [child.name, child]));
    }
    return top;
  },
});

/** Call before any other node is carried. A large tree is packed as it comes back. */
export function carryRoot(tape: Tape, root: Node, packer: Packer): Node {
  tape.memoryOf(packers, packers).ofRoot = packer;
  return tape.value(TOP, root);
}

const NAMES = listOf(cell<string>());

/** Any node, as the way down to it from its top. Nothing looks above a node that has left its folder. */
export const NODE: Codec<Node> = {
  put(tape, node) {
    const names: string[] = [];
    for (; node.parent?.children?.get(node.name) === node; node = node.parent) names.push(node.name);
    TOP.put(tape, node);
    NAMES.put(tape, names.reverse());
  },
  get(tape) {
    const top = TOP.get(tape);
    return NAMES.get(tape).reduce((node, name) => node.children?.get(name) as Node, top);
  },
};
