/** What a logged path meant at the moment that the replay has reached. */
import type { Reading } from '../../readers/audit/record.ts';
import { ROOT_INODE } from '../../readers/common/inode.ts';
import type { TrackedFile } from '../namespace/files.ts';
import type { Namespace } from '../namespace/namespace.ts';
import type { Node } from '../namespace/tree.ts';
import { childPath, namesOf, normalised, parentOf, snapshotParts } from '../paths.ts';
import type { Call } from './call.ts';
import type { Meaning } from './commands.ts';

const RAW = /^\/\.reserved\/raw(\/.*)?$/s;
const BY_INODE = /^\/\.reserved\/\.inodes\/(\d+)(?:\/(.*))?$/s;

/** The inode that a `/.reserved/.inodes` path starts from, and the names after it. */
export function inodeParts(path: string): { inode: number; rest: string } | null {
  const match = BY_INODE.exec(path);
  return match && { inode: Number(match[1]), rest: match[2] ?? '' };
}

/** The path with any `/.reserved` prefix resolved, as far as the namespace can. */
export function resolved(ns: Namespace, path: string): string {
  if (!path.startsWith('/.reserved/')) return path;
  const raw = RAW.exec(path);
  if (raw) return raw[1] ?? '/';
  const parts = inodeParts(path);
  const start = parts && (parts.inode === ROOT_INODE ? ns.tree.root : ns.nodeOf(parts.inode));
  if (!start) return path;
  return parts.rest === '..'
    ? parentOf(start.path)
    : parts.rest === ''
      ? start.path
      : childPath(start.path, parts.rest);
}

/** The file that a path outside the tree leads to, if that is known. */
export function fileOutsideTree(ns: Namespace, path: string): TrackedFile | null {
  const byInode = inodeParts(path);
  if (byInode?.rest === '') return ns.lostFile(byInode.inode);
  const parts = snapshotParts(path);
  const root = parts && ns.tree.locate(parts.root);
  return parts && root?.file ? ns.snapshots.resolve(root, parts.name, parts.rest) : null;
}

/** A read through a known snapshot proves a file that no log has mentioned. It is still in place, or one would have. */
export function provenInSnapshot(ns: Namespace, path: string): TrackedFile | null {
  const parts = snapshotParts(path);
  const root = parts && ns.tree.locate(parts.root);
  const live = parts && ns.tree.locate([parts.root, ...parts.rest].join('/'));
  if (!root || !live || live.file || ns.isAbsent(live)) return null;
  let known: Node = live;
  while (!known.file && known.parent) known = known.parent;
  const inSnapshot = ns.snapshots.resolve(root, parts.name, namesOf(known.path.slice(root.path.length)));
  return inSnapshot && inSnapshot === known.file ? ns.prove(live, 'file').file : null;
}

/** The path that a command acts on, as its edit would give it. */
export function subjectOf({ op, edit }: Meaning, { src, dst }: Reading): string | null {
  if (op === 'concat') return dst;
  return op === 'snapshot' && edit !== 'create_snapshot' ? src && (snapshotParts(src)?.root ?? src) : src;
}

/** A concat's sources are logged as `[/a, /b]`. */
export function concatSources({ src }: Reading): string[] {
  return src?.slice(1, -1).split(/, (?=\/)/) ?? [];
}

/** The readings of a line that fit the evidence best: one, unless it cannot be told. */
export function bestReadings({ record, meaning }: Call, isConfirmed: (reading: Reading) => boolean): Reading[] {
  if (!record.doubt) return [record];
  const { splits, spellings } = record.doubt;
  const confirmed = splits.filter(isConfirmed);
  const alsoConfirmed = spellings.filter(isConfirmed);
  // A spelling with a line break is another claim on the same bytes; the others only undo an escape or a space.
  const subjects = new Set(confirmed.map((reading) => subjectOf(meaning, reading)));
  const isRival = (reading: Reading) => reading.src?.includes('\n') && !subjects.has(subjectOf(meaning, reading));
  if (confirmed.length > 0) return [...confirmed, ...alsoConfirmed.filter(isRival)];
  return alsoConfirmed.length > 0 ? alsoConfirmed : splits;
}

export function existsAt(ns: Namespace, path: string): boolean {
  const real = resolved(ns, path);
  return (ns.tree.locate(real)?.file ?? fileOutsideTree(ns, real)) !== null;
}

export function tidy(path: string): string {
  return normalised(path) ?? path;
}
