/**
 * A sifted log is batches: a header, and the lines kept from a stretch of input. Each line begins with a key of its
 * own, so a batch can be put together again however its lines were sorted or dealt out among files.
 *
 *     spoor-sift/1 BATCH 000000 <tab> HEADER
 *     spoor-sift/1 BATCH 000001 <tab> LINE NUMBER <tab> LINE
 */
import { createHash } from 'node:crypto';

export const MARK = 'spoor-sift/1';

/** The accesses to keep: those in the span that have one of the paths or one of the users. */
export interface Asked {
  paths: string[];
  /** Other names of the files at `paths`. They are kept alike, but a further pass does not follow them. */
  also: string[];
  users: string[];
  /** Whole seconds as the log writes them, read as if they were UTC. The span leaves out its end. */
  fromMs: number | null;
  toMs: number | null;
}

/** A stretch of input with no pause: how many of the batch's lines were kept before it and by its end, and its stamps. */
export type Spell = [keptBefore: number, keptThrough: number, first: string, latest: string];

export interface Header {
  /** The batch before it in the same run of the filter. */
  after: string | null;
  asked: Asked;
  /** The log's name, if the filter was told it. */
  input: string | null;
  /** Where in that file the run began, and how many bytes it was given. A whole file has no length. */
  split: [start: number, length: number | null] | null;
  /** The number of its first line in the run's input. */
  line: number;
  lines: number;
  kept: number;
  /** The lines that were kept because the filter did not understand them. */
  odd: number;
  spells: Spell[];
  isLast: boolean;
}

/** A batch is named after all that follows its keys. Each text holds one byte in each character. */
export function batchId(values: string[]): string {
  return createHash('sha256').update(values.join('\n'), 'latin1').digest('hex').slice(0, 16);
}

/** Null unless it is a sound header. */
export function parseHeader(text: string): Header | null {
  try {
    const header = JSON.parse(text) as Header;
    const { after, asked, input, split, line, lines, kept, odd, spells, isLast } = header;
    const isSound =
      [after, input].every((each) => each === null || isText(each)) &&
      [asked.paths, asked.also, asked.users].every((each) => each.every(isText)) &&
      [asked.fromMs, asked.toMs].every((ms) => ms === null || (Number.isInteger(ms) && Math.abs(ms) < 1e15)) &&
      (split === null || (isCount(split[0]) && (split[1] === null || isCount(split[1])))) &&
      [line, lines, kept, odd].every(isCount) &&
      spells.every((spell) => isCount(spell[0]) && isCount(spell[1]) && isText(spell[2]) && isText(spell[3])) &&
      typeof isLast === 'boolean';
    return isSound ? header : null;
  } catch {
    return null;
  }
}

function isText(value: unknown): boolean {
  return typeof value === 'string';
}

function isCount(value: number): boolean {
  return Number.isSafeInteger(value) && value >= 0;
}
