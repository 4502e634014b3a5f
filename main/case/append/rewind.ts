/** Takes a case's derived tables back to what had been written at its checkpoint. */
import type { Database } from 'better-sqlite3';
import type { Exhibit } from '../../correlate/source.ts';
import { tablesIn } from '../custody/kept-rows.ts';
import { KEPT_TABLES } from '../kept.ts';
import { lastRowsOf } from './checkpoint.ts';

/** A file or hold that was open at the checkpoint has been written since, and will be again. */
const WRITTEN_AGAIN = ['file', 'hold'];

/** The steps after the replay start again from empty tables, but for these, which `writeClaims` brings up to date. */
const BROUGHT_UP_TO_DATE = ['claim', 'claimed_job'];

/** `replayed` are the hashes of the logs that will not be read again. `exhibits` are all the evidence, old and new. */
export function rewind(db: Database, replayed: string[], exhibits: Exhibit[]): void {
  const lastRows = lastRowsOf(db);
  for (const [table, rowid] of lastRows) db.exec(`DELETE FROM ${table} WHERE rowid > ${rowid}`);
  db.exec(`
    UPDATE event SET actor_id = (SELECT actor_id FROM replayed_actor was WHERE was.event_id = event.event_id)
    WHERE event_id IN (SELECT event_id FROM replayed_actor)`);

  // A loss with no line is a cut in an archive, which is written with its source.
  db.prepare(
    `DELETE FROM loss WHERE line IS NULL OR source_id NOT IN (
      SELECT source_id FROM source WHERE sha256 IN (SELECT value FROM json_each(?)))`,
  ).run(JSON.stringify(replayed));
  renumberSources(db, exhibits);

  const lasting = new Set([...tablesIn(KEPT_TABLES), ...lastRows.keys(), ...BROUGHT_UP_TO_DATE, 'loss', 'derivation']);
  const tables = db.prepare<[], string>(`SELECT name FROM sqlite_schema WHERE type = 'table'`).pluck().all();
  for (const table of tables) if (!lasting.has(table)) db.exec(`DELETE FROM ${table}`);
  for (const table of WRITTEN_AGAIN) replaceOnInsert(db, table, lastRows.get(table) ?? 0);
}

/** Sources are numbered in the order of their names, and a new name may come among the old. */
function renumberSources(db: Database, exhibits: Exhibit[]): void {
  db.exec('CREATE TEMP TABLE renumbered (old_id INTEGER PRIMARY KEY, new_id INTEGER NOT NULL)');
  const newIds = new Map(exhibits.map(({ sha256 }, index) => [sha256, index + 1] as const).toReversed());
  const insert = db.prepare('INSERT INTO renumbered VALUES (?, ?)');
  const cited = db.prepare<[], [number, string]>('SELECT source_id, sha256 FROM source WHERE copy_of IS NULL');
  const moved = cited
    .raw()
    .all()
    .filter(([id, sha256]) => newIds.get(sha256) !== id);
  for (const [id, sha256] of moved) insert.run(id, newIds.get(sha256));
  for (const table of moved.length > 0 ? ['kind', 'further_citation', 'loss'] : [])
    db.exec(`UPDATE ${table} SET source_id = new_id FROM renumbered WHERE old_id = source_id`);
}

/** Most such rows come back as they were, and are then left alone with their indexes. */
function replaceOnInsert(db: Database, table: string, lastId: number): void {
  const columns = db.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck().all(table);
  const [id, same] = [`${table}_id`, columns.map((column) => `${column} IS new.${column}`).join(' AND ')];
  db.exec(`
    CREATE TEMP TRIGGER replace_${table} BEFORE INSERT ON main.${table} WHEN new.${id} BETWEEN 1 AND ${lastId} BEGIN
      SELECT RAISE(IGNORE) FROM ${table} NOT INDEXED WHERE ${id} = new.${id} AND ${same};
      DELETE FROM ${table} WHERE ${id} = new.${id};
    END`);
}
