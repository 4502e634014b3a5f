/** Refuses at once a change that would run out of disk, which it might otherwise do after an hour. */
import { accessSync, constants, statfsSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { bytesOf, type Listed } from '../../evidence/listing.ts';
import { readCase } from '../open.ts';
import { hasContent, type Workshop } from '../workshop.ts';
import { growthOf, type Growth } from './growth.ts';

const SKIP = 'SPOOR_SKIP_SPACE_CHECK';
/** With this much free for each byte of the inputs, they are not even sampled. */
const AMPLE = 30;
/** The largest index is sorted in temporary files of about this part of the derived tables. */
const SORT_SHARE = 0.15;
/** Less is not worth a refusal: it is soon found out, and SQLite sorts it in memory. */
const SLIGHT_BYTES = 16 << 20;

export class Room {
  readonly #casePath: string;
  readonly #growth: Growth;

  private constructor(casePath: string, growth: Growth) {
    this.#casePath = casePath;
    this.#growth = growth;
  }

  static async for(inputs: Listed[], { casePath, folder }: Workshop): Promise<Room> {
    const caseBytes = hasContent(casePath) ? statSync(casePath).size : 0;
    const isAmple = Math.min(freeIn(folder), freeIn(sortFolder())) > AMPLE * bytesOf(inputs) + 2 * caseBytes;
    return new Room(casePath, isAmple ? { kept: 0, derived: 0 } : await growthOf(inputs, folder));
  }

  /** Rows go into the indexes as they come, so nothing is sorted. */
  requireToContinue(copyBytes: number): void {
    this.#require(copyBytes + this.#growth.kept + this.#growth.derived, 0);
  }

  /** The evidence is there twice while the rest is derived. `freedBytes` are given back before that. */
  requireToRebuild(freedBytes = 0): void {
    const old = partsOf(this.#casePath);
    const [kept, derived] = [old.kept + this.#growth.kept, old.derived + this.#growth.derived];
    this.#require(2 * kept + derived - freedBytes, SORT_SHARE * derived, freedBytes);
  }

  #require(besideCase: number, forSorting: number, freedBytes = 0): void {
    const [folder, temporary] = [dirname(this.#casePath), sortFolder()];
    const isOneDisk = statSync(folder).dev === statSync(temporary).dev;
    const refuseIfShort = (where: string, bytes: number, freed: number, advice: string) => {
      const free = freeIn(where);
      if (bytes <= Math.max(free, SLIGHT_BYTES)) return;
      throw new Error(
        `Nothing was saved, since this needs about ${sizeOf(bytes + freed)} in ${where}, which has ` +
          `${sizeOf(free + freed)} free. Free some space, or ${advice}. To try anyway, set ${SKIP}=1.`,
      );
    };
    refuseIfShort(folder, besideCase + (isOneDisk ? forSorting : 0), freedBytes, 'keep the case on another disk');
    const variable = process.platform === 'win32' ? 'TMP' : 'SQLITE_TMPDIR';
    refuseIfShort(temporary, forSorting, 0, `set ${variable} to another folder for SQLite to sort in`);
  }
}

function partsOf(casePath: string): Growth {
  if (!hasContent(casePath)) return { kept: 0, derived: 0 };
  const sql = 'SELECT total(length(zstd)) FROM chunk';
  const kept = readCase(casePath, (db) => db.prepare<[], number>(sql).pluck().get() ?? 0);
  return { kept, derived: statSync(casePath).size - kept };
}

/** A file system that does not say, as some over a network do not, is taken to have room. */
function freeIn(folder: string): number {
  if (process.env[SKIP]) return Infinity;
  try {
    const { blocks, bavail, bsize } = statfsSync(folder);
    return blocks > 0 ? bavail * bsize : Infinity;
  } catch {
    return Infinity;
  }
}

/** SQLite takes the first of these that it can write to. */
function sortFolder(): string {
  if (process.platform === 'win32') return tmpdir();
  const { SQLITE_TMPDIR, TMPDIR } = process.env;
  return [SQLITE_TMPDIR, TMPDIR, '/var/tmp', '/usr/tmp', '/tmp'].find(isWritable) ?? '.';
}

function isWritable(folder = ''): boolean {
  try {
    accessSync(folder, constants.W_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function sizeOf(bytes: number): string {
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
