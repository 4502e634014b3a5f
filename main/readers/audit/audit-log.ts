import type { Bytes } from '../../evidence/bytes.ts';
import { parseStamp } from '../common/stamp.ts';
import { headText, lineBlocks, lineIn, OVERLONG_LINE } from '../common/text.ts';
import type { Reader, Tally } from '../reader.ts';
import { Cursor } from './field-cache.ts';
import { AUDIT_LOG } from './gives.ts';
import { OddLines } from './odd-lines.ts';
import { messageStart, parseRecord } from './plain-parser.ts';
import { QuickParser } from './quick-parser.ts';
import { QuickStamp } from './quick-stamp.ts';
import type { AuditRecord } from './record.ts';

const TAB = 0x09;
const LF = 0x0a;
const [CMD, GETF, LIST, OPEN] = ['cmd=', 'getf', 'list', 'open'].map((text) => Buffer.from(text).readInt32BE());

type StampVisitor = (wallMs: number, offset: number) => void;

/** The NameNode's audit log, alone or mixed into its own log. */
export const auditLog: Reader<AuditRecord> = {
  format: 'hdfs-audit',
  gives: AUDIT_LOG,

  recognise: (head) =>
    headText(head)
      .split(/\r?\n/)
      .some((text) => parseRecord({ text, line: 1, offset: 0, length: 0 }) !== 'torn'),

  read: (bytes, tally) => recordsOf(bytes, tally),
};

/**
 * With `skim`, a usual line of a look-up or a read over RPC gives only its stamp, which is several times faster. That
 * stamp is visited in its turn among the records.
 */
export function* recordsOf(bytes: Bytes, tally: Tally, skim?: StampVisitor): Generator<AuditRecord> {
  const quick = new QuickParser();
  const stamp = new QuickStamp();
  const odd = new OddLines(bytes, tally);
  let line = 0;
  // Each record is held back until the next, since the line after it can cast doubt on it.
  let previous: AuditRecord | undefined;
  let isHeld = false;
  for (const block of lineBlocks(bytes.passing?.() ?? bytes)) {
    if (block.overlong) {
      odd.interrupt();
      tally.lose({ ...block.overlong, line: ++line, reason: OVERLONG_LINE });
    }
    const cursor = new Cursor(block.utf8);
    const maySkim = skim !== undefined && !block.utf8.includes('webhdfs');
    while (cursor.at < block.utf8.length) {
      const start = cursor.at;
      line++;
      const wallMs = maySkim && previous && changesNothing(cursor) ? stamp.read(cursor) : NaN;
      if (previous && !Number.isNaN(wallMs)) {
        odd.interrupt();
        if (isHeld) yield previous;
        isHeld = false;
        skim?.(wallMs, block.offsetAt(start));
        cursor.at = block.utf8.indexOf(LF, start) + 1;
        continue;
      }
      let record = quick.parse(cursor, block, line);
      if (record) {
        odd.interrupt();
      } else {
        const lf = block.utf8.indexOf(LF, start);
        record = odd.take(lineIn(block, start, lf, line), previous);
        cursor.at = lf + 1;
        if (!record) continue;
      }
      if (previous && isHeld) yield previous;
      previous = record;
      isHeld = true;
    }
  }
  odd.interrupt();
  if (previous && isHeld) yield previous;
}

/** Whether the line's fourth field begins as `getfileinfo`, `listStatus` or `open` does. */
function changesNothing({ bytes, words, at }: Cursor): boolean {
  for (let tabs = 0; tabs < 3; at++) {
    const byte = bytes[at] ?? LF;
    if (byte === LF) return false;
    if (byte === TAB) tabs++;
  }
  if (at + 8 > bytes.length || words.getInt32(at) !== CMD) return false;
  const name = words.getInt32(at + 4);
  return name === GETF || name === LIST || name === OPEN;
}

/** Visits the stamps of an audit log in file order, several times faster than reading its records. */
export function skimStamps(bytes: Bytes, visit: StampVisitor): void {
  const quick = new QuickStamp();
  for (const block of lineBlocks(bytes.passing?.() ?? bytes)) {
    const cursor = new Cursor(block.utf8);
    while (cursor.at < block.utf8.length) {
      const lf = block.utf8.indexOf(LF, cursor.at);
      let wallMs = quick.read(cursor);
      if (Number.isNaN(wallMs)) {
        const text = block.utf8.toString('utf8', cursor.at, lf);
        wallMs = parseStamp(text.slice(0, Math.max(0, messageStart(text))))?.wallMs ?? NaN;
      }
      if (!Number.isNaN(wallMs)) visit(wallMs, block.offsetAt(cursor.at));
      cursor.at = lf + 1;
    }
  }
}
