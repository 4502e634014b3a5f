import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { logOf, month } from '../../support/month.ts';

/** Writes a generated month's audit log, with its planted read and delete. */
export function monthOfLogs(folder: string) {
  const { calls, plants } = month('workbench');
  const log = join(folder, 'hdfs-audit.log');
  mkdirSync(folder, { recursive: true });
  writeFileSync(log, logOf(calls));
  return { log, plants };
}
