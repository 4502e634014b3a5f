import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { Setting } from '../../api/commands/command.ts';
import type { Options, ReadingCommand } from '../../api/commands/grammar.ts';
import { UnknownPath } from '../../api/commands/not-found.ts';
import { recordInCustody } from '../../case/change.ts';
import { openCase } from '../../case/open.ts';
import { printAnswer, say } from './output.ts';

const SQLITE_MAGIC = 'SQLite format 3\0';

export async function read(command: ReadingCommand, casePath: string, argument: string, options: Options) {
  try {
    const answer =
      command.onFile && !isDatabase(casePath)
        ? command.onFile.run(casePath, argument, options)
        : command.run(settingOf(casePath), argument, options);
    await printAnswer(await answer, options.format);
  } catch (error) {
    if (!(error instanceof UnknownPath)) throw error;
    sayUnknown(error);
  }
}

/** A pipe is not looked into, since that would take its first bytes. */
function isDatabase(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const head = Buffer.alloc(SQLITE_MAGIC.length);
  const file = openSync(path, 'r');
  readSync(file, head);
  closeSync(file);
  return head.toString('latin1') === SQLITE_MAGIC;
}

export function settingOf(casePath: string): Setting {
  return {
    open: () => openCase(casePath),
    record: (act) => recordInCustody(casePath, act),
    warn: say,
    readsFiles: true,
    spell: (name, rest) => `spoor ${name} CASE ${name === 'query' ? `"${rest}"` : rest}`,
  };
}

export function sayUnknown({ message, advice }: UnknownPath): void {
  say(`spoor: ${message}`, ...advice);
  process.exitCode = 1;
}
