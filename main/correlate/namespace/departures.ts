import { cell, record, shared } from '../checkpoint/codecs.ts';
import { NODE } from '../checkpoint/nodes.ts';
import type { Tape } from '../checkpoint/tape.ts';
import { Queue } from '../collections.ts';
import { namesOf, parentOf } from '../paths.ts';
import type { TrackedFile } from './files.ts';
import type { Node } from './tree.ts';

/** Longer than any caller looks back. */
const MEMORY_MS = 5000;

interface Departure {
  node: Node;
  path: string;
  timeMs: number;
}

const DEPARTURE = shared(record<Departure>({ node: NODE, path: cell(), timeMs: cell() }));

/** The names that were deleted or moved in the last moments. A read may be logged after the change that it came before. */
export class Departures {
  readonly #inOrder = new Queue<Departure>();
  readonly #lastFrom = new Map<string, Departure>();

  /** Call before the node leaves its path. */
  add(node: Node, timeMs: number): void {
    for (let old; (old = this.#inOrder.first) && old.timeMs < timeMs - MEMORY_MS; this.#inOrder.shift()) {
      if (this.#lastFrom.get(old.path) === old) this.#lastFrom.delete(old.path);
    }
    const departure = { node, path: node.path, timeMs };
    this.#inOrder.push(departure);
    this.#lastFrom.set(node.path, departure);
  }

  /** The file that left this path, alone or with its folder, since the given time. */
  from(path: string, sinceMs: number): TrackedFile | null {
    for (let top = path; top !== '/'; top = parentOf(top)) {
      const departure = this.#lastFrom.get(top);
      if (!departure || departure.timeMs < sinceMs) continue;
      const rest = namesOf(path.slice(top.length));
      return rest.reduce<Node | undefined>((node, name) => node?.childNamed(name), departure.node)?.file ?? null;
    }
    return null;
  }

  nodes(): Iterable<Node> {
    return this.#inOrder.oldestFirst().map(({ node }) => node);
  }

  carry(tape: Tape): void {
    tape.queue(DEPARTURE, this.#inOrder);
    tape.map(cell(), DEPARTURE, this.#lastFrom);
  }
}
