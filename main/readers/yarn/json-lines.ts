import type { Bytes } from '../../evidence/bytes.ts';
import { lineBlocks, lineIn, textAt, type Line } from '../common/text.ts';
import type { Span, Tally } from '../reader.ts';

/** Spark puts a whole query plan on one line. */
export const MAX_JSON_LINE_BYTES = 64 << 20;

/** The objects of a file that has one on each line. */
export function* jsonLines(bytes: Bytes, tally: Tally): Generator<[unknown, Span]> {
  for (const { text, ...span } of longLines(bytes, tally)) {
    // A title has no JSON in it, but the tail of a torn line has.
    if (!/^\s*\{|":/.test(text)) {
      tally.otherLines++;
      continue;
    }
    const value = parsedJson(text);
    if (value === undefined) tally.lose({ ...span, reason: 'the line is cut short, or is not JSON' });
    else yield [value, span];
  }
}

export function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function* longLines(bytes: Bytes, tally: Tally): Generator<Line> {
  let line = 0;
  for (const block of lineBlocks(bytes)) {
    if (block.overlong) {
      const span = { ...block.overlong, line: ++line };
      if (span.length <= MAX_JSON_LINE_BYTES) yield { ...span, text: textAt(bytes, span.offset, span.length) };
      else tally.lose({ ...span, reason: `the line is longer than the limit of ${MAX_JSON_LINE_BYTES >> 20} MiB` });
    }
    for (let start = 0; start < block.utf8.length;) {
      const lf = block.utf8.indexOf('\n', start);
      yield lineIn(block, start, lf, ++line);
      start = lf + 1;
    }
  }
}
