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

const RUN_BITS = 7;
// A step of 0 is the value 0, and of 1, a value that no step gives exactly.
const INEXACT = 1;
const FIRST_STEP = 2;

/** The same in about half the space, for values that are close to their neighbours', as ids and offsets are. */
export class SteadyColumn {
  /** The first value that was put in each run of rows. */
  readonly #bases = new Column();
  /** Even steps are up from the base, and odd ones down. */
  readonly #steps = new Column();
  readonly #inexact = new Map<number, number>();

  get(row: number): number {
    const step = this.#steps.get(row);
    if (step < FIRST_STEP) return step === INEXACT ? (this.#inexact.get(row) ?? 0) : 0;
    return this.#bases.get(row >>> RUN_BITS) + (step & 1 ? FIRST_STEP - step - 1 : step - FIRST_STEP) / 2;
  }

  set(row: number, value: number): void {
    if (value === 0) return this.#steps.set(row, 0);
    if (!Number.isInteger(value) || Math.abs(value) > 2 ** 50) {
      this.#inexact.set(row, value);
      return this.#steps.set(row, INEXACT);
    }
    if (this.#bases.get(row >>> RUN_BITS) === 0) this.#bases.set(row >>> RUN_BITS, value);
    const rise = value - this.#bases.get(row >>> RUN_BITS);
    this.#steps.set(row, FIRST_STEP + (rise < 0 ? -2 * rise - 1 : 2 * rise));
  }
}
