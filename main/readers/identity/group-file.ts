import { records, recordsIn } from '../config/lines.ts';
import type { Reader, Span } from '../reader.ts';

export interface Group extends Span {
  name: string;
  gid: string;
  /** Without those whose primary group it is. */
  members: string[];
}

/** A directory's names may have spaces and a domain in front. The password is a mark or a hash, and never a number. */
const ENTRY = /^([\p{L}_][\p{L}\p{N}_.$@\\ -]*):([x*!]{0,2}|\$[^:]+|VAS):(\d+):([\p{L}\p{N}_.$@\\, -]*)$/u;

/** `/etc/group`, or the output of `getent group`. */
export const groupFile: Reader<Group> = {
  format: 'group',
  gives: null,
  recognise: (head) => recordsIn(head, parse).length > 0,
  read: (bytes, tally) => records(bytes, tally, parse, 'the line is not a group of four fields'),
};

function parse(text: string) {
  const [, name, , gid, members = ''] = ENTRY.exec(text.trim()) ?? [];
  if (name === undefined || gid === undefined) return undefined;
  return { name, gid, members: members.split(',').flatMap((member) => member.trim() || []) };
}
