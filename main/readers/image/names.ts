import { Column, SteadyColumn } from './column.ts';
import { hashOf, RowIndex } from './row-index.ts';

const PAGE_BYTES = 1 << 16;

/** Names as UTF-8, end to end. A place is a page's number times `PAGE_BYTES`, plus an offset there. */
class Texts {
  readonly #pages: Buffer[] = [];
  #page = Buffer.alloc(0);
  #used = 0;

  add(text: string, bytes: number): number {
    if (this.#used + bytes >= Math.min(this.#page.length, PAGE_BYTES)) {
      this.#pages.push((this.#page = Buffer.alloc(Math.max(bytes, PAGE_BYTES))));
      this.#used = 0;
    }
    const place = (this.#pages.length - 1) * PAGE_BYTES + this.#used;
    this.#used += this.#page.write(text, this.#used, bytes);
    return place;
  }

  at(place: number, bytes: number): string {
    const start = place % PAGE_BYTES;
    return this.#pages[(place - start) / PAGE_BYTES]?.toString('utf8', start, start + bytes) ?? '';
  }
}

/** Rows of a number and a name, packed outside the JavaScript heap: some 12 to 20 bytes a row beside the name. */
export class NameTable {
  /** Whether rows are told apart by their names too, or by their keys alone. */
  readonly #byName: boolean;
  readonly #keys = new SteadyColumn();
  readonly #places = new SteadyColumn();
  readonly #lengths = new Column();
  readonly #index = new RowIndex((row) => hashOf(this.keyAt(row), this.#byName ? this.nameAt(row) : ''));
  #texts = new Texts();
  #lender: NameTable | null = null;
  #size = 0;
  /** A reader and its caller ask for the same name in turn. */
  #lastRow = -1;
  #lastName = '';

  constructor(identity: 'key' | 'key and name') {
    this.#byName = identity === 'key and name';
  }

  get size(): number {
    return this.#size;
  }

  keyAt(row: number): number {
    return this.#keys.get(row);
  }

  nameAt(row: number): string {
    if (row !== this.#lastRow) this.#lastName = this.#texts.at(this.#places.get(row), this.#lengths.get(row));
    this.#lastRow = row;
    return this.#lastName;
  }

  /** The row, or -1. */
  find(key: number, name = ''): number {
    const hasKey = (row: number) => this.keyAt(row) === key && (!this.#byName || this.nameAt(row) === name);
    return this.#index.find(hashOf(key, this.#byName ? name : ''), hasKey);
  }

  reserve(rows: number): void {
    this.#index.reserve(rows);
  }

  /** Appends a row that `find` does not know. */
  add(key: number, name: string): number {
    const row = this.addUnlisted(key, name);
    this.#index.add(hashOf(key, this.#byName ? name : ''), row);
    return row;
  }

  /** Appends a row that `find` will not give. */
  addUnlisted(key: number, name: string): number {
    this.#keys.set(this.#size, key);
    this.setName(this.#size, name);
    return this.#size++;
  }

  /** Not for a table that finds rows by their names. */
  setName(row: number, name: string): void {
    const bytes = Buffer.byteLength(name);
    const lender = this.#lender;
    const lent = lender?.find(this.keyAt(row), name) ?? -1;
    const isLent = lender !== null && lent >= 0 && lender.nameAt(lent) === name;
    this.#places.set(row, isLent ? lender.#places.get(lent) : this.#texts.add(name, bytes));
    this.#lengths.set(row, bytes);
    this.#lastRow = -1;
  }

  /** Until this is called with null, a name that the lender has under the same key is not stored again. */
  borrowFrom(lender: NameTable | null): void {
    this.#lender = lender;
    if (!lender) return;
    const names = Array.from({ length: this.#size }, (_, row) => this.nameAt(row));
    this.#texts = lender.#texts;
    for (const [row, name] of names.entries()) this.setName(row, name);
  }
}
