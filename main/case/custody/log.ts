import { userInfo } from 'node:os';
import type { Database } from 'better-sqlite3';
import manifest from '../../../package.json' with { type: 'json' };
import { statement } from '../queries/statement.ts';
import { type CustodyEntry, ENTRY_FIELDS, hashOf } from './chain.ts';
import { caseDetails } from './details.ts';

/** What was done to a case. The log adds when, by whom and the hashes. */
export interface Act {
  action:
    | 'ingest'
    | 'correction'
    | 'derive'
    | 'details'
    | 'note'
    | 'query'
    | 'rules'
    | 'layers'
    | 'dismissal'
    | 'reveal'
    | 'export';
  summary: string;
  detail?: object;
}

/** Call it inside the transaction that does the act, so that neither is saved without the other. */
export function appendEntry(db: Database, { action, summary, detail = {} }: Act): void {
  const last = custodyHead(db);
  const sealed = {
    entry: (last?.entry ?? 0) + 1,
    time_ms: Date.now(),
    action,
    examiner: caseDetails(db).examiner,
    account: accountName(),
    version: manifest.version,
    // SQLite would store half a surrogate pair as something other than what was hashed.
    summary: summary.toWellFormed(),
    detail: JSON.stringify(detail),
    previous: last?.hash ?? null,
  };
  const sql = `INSERT INTO custody_entry
    VALUES (@entry, @time_ms, @action, @examiner, @account, @version, @summary, @detail, @previous, @hash)`;
  db.prepare(sql).run({ ...sealed, hash: hashOf(sealed) });
}

export function custodyHead(db: Database): Pick<CustodyEntry, 'entry' | 'hash'> | undefined {
  const sql = 'SELECT entry, hash FROM custody_entry ORDER BY entry DESC LIMIT 1';
  return statement<Pick<CustodyEntry, 'entry' | 'hash'>>(db, sql).get();
}

export function custodyEntries(db: Database): IterableIterator<CustodyEntry> {
  return statement<CustodyEntry>(db, 'SELECT * FROM custody_entry ORDER BY entry').iterate();
}

/** The latest first, and without their details, which may be long. */
export function entriesBefore(db: Database, before: number | null, most: number): Omit<CustodyEntry, 'detail'>[] {
  const columns = ENTRY_FIELDS.filter((field) => field !== 'detail').join(', ');
  const sql = `SELECT ${columns} FROM custody_entry WHERE entry < ? ORDER BY entry DESC LIMIT ?`;
  return statement<Omit<CustodyEntry, 'detail'>>(db, sql).all(before ?? Number.MAX_SAFE_INTEGER, most);
}

function accountName(): string | null {
  try {
    return userInfo().username;
  } catch {
    // In a container, a user may have a number and no name.
    return null;
  }
}
