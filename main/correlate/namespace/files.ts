import type { Block, FileType, Ownership } from '../../readers/common/inode.ts';
import { cell, record, shared } from '../checkpoint/codecs.ts';
import type { Tape } from '../checkpoint/tape.ts';
import { entryOf } from '../collections.ts';
import type { Access, Attributes, Facts, File, FileSetting, FileState, Ids, Place } from '../facts.ts';
import type { Moment } from './tree.ts';

/** A file while the replay follows it. */
export class TrackedFile implements File {
  fileId: number;
  inode: number | null = null;
  type: FileType | null;
  createdMs: number | null = null;
  deletedMs: number | null = null;
  access: Access | null = null;
  size: number | null = null;
  replication: number | null = null;
  attributesFromMs: number | null = null;
  lastHoldId = 0;
  /** From when it is known to have existed, if it was not seen being made. Null is before all evidence. */
  knownSinceMs: number | null = null;
  /** When a call first proved it, if it was older than the logs and had no past to fill in. */
  discoveredMs: number | null = null;
  /** The unbroken run of edits in which it is known exactly, if any. */
  run: number | null = null;
  /** The first snapshot id that could hold it. */
  bornBefore = 0;
  blocks: Block[] | null = null;
  /** The last record that listed its blocks. */
  blocksPlace: Place | null = null;
  /** The create or append that has it open. */
  writeEventId: number | null = null;
  constructor(fileId: number, type: FileType | null) {
    this.fileId = fileId;
    this.type = type;
  }
}

export const ACCESS = shared(record<Access>({ owner: cell(), group: cell(), mode: cell(), acl: cell() }));

/** Told of each file once nothing more can happen to it. */
export type FileObserver = (file: TrackedFile) => void;

/** Makes files, keeps their attributes over time, and writes each out at its end. */
export class Files {
  readonly #facts: Facts;
  readonly #ids: Ids;
  readonly #setting: FileSetting;
  readonly #observer: FileObserver;
  readonly #accesses = new Map<string, Access>();
  readonly #firstAccesses = new WeakMap<Ownership | Access, Access>();

  constructor(facts: Facts, ids: Ids, setting: FileSetting, observer: FileObserver) {
    this.#facts = facts;
    this.#ids = ids;
    this.#setting = setting;
    this.#observer = observer;
  }

  make(type: FileType | null): TrackedFile {
    return new TrackedFile(++this.#ids.file, type);
  }

  /** The file's access with some parts changed. Equal values give the same object. */
  accessWith(file: Pick<TrackedFile, 'access'>, parts: Partial<Access>): Access {
    const { owner = file.access?.owner ?? null, group = file.access?.group ?? null } = parts;
    const { mode = file.access?.mode ?? null, acl = file.access?.acl ?? null } = parts;
    return entryOf(this.#accesses, `${owner}\0${group}\0${mode}\0${acl}`, () => ({ owner, group, mode, acl }));
  }

  /** The same for an audit line's `perm`. The reader repeats those objects, so a new file's is found without a key. */
  accessAs(file: TrackedFile, perm: Ownership): Access {
    if (file.access) return this.accessWith(file, perm);
    const access = this.#firstAccesses.get(perm) ?? this.accessWith(file, perm);
    this.#firstAccesses.set(perm, access);
    return access;
  }

  /** The same for a whole access that an image repeats. */
  accessLike(whole: Access): Access {
    let access = this.#firstAccesses.get(whole);
    if (!access) this.#firstAccesses.set(whole, (access = this.accessWith({ access: null }, whole)));
    return access;
  }

  /** From this moment the file has these attributes. What it had before is kept. */
  change(file: TrackedFile, when: Moment, parts: Partial<Omit<Attributes, 'attributesFromMs'>>): void {
    const { access = file.access, size = file.size, replication = file.replication } = parts;
    if (access === file.access && size === file.size && replication === file.replication) return;
    const hadAny = file.access !== null || file.size !== null || file.replication !== null;
    const toMs = when.earliestMs;
    if (hadAny && toMs !== null && (file.attributesFromMs ?? -Infinity) < toMs) this.#facts.pastAttributes(file, toMs);
    file.access = access;
    file.size = size;
    file.replication = replication;
    file.attributesFromMs = when.latestMs ?? when.earliestMs;
  }

  finish(file: TrackedFile, state: FileState | null): void {
    const { lastHoldId, deletedMs } = file;
    this.#facts.file(file, { setting: this.#setting, lastHoldId, deletedMs, state });
    this.#observer(file);
  }

  /** `later` turned out to be `earlier`, seen again after a gap. It takes over that identity. */
  merge(later: TrackedFile, earlier: TrackedFile): void {
    this.#facts.sameFile(later.fileId, earlier.fileId);
    later.fileId = earlier.fileId;
    later.createdMs = earlier.createdMs;
  }

  carry(tape: Tape): void {
    tape.map(cell(), ACCESS, this.#accesses);
  }
}
