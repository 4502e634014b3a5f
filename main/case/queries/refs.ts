/** Refs, for what names records without opening them, and so needs no reader. */
import type { Database } from 'better-sqlite3';
import { statement } from './statement.ts';

const SHORTEST_HASH = 8;

/** Gives the function that cuts a ref's hash to a length at which no two of the case's sources agree. */
export function refShortener(db: Database): (ref: string) => string {
  const hashes = statement<string>(db, 'SELECT DISTINCT sha256 FROM source').pluck().all();
  let length = SHORTEST_HASH;
  while (new Set(hashes.map((hash) => hash.slice(0, length))).size < hashes.length) length++;
  return (ref) => ref.slice(0, length) + ref.slice(ref.indexOf(':'));
}

/** The refs of the image records that say a file exists. */
export function imageRefs(db: Database, fileId: number): string[] {
  const sql = `SELECT sha256 || ':' || offset FROM file_record JOIN source USING (source_id) WHERE file_id = ?`;
  return statement<string>(db, sql).pluck().all(fileId);
}
