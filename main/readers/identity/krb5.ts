import { headText, lines } from '../common/text.ts';
import type { Setting } from '../config/entry.ts';
import type { Reader } from '../reader.ts';

const SECTION = /^\s*\[(\w+)\]/;
const DEFAULT_REALM = /^\s*default_realm\s*=\s*"?([^\s"]+)/;

/** `krb5.conf`, for the realm that Hadoop's `DEFAULT` rule applies to. */
export const krb5Conf: Reader<Setting> = {
  format: 'krb5-conf',
  gives: null,
  recognise: (head) => /^[ \t]*\[libdefaults\][ \t]*\r?$/m.test(headText(head)),

  *read(bytes, tally) {
    let section: string | undefined;
    for (const { text, ...span } of lines(bytes, tally)) {
      section = SECTION.exec(text)?.[1] ?? section;
      const realm = section === 'libdefaults' ? DEFAULT_REALM.exec(text)?.[1] : undefined;
      if (realm === undefined) tally.otherLines++;
      else yield { ...span, name: 'default_realm', value: realm };
    }
  },
};
