/** Records of one shape in little memory: the first of them, and then only the fields in which they differ. */
export class PackedRows<Row extends object> {
  readonly #model: Row | undefined;
  /** The places of the rows that are null. */
  readonly #absent: Set<number> | null;
  readonly #length: number;
  /** V8 keeps an array of nothing but numbers unboxed, so null is NaN there. */
  readonly #numbers: [keyof Row, number[]][] = [];
  readonly #others: [keyof Row, Row[keyof Row][]][] = [];

  /** The fields in `leftOut` come back as the first row has them. */
  constructor(all: (Row | null)[], leftOut: (keyof Row)[] = []) {
    const rows = all.filter((row) => row !== null);
    const [model] = rows;
    this.#model = model;
    this.#length = all.length;
    this.#absent = rows.length < all.length && model ? new Set(all.keys().filter((at) => all[at] === null)) : null;
    for (const key in model) {
      if (leftOut.includes(key) || rows.every((row) => row[key] === model[key])) continue;
      const values = rows.map((row) => row[key]);
      if (values.every((value) => typeof value === 'number' || value === null))
        this.#numbers.push([key, Array.from(Float64Array.from(values, (value) => (value as number | null) ?? NaN))]);
      else this.#others.push([key, values]);
    }
  }

  /** Fresh copies, each made from a blank. */
  rows(blank: () => Row): (Row | null)[] {
    let next = 0;
    return Array.from({ length: this.#length }, (_, at) => {
      if (!this.#model || this.#absent?.has(at)) return null;
      const row = Object.assign(blank(), this.#model);
      for (const [key, values] of this.#numbers) {
        const value = values[next];
        row[key] = (Number.isNaN(value) ? null : value) as Row[keyof Row];
      }
      for (const [key, values] of this.#others) row[key] = values[next] as Row[keyof Row];
      next++;
      return row;
    });
  }
}
