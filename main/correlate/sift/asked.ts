import type { Asked } from '../../readers/sift/format.ts';
import { counted } from '../counted.ts';
import { COPYING, isAtOrBelow } from '../paths.ts';

const MOST_NAMED = 3;

/** Whether every access to this path is kept, whoever makes it and whenever. */
export function keepsAllOf({ paths, also, fromMs, toMs }: Asked, path: string): boolean {
  return (fromMs ?? toMs) === null && keepsPath({ paths, also }, path);
}

export function keepsPath({ paths, also }: Pick<Asked, 'paths' | 'also'>, path: string): boolean {
  const holds = (folder: string) => isAtOrBelow(path, folder) || isAtOrBelow(path, folder + COPYING);
  return paths.some(holds) || also.some(holds);
}

/** A bound of the span, as the log writes it. */
export function stampText(ms: number): string {
  return new Date(ms).toISOString().slice(0, 19).replace('T', ' ');
}

/** Goes on from "It keeps". */
export function askedWords({ paths, also, users, fromMs, toMs }: Asked): string {
  const all = [...paths, ...also];
  const which = [
    all.length > 0 && `at or below ${listed(all, 'path')}`,
    users.length > 0 && `by ${listed(users, 'user')}`,
  ];
  const when = [fromMs !== null && `from ${stampText(fromMs)}`, toMs !== null && `until ${stampText(toMs)}`];
  const terms = [which.filter(Boolean).join(' or '), ...when].filter(Boolean).join(' ');
  return terms === '' ? 'every change' : `every change, and the reads and look-ups ${terms}`;
}

export function listed(names: string[], noun: string): string {
  const rest = names.length - MOST_NAMED;
  const shown = rest > 0 ? [...names.slice(0, MOST_NAMED), counted(rest, `other ${noun}`)] : names;
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(shown);
}
