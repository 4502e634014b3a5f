/** The tables that a Hive or Impala statement names. It is no parser: it knows only where in SQL a table's name stands. */

export interface NamedTables {
  /** In lower case, as `table` or `database.table`. */
  written: string[];
  read: string[];
}

const NAME = String.raw`(?:[\p{L}\p{N}_]+|\x60[^\x60]*\x60)`;
/** A comment, a string, a dotted name, or one sign. */
const TOKEN = new RegExp(
  String.raw`--.*|/\*[^]*?(?:\*/|$)|'(?:[^'\\]+|\\[^]?)*'?|"(?:[^"\\]+|\\[^]?)*"?|${NAME}(?:\.${NAME})*|\S`,
  'gu',
);
const IS_NAME = /^[\p{L}\p{N}_`]/u;

const words = (text: string) => new Set(text.split(' '));
/** They may stand between a verb and the table that it writes. */
const BEFORE_TARGET = words(
  'into overwrite table view external temporary transactional managed materialized or replace if not exists',
);
const NOT_A_TABLE = words('directory local database schema function role index macro select values lateral');
const ENDS_FROM = words(
  'where group having order sort cluster distribute limit window union intersect except minus insert select lateral when',
);

/** The statement, or what one pair of brackets holds. */
interface Level {
  /** In `extract(day FROM x)`, it is not. */
  isQuery: boolean;
  isInFrom: boolean;
}

export function tablesNamedIn(statement: string): NamedTables {
  const tokens = (statement.toLowerCase().match(TOKEN) ?? []).filter((token) => !/^(?:--|\/\*)/.test(token));
  const [written, read, defined] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const outer: Level[] = [];
  let level: Level = { isQuery: true, isInFrom: false };
  const add = (names: Set<string>, token = '') => {
    if (IS_NAME.test(token) && !NOT_A_TABLE.has(token)) names.add(token.replaceAll('`', ''));
  };

  for (const [index, token] of tokens.entries()) {
    const [before, next] = [tokens[index - 1], tokens[index + 1]];
    if (token === '(') {
      outer.push(level);
      level = { isQuery: next === 'from', isInFrom: false };
    } else if (token === ')') level = outer.pop() ?? level;
    else if (token === 'as' && next === '(') add(defined, before);
    else if (opensSource(token, before, level)) {
      level.isInFrom = true;
      // A function, such as unnest, is no table.
      if (tokens[index + 2] !== '(') add(read, next);
    } else if (ENDS_FROM.has(token)) level = { isQuery: level.isQuery || token === 'select', isInFrom: false };
    if (outer.length === 0 && opensTarget(token, index, next)) add(written, targetAfter(tokens, index));
  }
  // What WITH defines is read like a table.
  return { written: [...written], read: [...read.difference(defined.difference(written))] };
}

function opensSource(token: string, before: string | undefined, { isQuery, isInFrom }: Level): boolean {
  if (token === 'from') return isQuery && before !== 'distinct';
  return token === 'join' || (isInFrom && token === ',') || (token === 'using' && isQuery && !isInFrom);
}

function opensTarget(token: string, index: number, next: string | undefined): boolean {
  if (token === 'insert' || token === 'upsert' || token === 'merge') return next === 'into' || next === 'overwrite';
  return index === 0 && (token === 'create' || token === 'update' || (token === 'alter' && next === 'view'));
}

function targetAfter(tokens: string[], verb: number): string | undefined {
  let index = verb + 1;
  while (BEFORE_TARGET.has(tokens[index] ?? '')) index++;
  return tokens[index];
}
