const PAGE_BITS = 14;
const PAGE_ROWS = 1 << PAGE_BITS;

type Page = Uint8Array | Uint16Array | Uint32Array | Float64Array;

/**
 * A number for each of millions of rows, outside the JavaScript heap. Rows start as 0. Each page is only as wide as its
 * values need, and growing copies nothing.
 */
export class Column {
  readonly #pages: (Page | undefined)[] = [];

  get(row: number): number {
    return this.#pages[row >>> PAGE_BITS]?.[row & (PAGE_ROWS - 1)] ?? 0;
  }

  set(row: number, value: number): void {
    const page = this.#pages[row >>> PAGE_BITS];
    const at = row & (PAGE_ROWS - 1);
    if (page) page[at] = value;
    if ((page ? page[at] : 0) === value || page instanceof Float64Array) return;
    const wider = pageFor(value);
    if (page) wider.set(page);
    wider[at] = value;
    while (this.#pages.length < row >>> PAGE_BITS) this.#pages.push(undefined);
    this.#pages[row >>> PAGE_BITS] = wider;
  }
}

function pageFor(value: number): Page {
  if (value >>> 0 !== value) return new Float64Array(PAGE_ROWS);
  if (value >= 1 << 16) return new Uint32Array(PAGE_ROWS);
  return value >= 1 << 8 ? new Uint16Array(PAGE_ROWS) : new Uint8Array(PAGE_ROWS);
}
