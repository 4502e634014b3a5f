/** State as a flat run of JSON values, in pages. The same state always gives the same pages. */
import { entryOf, type Queue } from '../collections.ts';

export type Cell = string | number | boolean | null;

const CELLS_PER_PAGE = 1 << 16;

/** Why a replay cannot go on from a checkpoint, as a clause. */
export class CannotContinue extends Error {}

export interface Codec<Value> {
  put: (tape: Saving, value: Value) => void;
  get: (tape: Restoring) => Value;
}

/** What holds state names it once, in `carry`, which both saves and restores it. */
export interface Carried {
  carry(tape: Tape): void;
}

export abstract class Tape {
  /** Saving gives back what it was given. Restoring gives what was saved in its place. */
  abstract value<Value>(codec: Codec<Value>, value: Value): Value;

  /** Restoring gives each item to `add`. */
  abstract each<Item>(codec: Codec<Item>, items: Iterable<Item>, add: (item: Item) => unknown): void;

  list<Item>(codec: Codec<Item>, list: Item[]): void {
    this.each(codec, list, (item) => list.push(item));
  }

  queue<Item>(codec: Codec<Item>, queue: Queue<Item>): void {
    this.each(codec, queue.oldestFirst(), (item) => queue.push(item));
  }

  set<Item>(codec: Codec<Item>, set: Set<Item>): void {
    this.each(codec, set, (item) => set.add(item));
  }

  map<Key, Value>(keys: Codec<Key>, values: Codec<Value>, map: Map<Key, Value>): void {
    this.each(pair(keys, values), map, ([key, value]) => map.set(key, value));
  }

  readonly #memories = new Map<object, unknown>();

  /** What a codec remembers on this tape. */
  memoryOf<Memory>(codec: object, make: () => Memory): Memory {
    return entryOf(this.#memories, codec, make) as Memory;
  }
}

export class Saving extends Tape {
  readonly #onPage: (page: string) => void;
  #cells: Cell[] = [];

  constructor(onPage: (page: string) => void) {
    super();
    this.#onPage = onPage;
  }

  put(cell: Cell): void {
    if (this.#cells.push(cell) === CELLS_PER_PAGE) this.endPage();
  }

  endPage(): void {
    if (this.#cells.length > 0) this.#onPage(JSON.stringify(this.#cells));
    this.#cells = [];
  }

  value<Value>(codec: Codec<Value>, value: Value): Value {
    codec.put(this, value);
    return value;
  }

  each<Item>(codec: Codec<Item>, items: Iterable<Item>): void {
    this.value(listOf(codec), [...items]);
  }
}

export class Restoring extends Tape {
  readonly #pages: Iterator<string>;
  #cells: Cell[] = [];
  #at = 0;

  constructor(pages: Iterator<string>) {
    super();
    this.#pages = pages;
  }

  get(): Cell {
    if (this.#at === this.#cells.length) {
      const page = this.#pages.next();
      if (page.done) throw new CannotContinue('its checkpoint is cut short');
      [this.#cells, this.#at] = [JSON.parse(page.value) as Cell[], 0];
    }
    return this.#cells[this.#at++] ?? null;
  }

  value<Value>(codec: Codec<Value>): Value {
    return codec.get(this);
  }

  each<Item>(codec: Codec<Item>, _items: Iterable<Item>, add: (item: Item) => unknown): void {
    for (const item of this.value(listOf(codec))) add(item);
  }
}

export function listOf<Item>(codec: Codec<Item>): Codec<Item[]> {
  return {
    put(tape, items) {
      tape.put(items.length);
      for (const item of items) codec.put(tape, item);
    },
    get: (tape) => Array.from({ length: Number(tape.get()) }, () => codec.get(tape)),
  };
}

export function pair<First, Second>(first: Codec<First>, second: Codec<Second>): Codec<[First, Second]> {
  return {
    put(tape, [a, b]) {
      first.put(tape, a);
      second.put(tape, b);
    },
    get: (tape) => [first.get(tape), second.get(tape)],
  };
}
