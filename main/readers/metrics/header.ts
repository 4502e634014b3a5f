/** What the columns of a table of metrics mean, from their names and the rows below them. */
import { cellNumber, isBlank } from './numbers.ts';
import type { Sample, Tag } from './row.ts';
import { cellTime } from './times.ts';

const TIME =
  /^(?:(?:event|sample|collect(?:ion|ed)?|local|utc|unix) ?)?(?:time ?stamps?|date ?time|time|date|day|ts|epoch|clock|zeit|datum|时间|日期)(?: (?:utc|gmt|local|s|ms|us|ns|iso|at))?$/;
const DATE = /^(?:date|day|datum|日期)$/;
const HOST = /^(?:host ?name|host|node ?name|node|server|machine|instance|主机)$/;
const MEASUREMENT = /^measurement$/;
const FIELD = /^(?:field|metric|series|variable|counter|item|key)(?: name)?$/;
const VALUE = /^(?:values?|val|reading|wert|值)$/;
/** Flux's own columns, the row numbers that a data frame saves, and remarks. */
const BOOKKEEPING = /^(?:|result|table|start|stop|index|unnamed \d+|notes?|comments?|remarks?)$/;
const USUAL_TAG = /^(?:cpu|device|disk|interface|name|path|fstype|mode|url|sensor|chip|feature)$/;
/** `cpu.usage_idle {host: a}` or `load1{instance="a"}` */
const LABELLED = /^([^{]*)\{(.*)\}$/;

type Series = Omit<Sample, 'value'>;

export interface Header {
  width: number;
  /** One column, or a date's and a time of day's. */
  time: number[];
  isUtc: boolean;
  measurement: number | undefined;
  /** In a long table, the column that names each row's metric. */
  field: number | undefined;
  /** InfluxDB 1 puts all of a row's tags in one cell. */
  tagList: number | undefined;
  tags: { column: number; name: string }[];
  values: (Series & { column: number })[];
  /** The names of the columns that have no part. */
  unused: string[];
}

/** Lower-case words, so that `_time`, `Time` and `"TIME "` are one name. */
export function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
}

export function isTimeName(name: string): boolean {
  return TIME.test(wordsOf(name));
}

export function isTime(text: string): boolean {
  return (cellTime(text, 'day first') ?? cellTime(text, 'month first')) !== null;
}

/** A quick look, before the rows are all cut into cells. */
export function mayBeHeader(names: string[], nextRows: () => string[][]): boolean {
  return names.some(isTimeName) || nextRows().some(([first = '']) => isTime(first));
}

export function stampIn(cells: string[], time: number[]): string {
  return time.map((column) => cells[column] ?? '').join(' ');
}

