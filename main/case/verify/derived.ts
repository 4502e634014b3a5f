/** Compares a case with one that has just been derived from its kept tables. */
import type { Database } from 'better-sqlite3';
import { CHECKPOINT_PAGES, pagesOf } from '../append/checkpoint.ts';
import { tablesIn } from '../custody/kept-rows.ts';
import { KEPT_TABLES } from '../kept.ts';

/** SQLite's statistics, which `ANALYZE` in any client adds, alter no answer. */
const OBJECTS = (schema: string) => `
  SELECT type || ' ' || name, coalesce(sql, '') FROM ${schema}.sqlite_schema
  WHERE NOT (type = 'table' AND name IN ('sqlite_stat1', 'sqlite_stat4'))`;

/** `db` is the fresh case, with the one under test attached as `given`. */
export function* differences(db: Database): Generator<string> {
  const objectsOf = (schema: string) => new Map(db.prepare<[], [string, string]>(OBJECTS(schema)).raw().all());
  const [fresh, given] = [objectsOf('main'), objectsOf('given')];
  for (const object of given.keys()) if (!fresh.has(object)) yield `The ${object} is not one of Spoor's.`;
  const kept = tablesIn(KEPT_TABLES);
  for (const [object, sql] of fresh) {
    const [type, name = ''] = object.split(' ');
    if (!given.has(object)) yield `The ${object} is missing.`;
    else if (given.get(object) !== sql) yield `The ${object} is not defined as Spoor defines it.`;
    else if (name === CHECKPOINT_PAGES) {
      if (!hasSamePages(db)) yield `The table ${name} differs: its state does not follow from the evidence.`;
    } else if (type === 'table' && !kept.includes(name)) {
      const { extra, lacking } = compareRows(db, name);
      if (extra + lacking > 0)
        yield `The table ${name} differs. Rows that do not follow from the evidence: ${extra}; rows that it lacks: ${lacking}.`;
    }
  }
}

/** Another version of zstd may pack the same text otherwise. */
function hasSamePages(db: Database): boolean {
  const given = pagesOf(db, 'given');
  try {
    return pagesOf(db).every((page) => page === given.next().value) && given.next().done === true;
  } catch {
    // What cannot be unpacked is not what was derived.
    return false;
  }
}

function compareRows(db: Database, table: string): { extra: number; lacking: number } {
  const count = (sql: string) => db.prepare<[], number>(sql).pluck().get() ?? 0;
  const columns = db
    .prepare<[string], string>(`SELECT '"' || name || '"' FROM pragma_table_info(?)`)
    .pluck()
    .all(table);
  const rows = count(`SELECT count(*) FROM main.${table}`);
  const surplus = count(`SELECT count(*) FROM given.${table}`) - rows;

  // Rows nearly always lie in the same places, and then need no sorting.
  const hasRowid = !count(`SELECT wr FROM pragma_table_list('${table}') WHERE schema = 'main'`);
  if (hasRowid && surplus === 0) {
    const same = ['rowid', ...columns].map((column) => `a.${column} IS b.${column}`).join(' AND ');
    const sql = `SELECT count(*) FROM main.${table} a NOT INDEXED CROSS JOIN given.${table} b NOT INDEXED ON ${same}`;
    if (count(sql) === rows) return { extra: 0, lacking: 0 };
  }
  const extra = count(`
    SELECT sum(max(0, excess)) FROM (
      SELECT sum(_side) AS excess
      FROM (SELECT *, 1 AS _side FROM given.${table} UNION ALL SELECT *, -1 FROM main.${table})
      GROUP BY ${columns.join(', ')})`);
  return { extra, lacking: extra - surplus };
}
