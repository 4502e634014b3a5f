import { records, recordsIn } from '../config/lines.ts';
import type { Reader, Span } from '../reader.ts';

export interface Account extends Span {
  name: string;
  uid: string;
  /** Its primary group. */
  gid: string;
}

/** `/etc/passwd`, which names the accounts that auditd's raw format only numbers. */
export const passwdFile: Reader<Account> = {
  format: 'passwd',
  gives: null,
  recognise: (head) => recordsIn(head, parse).length > 0,
  read: (bytes, tally) => records(bytes, tally, parse, 'the line is not an account of seven fields'),
};

function parse(text: string) {
  const [, name, uid, gid = ''] = /^([\w.$@-]+):[^:]*:(\d+):(\d+)(?::[^:]*){3}$/.exec(text.trim()) ?? [];
  return name === undefined || uid === undefined ? undefined : { name, uid, gid };
}
