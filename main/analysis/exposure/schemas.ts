/** The schemas that a case keeps as evidence, and the files that each describes. */
import { posix } from 'node:path';
import type { Database } from 'better-sqlite3';
import { tenuresOf } from '../../case/queries/changes.ts';
import { statement, steadyStatement } from '../../case/queries/statement.ts';
import { childPath } from '../../correlate/paths.ts';
import type { Field } from '../../readers/identity/field-schema.ts';
import { filesMeant } from '../taint/taint.ts';

export interface KeptSchema {
  path: string;
  /** The name of the file that it was read from. */
  source: string;
  fields: Field[];
}

/** By path. */
export function keptSchemas(db: Database): KeptSchema[] {
  const sql = `
    SELECT source_id, path, s.name AS source, f.name, type, acl FROM field_acl f JOIN source s USING (source_id)
    ORDER BY path, sha256, position`;
  const rows = statement<Field & Omit<KeptSchema, 'fields'> & { source_id: number }>(db, sql).all();
  const schemas = new Map<number, KeptSchema>();
  for (const { source_id, path, source, ...field } of rows) {
    if (!schemas.has(source_id)) schemas.set(source_id, { path, source, fields: [] });
    schemas.get(source_id)?.fields.push(field);
  }
  return [...schemas.values()];
}

/** Those of the nearest path, at or above any name that the files have had. Two for one path are both kept. */
export function schemasOver(db: Database, fileIds: number[]): KeptSchema[] {
  const names = fileIds.flatMap((fileId) => tenuresOf(db, fileId)).map(({ path }) => path);
  const over = keptSchemas(db).filter(({ path }) =>
    names.some((name) => name === path || name.startsWith(childPath(path, ''))),
  );
  return over.filter(
    ({ path }) => !over.some((other) => other.path !== path && other.path.startsWith(childPath(path, ''))),
  );
}

/** A folder stands for the files in it, but for those that Hadoop's input formats pass over, such as `_SUCCESS`. */
export function dataFiles(db: Database, fileIds: number[]): number[] {
  const named = new Set(fileIds);
  const names = steadyStatement<string>(db, 'SELECT path FROM hold WHERE file_id = ?').pluck();
  const isData = (fileId: number) => names.all(fileId).some((path) => !/^[._]/.test(posix.basename(path)));
  return filesMeant(db, fileIds).filter((fileId) => named.has(fileId) || isData(fileId));
}
