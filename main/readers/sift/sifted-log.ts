import { AUDIT_LOG } from '../audit/gives.ts';
import { headText, lineBlocks, OVERLONG_LINE } from '../common/text.ts';
import type { Reader, Span } from '../reader.ts';
import { MARK, parseHeader, type Header } from './format.ts';

const KEY = new RegExp(`^${MARK} ([\\da-f]{16}) (\\d{6})\\t`);
const LINE_NUMBER = /^\d{1,15}\t/;

/** A line of a sifted log. The span of a kept line is that of the audit log's own text. */
export interface SiftedLine extends Span {
  line: number;
  batch: string;
  /** Its place in the batch. The header is 0. */
  index: number;
  /** All that follows the key, one byte in each character. */
  value: string;
  header: Header | null;
}

/** What `spoor sift` writes. Its lines mean little until `correlate/sift` has put them back in order. */
export const siftedLog: Reader<SiftedLine> = {
  format: 'hdfs-audit-sifted',
  gives: AUDIT_LOG,

  // A name with a line break can put a key into a plain audit log, but not on most of its lines.
  recognise(head) {
    if (!head.includes(MARK) && !head.includes(MARK, 0, 'utf16le')) return false;
    const lines = headText(head).split(/[\r\n]+/);
    return 2 * lines.filter((text) => KEY.test(text)).length >= lines.filter(Boolean).length;
  },

  *read(bytes, tally) {
    let line = 0;
    for (const block of lineBlocks(bytes)) {
      if (block.overlong) tally.lose({ ...block.overlong, line: ++line, reason: OVERLONG_LINE });
      const all = block.utf8.toString('latin1');
      for (let start = 0, lf; (lf = all.indexOf('\n', start)) >= 0; start = lf + 1) {
        line++;
        const text = all.slice(start, all[lf - 1] === '\r' ? Math.max(start, lf - 1) : lf);
        const [key = '', batch, index] = KEY.exec(text) ?? [];
        const value = text.slice(key.length);
        const header = Number(index) === 0 ? parseHeader(value) : null;
        const number = Number(index) > 0 ? LINE_NUMBER.exec(value)?.[0] : undefined;
        const offset = block.offsetAt(start + (number ? key.length + number.length : 0));
        const length = block.offsetAt(start + text.length) - offset;
        if (batch && (header || number)) yield { line, offset, length, batch, index: Number(index), value, header };
        else if (text.trim() === '') tally.otherLines++;
        else tally.lose({ line, offset, length, reason: 'the line is not one that a sift writes' });
      }
    }
  },
};
