import type { Bytes } from '../../evidence/bytes.ts';
import { HEAD_BYTES, Refusal, type Reader } from '../reader.ts';
import { Cursor } from './cursor.ts';
import type { Edit } from './edit.ts';
import { CRC_BYTES, DAMAGED_HEADER, FILE_HEADER_BYTES, Frames, RECORD_HEADER_BYTES, type Frame } from './frames.ts';
import { EDIT_LOG } from './gives.ts';
import { readHeader, type Header } from './header.ts';
import { binaryRefusal, NEWEST_LAYOUT, SINCE } from './layout.ts';
import { BadRecord } from './meaning.ts';
import { OPCODES } from './opcodes.ts';

/** The NameNode's `edits_*` files, finalised or still open. */
export const binaryEdits: Reader<Edit> = {
  format: 'edits',
  gives: EDIT_LOG,

  recognise: (head) => readHeader(head) !== null,

  *read(bytes, tally) {
    const { layout, sound } = supportedHeader(bytes);
    if (!sound) tally.lose({ line: null, offset: 0, length: FILE_HEADER_BYTES, reason: DAMAGED_HEADER });
    const frames = new Frames(bytes.passing?.() ?? bytes);
    for (let frame; (frame = frames.next(tally));) {
      const edit = decode(frame, layout);
      if (typeof edit === 'string')
        tally.lose({ line: null, offset: frame.offset, length: frame.length, reason: edit });
      else yield edit;
    }
  },

  describe(bytes, { offset, length }) {
    const frame = new Frames(bytes).at(offset);
    // Damaged bytes may be a key's, and nothing says which they are.
    if (!frame) return `${length} bytes that are not a sound record`;
    const listing: string[] = [];
    const edit = decode(frame, supportedHeader(bytes).layout, listing);
    if (typeof edit === 'string') return edit;
    return [`${edit.opcode}, transaction ${edit.txid}`, ...listing].join('\n  ');
  },
};

function supportedHeader(bytes: Bytes): Header {
  const header = readHeader(bytes.read(0, HEAD_BYTES));
  if (!header) throw new Refusal('This is not an edit log.');
  const { layout } = header;
  if (layout !== null && (layout > SINCE.recordLength || layout < NEWEST_LAYOUT)) throw binaryRefusal(layout);
  return header;
}

/** The edit, or the reason why there is none. */
function decode(
  { buffer, start, offset, length, txid }: Frame,
  layout: number | null,
  listing?: string[],
): Edit | string {
  const code = buffer.readUInt8(start);
  const opcode = OPCODES.get(code);
  if (!opcode) return `transaction ${txid} has the unknown opcode ${code}`;
  const body = new Cursor(buffer, start + RECORD_HEADER_BYTES, start + length - CRC_BYTES, listing);
  try {
    const { timeMs, change } = opcode.decode(body, layout);
    if (body.remaining > 0) throw new BadRecord('bytes follow its last field');
    return { line: null, offset, length, txid, opcode: opcode.name, timeMs, change, clientId: body.clientId };
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    return `transaction ${txid} (${opcode.name}) cannot be read: ${error.message}`;
  }
}
