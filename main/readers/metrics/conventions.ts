/** Settles what one cell leaves open from the rest of the file, and never by a guess. */
import { Refusal } from '../reader.ts';
import { stampIn } from './header.ts';
import { markShown, type DecimalMark } from './numbers.ts';
import type { TableRow } from './table.ts';
import { orderShown, type DateOrder } from './times.ts';

export interface Conventions {
  order: DateOrder | null;
  mark: DecimalMark;
}

/** The first cell that showed each thing. */
type Seen<Shown> = Map<Shown | 'either' | null, string>;

export function conventionsOf(rows: Iterable<TableRow>): Conventions {
  const orders: Seen<DateOrder> = new Map();
  const marks: Seen<DecimalMark> = new Map();
  let hasOpenComma = false;
  for (const { line, cells, header } of rows) {
    const see = <Shown>(seen: Seen<Shown>, shown: Shown | 'either' | null, cell: string) =>
      seen.has(shown) || seen.set(shown, `${cell} on line ${line.line}`);
    const stamp = stampIn(cells, header.time);
    if (!/^\d{4}/.test(stamp)) see(orders, orderShown(stamp), stamp);
    for (const { column } of header.values) {
      const cell = cells[column] ?? '';
      if (marks.has('.') && !cell.includes(',')) continue;
      const shown = markShown(cell);
      // With nothing to say otherwise, `1.234` is a plain number.
      if (shown === 'either' && !cell.includes(',')) continue;
      hasOpenComma ||= shown === 'either';
      see(marks, shown, cell);
    }
  }
  if (hasOpenComma && marks.has('.') === marks.has(',')) {
    throw new Refusal(
      `The comma in ${marks.get('either')} may mark decimals or thousands, and the other numbers do not settle it. ` +
        'Save the numbers with a decimal point and no thousands separator.',
    );
  }
  return { order: orderFrom(orders), mark: marks.has(',') && !marks.has('.') ? ',' : '.' };
}

function orderFrom(seen: Seen<DateOrder>): DateOrder | null {
  const [dayFirst, monthFirst] = [seen.get('day first'), seen.get('month first')];
  const remedy = 'Save the dates with the year first, as in 2024-02-01 14:30:00.';
  if (dayFirst && monthFirst)
    throw new Refusal(`The date ${dayFirst} has its day first, but ${monthFirst} has its month first. ${remedy}`);
  if (!dayFirst && !monthFirst && seen.has('either')) {
    throw new Refusal(
      `The date ${seen.get('either')} is ambiguous: no date in the file shows whether the day or the month comes first. ${remedy}`,
    );
  }
  return dayFirst ? 'day first' : monthFirst ? 'month first' : null;
}
