/** Finds paths by a part or a glob. No index can, so the paths are scanned in order, a stretch at a time. */
import type { Database } from 'better-sqlite3';
import { anyCase } from './paths.ts';
import { statement } from './statement.ts';

const STRETCH_ROWS = 4000;
const MAX_ALTERNATIVES = 32;
/** Sorts after any character of a path. */
const LAST = '\u{10ffff}';
const CLASS = /\[[!^]?\]?[^[\]]*\]/g;
const BRACES = /\{([^{}]*)\}/;

/** A condition on `path`, and the start that all its matches have. Its `+path` leaves the range to the scan. */
export interface PathPattern {
  prefix: string;
  sql: string;
  values: string[];
}

export interface FoundPath {
  path: string;
  /** How many files are known to have held it. With none, events only named it. */
  holders: number;
}

export function isGlob(text: string): boolean {
  return /[*?]/.test(text) || BRACES.test(text) || text.search(CLASS) >= 0;
}

/** Paths that contain the text, in any letter case and either Unicode normal form. */
export function containing(text: string): PathPattern {
  const forms = [...new Set([text, text.normalize('NFC'), text.normalize('NFD')])];
  // LIKE is many times quicker, but folds only ASCII.
  const like = (form: string) => `%${form.replace(/[%_\\]/g, '\\$&').replace(/\P{ASCII}/gu, '_')}%`;
  const exact = (form: string) => (/\P{ASCII}/u.test(form) ? `*${anyCase(form)}*` : '*');
  return {
    prefix: '',
    sql: forms.map(() => String.raw`+path LIKE ? ESCAPE '\' AND +path GLOB ?`).join(' OR '),
    values: forms.flatMap((form) => [like(form), exact(form)]),
  };
}

/**
 * From a slash, it is a glob as Hadoop's shell has it, in which `*` stays within one name; with `**` anywhere, it does
 * not. Any other glob matches the end of a path.
 */
export function matching(glob: string): PathPattern {
  const parts = alternatives(glob).map((each) => {
    const pattern = each.replaceAll('[!', '[^');
    if (!each.startsWith('/')) return [`*/${pattern}`, ''];
    return [pattern, each.includes('**') ? '' : '/*'.repeat(each.split('/').length)];
  });
  return {
    prefix: /^\/[^*?[{]*/.exec(glob)?.[0] ?? '',
    sql: parts.map(() => '+path GLOB ? AND +path NOT GLOB ?').join(' OR '),
    values: parts.flat(),
  };
}

function alternatives(glob: string): string[] {
  const finished: string[] = [];
  const pending = [glob];
  for (let next; (next = pending.pop()) !== undefined;) {
    const braces = BRACES.exec(next);
    if (!braces) finished.push(next);
    else {
      const [before, after] = [next.slice(0, braces.index), next.slice(braces.index + braces[0].length)];
      pending.push(...(braces[1] ?? '').split(',').map((choice) => before + choice + after));
    }
    if (finished.length + pending.length > MAX_ALTERNATIVES) {
      throw new Error(`The braces in this glob give more than ${MAX_ALTERNATIVES} patterns. Use * or fewer choices.`);
    }
  }
  return finished;
}

export function holdersAt(db: Database, path: string): number {
  return statement<number>(db, 'SELECT count(DISTINCT file_id) FROM hold WHERE path = ?').pluck().get(path) ?? 0;
}

export interface Scan {
  /** Only paths that sort after this one. */
  after: string;
  limit: number;
  /** Whether to stop at the end of the present stretch. */
  isLate: () => boolean;
  /** Whether to list an upload's temporary name beside its lasting one. */
  temporary: boolean;
  /** Moves on from a path, past those that are known not to match. */
  passOver?: ((after: string) => string) | undefined;
}

/** `next` is the `after` that goes on from where this stopped, or null at the end. */
export function scanPaths(db: Database, pattern: PathPattern, scan: Scan): { found: FoundPath[]; next: string | null } {
  const isTemporary = `path GLOB '*._COPYING_' AND EXISTS (SELECT 1 FROM hold WHERE path = substr(h.path, 1, length(h.path) - 10))`;
  const stretchEnd = statement<string>(
    db,
    `SELECT path FROM hold WHERE path > max(?, ?) AND path < ? ORDER BY path LIMIT 1 OFFSET ${STRETCH_ROWS}`,
  ).pluck();
  const matches = statement<FoundPath>(
    db,
    `SELECT path, count(DISTINCT file_id) AS holders FROM hold h INDEXED BY hold_by_path
     WHERE path >= max(?, ?) AND path <= ? AND (${pattern.sql}) AND path <> ?
       AND (? OR NOT (${isTemporary}))
     GROUP BY path ORDER BY path LIMIT ?`,
  );
  const { prefix, values } = pattern;
  const found: FoundPath[] = [];
  for (let { after } = scan; ;) {
    after = scan.passOver?.(after) ?? after;
    const end = stretchEnd.get(after, prefix, prefix + LAST);
    const wanted = scan.limit + 1 - found.length;
    found.push(...matches.all(after, prefix, end ?? prefix + LAST, ...values, after, Number(scan.temporary), wanted));
    if (found.length > scan.limit) return { found: found.slice(0, -1), next: found.at(-2)?.path ?? after };
    if (end === undefined || scan.isLate()) return { found, next: end ?? null };
    after = end;
  }
}
