import type { Setting } from '../../api/commands/command.ts';
import type { Options, ReadingCommand } from '../../api/commands/grammar.ts';
import { UnknownPath } from '../../api/commands/not-found.ts';
import { recordInCustody } from '../../case/change.ts';
import { openCase } from '../../case/open.ts';
import { printAnswer, say } from './output.ts';

export async function read(command: ReadingCommand, casePath: string, argument: string, options: Options) {
  try {
    await printAnswer(await command.run(settingOf(casePath), argument, options), options.format);
  } catch (error) {
    if (!(error instanceof UnknownPath)) throw error;
    sayUnknown(error);
  }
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
