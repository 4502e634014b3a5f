import Sqlite, { type Database } from 'better-sqlite3';
import { actsOf } from './custody/acts.ts';
import { changesBetween, keptRows, WORK_TABLES } from './custody/kept-rows.ts';
import { type Act, appendEntry } from './custody/log.ts';
import { openCase } from './open.ts';
import { Workshop } from './workshop.ts';
import { codeOf, explained } from './write-failure.ts';

/** The api's one thread waits this long for a reader to finish. */
const WAIT_MS = 500;

/**
 * Writes to the examiner's tables in place, in one transaction, so that open readers see the change at once.
 * Whatever rows it changes enter the custody log in the same transaction.
 * It holds the Workshop's lock, since a rebuild that had already copied those tables would drop the change.
 */
export function changeCase<Result>(casePath: string, change: (db: Database) => Result): Result {
  openCase(casePath).close();
  using workshop = new Workshop(casePath);
  return changeInPlace(workshop, change);
}

/** The same, for a caller that has the lock. */
export function changeInPlace<Result>(workshop: Workshop, change: (db: Database) => Result): Result {
  using cleanup = new DisposableStack();
  const db = cleanup.adopt(new Sqlite(workshop.casePath, { fileMustExist: true, timeout: WAIT_MS }), (opened) =>
    opened.close(),
  );
  db.pragma('trusted_schema = OFF');
  const logged = db.transaction(() => {
    const before = keptRows(db, WORK_TABLES);
    const result = change(db);
    for (const act of actsOf(changesBetween(before, keptRows(db, WORK_TABLES)))) appendEntry(db, act);
    return result;
  });
  try {
    const result = logged.immediate();
    workshop.renewVouching();
    return result;
  } catch (error) {
    if (codeOf(error) !== 'SQLITE_BUSY') throw explained(error, workshop.casePath);
    throw new Error('Nothing was saved, since a query is reading the case. Try again when it has finished.');
  }
}

/** Logs an act that changes nothing in the case, such as an export. If this throws, the act must not go ahead. */
export function recordInCustody(casePath: string, act: Act): void {
  changeCase(casePath, (db) => appendEntry(db, act));
}
