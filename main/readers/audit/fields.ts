/** Each audit field's value, from its text. Undefined means that the text is not such a value. */
import type { Ownership } from '../common/inode.ts';
import { accountsOf, firstComponent } from '../common/ugi.ts';
import type { Address, Command, Context, Ugi } from './record.ts';

const MAX_SHARED = 1 << 16;

/** Gives equal texts the same object, so that it can key a map by itself. */
function shared<Value>(parse: (text: string) => Value): (text: string) => Value {
  const values = new Map<string, Value>();
  return (text) => {
    if (values.size === MAX_SHARED) values.clear();
    const value = values.get(text) ?? parse(text);
    values.set(text, value);
    return value;
  };
}

export const parseUgi = shared(ugiOf);
export const parseAddress = shared(addressOf);

export const parseCommand = shared(commandOf);

function ugiOf(text: string): Ugi {
  return { text, ...accountsOf(text, firstComponent) };
}

function addressOf(text: string): Address | undefined {
  if (text === 'null') return { ip: null, host: null };
  const match = /^(?:([\w.-]*)\/)?(\d{1,3}(?:\.\d{1,3}){3}|[\da-f]*:[\da-f:.]+(?:%[\w.-]+)?)$/i.exec(text);
  if (!match?.[2]) return undefined;
  return { ip: match[2], host: match[1] && match[1] !== match[2] ? match[1] : null };
}

function commandOf(text: string): Command | undefined {
  const match = /^([A-Za-z][\w-]*)(?: +(?:\(?options=([\w[\], ]*)\)?)? *| [\w ]+)?$/.exec(text);
  return match?.[1] ? { name: match[1], options: match[2]?.trim() ?? null, memo: null } : undefined;
}

export function parsePerm(text: string): Ownership | null | undefined {
  if (text === 'null') return null;
  const match = /^([^:\t\n]*):([^:\t\n]*):((?:[r-][w-][x-]){2}[r-][w-][xtT-])\+?$/.exec(text);
  if (!match) return undefined;
  const [, owner = '', group = '', bits = ''] = match;
  const sticky = /t$/i.test(bits) ? 0o1000 : 0;
  return { owner, group, mode: sticky | parseInt(bits.replace(/[-T]/g, '0').replace(/[a-z]/g, '1'), 2) };
}

export function parseContext(text: string): Context {
  const routedIp = text.includes('clientIp:') ? (/(?:^|,)clientIp:([^,]+)/.exec(text)?.[1] ?? null) : null;
  return { text, memo: null, routedIp };
}

const PROTOS = ['rpc', 'webhdfs'];

export function parseProto(text: string): string | null | undefined {
  if (text === 'null') return null;
  const torn = [...PROTOS, 'null'].some((whole) => whole !== text && whole.startsWith(text));
  // The constant itself is returned, since comparing with it is then a pointer check.
  return torn || !/^\w+$/.test(text) ? undefined : (PROTOS.find((proto) => proto === text) ?? text);
}

const ESCAPES: Record<string, string> = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r', '"': '"', '\\': '\\' };
const ESCAPE = /\\(?:([btnfr"\\])|u([\dA-F]{4}))/g;

/** Undoes the Java escaping of Hadoop 2.8 and later. Text that this escaping could not have written is left alone. */
export function unescapeJava(text: string): string {
  if (!text.includes('\\') || /[^ -\x7f]|["\\]/.test(text.replace(ESCAPE, ''))) return text;
  return text.replace(ESCAPE, (_, letter?: string, code?: string) =>
    letter ? (ESCAPES[letter] ?? letter) : String.fromCharCode(parseInt(code ?? '', 16)),
  );
}
