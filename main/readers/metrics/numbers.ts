/** Numbers as spreadsheets and dashboards format them. */

export type DecimalMark = '.' | ',';

const PLAIN = /^[+-]?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;
const FORMATTED = /^([+\-−]?)([.,]?\d[\d.,'’\s]{0,400}?)(e[+-]?\d+)?\s?([%°a-zµ][a-z/]{0,5})?$/i;
const NO_VALUE = /^(?:|-+|—|null|none|nil|undefined|no data|[+-]?nan|[+-]?inf(?:inity)?|#?n\/?a|\\n)$/i;
const BOOLEANS = new Map([
  ['true', 1],
  ['false', 0],
]);
const SPELLED = {
  '.': /^(?:\d*|[1-9]\d{0,2}(?:[,'’\s]\d{2,3})*[,'’\s]\d{3})(?:\.\d*)?$/,
  ',': /^(?:\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d*)?$/,
};

/** A dashboard changes the unit from one row to the next, so sizes are given in bytes or bits, and times in ms. */
const UNITS = new Map<string, number>([
  ...['%', '°C', '°F', 'B', 'b', 'ms'].map((unit) => [unit, 1] as const),
  ...['K', 'M', 'G', 'T', 'P'].flatMap((prefix, index) =>
    ['B', 'b'].flatMap((unit) => [
      [`${prefix}i${unit}`, 1024 ** (index + 1)] as const,
      [prefix + unit, 1000 ** (index + 1)] as const,
    ]),
  ),
  ...Object.entries({ kB: 1e3, kb: 1e3, K: 1e3, Mil: 1e6, Bil: 1e9, ns: 1e-6, µs: 1e-3, s: 1e3, min: 6e4 }),
]);

export function isBlank(cell: string): boolean {
  return NO_VALUE.test(cell);
}

/** Null if the cell is no number. The mark settles only what could be read both ways, such as `1,234`. */
export function cellNumber(cell: string, mark: DecimalMark): number | null {
  const value =
    mark === '.' && PLAIN.test(cell)
      ? Number(cell)
      : (numberWith(cell, mark) ?? numberWith(cell, mark === '.' ? ',' : '.') ?? BOOLEANS.get(cell.toLowerCase()));
  return value !== undefined && Number.isFinite(value) ? value : null;
}

/** The one mark with which a cell is a number, `either` if the mark matters and is open, or else null. */
export function markShown(cell: string): DecimalMark | 'either' | null {
  if (!/[.,]/.test(cell)) return null;
  const [withPoint, withComma] = [numberWith(cell, '.'), numberWith(cell, ',')];
  if (withPoint === undefined) return withComma === undefined ? null : ',';
  return withComma === undefined ? '.' : 'either';
}

function numberWith(cell: string, mark: DecimalMark): number | undefined {
  const [, sign, digits = '', exponent = '', unit] = FORMATTED.exec(cell) ?? [];
  const scale = unit === undefined ? 1 : UNITS.get(unit.replace(/\/s$/, ''));
  if (sign === undefined || scale === undefined || !SPELLED[mark].test(digits)) return undefined;
  const bare = digits.split(mark).map((part) => part.replace(/\D/g, ''));
  return Number(`${sign === '' || sign === '+' ? '' : '-'}${bare.join('.')}${exponent}`) * scale;
}