/** Null unless the rows have times and numbers under these names. */
export function headerOf(names: string[], rows: string[][]): Header | null {
  const words = names.map((name) => wordsOf(name.replace(/^(?:tag|field)_(?!name$)/, '')));
  const time = timeColumns(names, rows);
  if (!time) return null;
  const timed = rows.filter((cells) => isTime(stampIn(cells, time)) && cells.length <= names.length);
  const open = new Set(
    names.keys().filter((column) => !time.includes(column) && !BOOKKEEPING.test(words[column] ?? '')),
  );
  const take = (passes: (words: string, column: number) => boolean) => {
    const taken = [...open].filter((column) => passes(words[column] ?? '', column));
    for (const column of taken) open.delete(column);
    return taken;
  };
  const takeOne = (pattern: RegExp, passes: (column: number) => boolean = () => true) => {
    const found = [...open].find((column) => pattern.test(words[column] ?? '') && passes(column));
    return take((_, column) => column === found)[0];
  };
  const isNumeric = (column: number) => {
    const filled = timed.map((cells) => cells[column] ?? '').filter((cell) => !isBlank(cell));
    return 2 * filled.filter((cell) => cellNumber(cell, '.') !== null).length >= filled.length;
  };
  const isText = (column: number) => !isNumeric(column);

  take((_, column) => isTimeName(names[column] ?? ''));
  const host = takeOne(HOST);
  const measurement = takeOne(MEASUREMENT) ?? takeOne(/^name$/, (column) => column === 0 && isText(column));
  const tagList = takeOne(/^tags$/);
  const hasValue = words.some((each) => VALUE.test(each));
  const field = hasValue ? (takeOne(FIELD, isText) ?? takeOne(/^name$/, isText)) : undefined;
  const named = take(
    (each, column) => (names[column] ?? '').startsWith('tag_') || (USUAL_TAG.test(each) && isText(column)),
  );
  const values = take((each, column) => (field === undefined ? isNumeric(column) : VALUE.test(each)));
  if (values.length === 0) return null;

  // Any other column is a tag only if it tells rows of one moment apart, or stays with a series. A status would split one.
  const keys = [host, measurement, tagList, field, ...named].filter((column) => column !== undefined);
  const distinct = (...columns: number[]) => new Set(timed.map((cells) => stampIn(cells, [...keys, ...columns]))).size;
  const [series, moments] = [distinct(), distinct(...time)];
  const others = take(
    (_, column) =>
      distinct(column) === series || (4 * moments <= 3 * timed.length && distinct(...time, column) > moments),
  );
  const nameOf = (column: number) => (names[column] ?? '').replace(/^(?:tag|field)_/, '');
  return {
    width: names.length,
    time,
    isUtc: time.some((column) => /^\D*\b(?:utc|gmt)\b\D*$/.test(words[column] ?? '')),
    measurement,
    field,
    tagList,
    tags: [
      ...(host === undefined ? [] : [{ column: host, name: 'host' }]),
      ...[...named, ...others].map((column) => ({ column, name: nameOf(column).toLowerCase() })),
    ],
    values: values.map((column) => ({ column, ...seriesIn(nameOf(column)) })),
    unused: [...open].map(nameOf),
  };
}

/** Null unless the names are those of a time and one more. */
export function pairHeader(names: string[]): Header | null {
  const [time = '', value = ''] = names;
  if (names.length !== 2 || !isTimeName(time)) return null;
  const none = { measurement: undefined, field: undefined, tagList: undefined, tags: [], unused: [] };
  return { width: 2, time: [0], isUtc: false, values: [{ column: 1, ...seriesIn(value) }], ...none };
}

/** Columns named as times come first, and a date alone last among them. A first column of dates needs no such name. */
function timeColumns(names: string[], rows: string[][]): number[] | undefined {
  const named = names.flatMap((name, column) => (isTimeName(name) ? column : [])).slice(0, 4);
  const isDate = (column: number) => Number(DATE.test(wordsOf(names[column] ?? '')));
  named.sort((a, b) => isDate(a) - isDate(b));
  const pairs = named.flatMap((date) => named.filter((clock) => clock !== date).map((clock) => [date, clock]));
  const hasDates = rows.some(([first = '']) => cellNumber(first, '.') === null && isTime(first));
  return [...pairs, ...named.map((column) => [column]), ...(hasDates ? [[0, 1], [0]] : [])].find((columns) => {
    const times = rows.filter((cells) => isTime(stampIn(cells, columns)));
    return 2 * times.length >= rows.length && rows.slice(0, 3).some((cells) => times.includes(cells));
  });
}

/** The series that a column's name, or a long table's cell, stands for. Letter case and spaces make no other series. */
export function seriesIn(name: string): Series {
  const [, metric = name, labels = ''] = LABELLED.exec(name) ?? [];
  const lower = metric
    .trim()
    .toLowerCase()
    .replace(/(?<=\w) +(?=\w)/g, '_');
  const [, measurement = null, field = lower] = /^([a-z_]\w*)\.([a-z_]\w*)$/.exec(lower) ?? [];
  return { measurement, tags: tagsIn(labels), field: field || 'value' };
}

export function tagsIn(list: string): Tag[] {
  const pairs = [...list.matchAll(/(?:^|,)\s*(\w+)\s*[=:]\s*(?:"([^"]*)"|([^,]*))/g)];
  const host = pairs.find(([, name]) => name === 'host') ?? pairs.find(([, name = '']) => HOST.test(wordsOf(name)));
  return pairs.map((pair) => [pair === host ? 'host' : (pair[1] ?? ''), (pair[2] ?? pair[3] ?? '').trim()]);
}
