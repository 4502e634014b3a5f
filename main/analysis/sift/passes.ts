/** The sifts in a case, and what they leave unsaid. */
import type { Database } from 'better-sqlite3';
import { statement } from '../../case/queries/statement.ts';
import { askedWords, keepsAllOf, listed } from '../../correlate/sift/asked.ts';
import type { Asked } from '../../readers/sift/format.ts';

interface Reach {
  entries: number | null;
  firstMs: number | null;
  lastMs: number | null;
}

/** All that was sifted for one request. */
export interface Pass extends Reach {
  asked: Asked;
  lines: number | null;
  kept: number;
}

const PASSES = `
  SELECT asked, sum(lines) AS lines, sum(kept) AS kept, sum(entries) AS entries,
    min(first_ms) AS firstMs, max(last_ms) AS lastMs
  FROM sift GROUP BY asked ORDER BY kept, asked`;

const WHOLE_LOGS = `
  SELECT sum(records + unread + other_lines) AS entries, min(first_ms) AS firstMs, max(last_ms) AS lastMs
  FROM source WHERE format = 'hdfs-audit' AND copy_of IS NULL`;

export function passesOf(db: Database): Pass[] {
  return statement<Omit<Pass, 'asked'> & { asked: string }>(db, PASSES)
    .all()
    .map((row) => ({ ...row, asked: JSON.parse(row.asked) as Asked }));
}

/** The passes that left out lines which no whole log in the case makes up for. */
export function narrowPasses(db: Database): Pass[] {
  const passes = passesOf(db).filter(({ lines, kept }) => lines !== kept);
  const whole = passes.length > 0 ? statement<Reach>(db, WHOLE_LOGS).get() : undefined;
  return passes.filter((pass) => !whole || !takesIn(whole, pass));
}

/** Nothing names a log for certain, so the same lines are known by their span and their number. */
export function takesIn(outer: Reach, inner: Reach): boolean {
  const isNoMore = (a: number | null, b: number | null) => a !== null && b !== null && a <= b;
  return (
    outer === inner ||
    (isNoMore(inner.entries, outer.entries) &&
      isNoMore(outer.firstMs, inner.firstMs) &&
      isNoMore(inner.lastMs, outer.lastMs))
  );
}

/** Goes with any answer that would read as "nobody did". Empty if nothing was left out. */
export function siftNotice(db: Database): string[] {
  const passes = narrowPasses(db);
  const fullest = passes.at(-1);
  if (!fullest) return [];
  const which = passes.length === 1 ? 'The sift' : `The fullest of ${passes.length} sifts`;
  return [`The audit log was sifted. ${which} has ${askedWords(fullest.asked)}. Other reads may have been left out.`];
}

/** The same of one file. A path that no file held may yet have had one that was only read. */
export function siftNoticeOf(db: Database, fileId: number | undefined): string | null {
  if (fileId === undefined) return siftNotice(db)[0] ?? null;
  const words = unheardWords(db, fileId);
  return words && `A sift may have left out reads and look-ups of ${words}.`;
}

/** `it`, or `it while it was at /tmp/x`, if a sift may have left out reads of the file. */
export function unheardWords(db: Database, fileId: number): string | null {
  const passes = narrowPasses(db);
  if (passes.length === 0) return null;
  const sql = 'SELECT DISTINCT path FROM file_paths WHERE file_id = ?';
  const names = statement<string>(db, sql).pluck().all(fileId);
  const unheard = names.filter(
    (name) => !passes.every((pass) => passes.some((other) => takesIn(other, pass) && keepsAllOf(other.asked, name))),
  );
  if (unheard.length === 0) return null;
  return unheard.length === names.length ? 'it' : `it while it was at ${listed(unheard, 'path')}`;
}
