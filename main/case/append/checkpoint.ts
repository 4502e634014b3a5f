/** Keeps a replay's checkpoint in the case. */
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import type { Database } from 'better-sqlite3';
import { Checkpoint } from '../../correlate/checkpoint/checkpoint.ts';
import type { FactWriter } from '../write/fact-writer.ts';

export const CHECKPOINT_PAGES = 'checkpoint_page';

const OBSTACLE = 'obstacle';
const FAST = { chunkSize: 1 << 18, params: { [constants.ZSTD_c_compressionLevel]: 1 } };
/** No text is longer. */
const MAX_PAGE_BYTES = 1 << 29;

/** Holds the pages until the replay's rows have been written. */
export class CheckpointWriter {
  readonly checkpoint: Checkpoint;
  readonly #pages: Buffer[] = [];

  constructor(earlier?: Iterator<string>) {
    this.checkpoint = new Checkpoint((page) => this.#pages.push(zstdCompressSync(page, FAST)), earlier);
  }

  write(db: Database, { lastRows }: FactWriter): void {
    const note = db.prepare<[string, string | bigint]>('INSERT INTO checkpoint VALUES (?, ?)');
    const { obstacle } = this.checkpoint;
    if (obstacle !== null || !lastRows) {
      note.run(OBSTACLE, obstacle ?? 'a rename at the very end of its logs changed what came before');
      return;
    }
    for (const [table, rowid] of Object.entries(lastRows)) note.run(table, BigInt(rowid));
    const insert = db.prepare<[Buffer]>(`INSERT INTO ${CHECKPOINT_PAGES} (zstd) VALUES (?)`);
    for (const page of this.#pages) insert.run(page);
  }
}

/** Why the case has no checkpoint, or null if it has one. */
export function obstacleOf(db: Database): string | null {
  return db.prepare<[string], string>('SELECT value FROM checkpoint WHERE name = ?').pluck().get(OBSTACLE) ?? null;
}

/** By table. */
export function lastRowsOf(db: Database): Map<string, number> {
  return new Map(db.prepare<[], [string, number]>('SELECT name, value FROM checkpoint').raw().all());
}

/** They are fetched at once, and each is unpacked when it is reached. */
export function pagesOf(db: Database, schema = 'main') {
  const packed = db.prepare<[], Buffer>(`SELECT zstd FROM ${schema}.${CHECKPOINT_PAGES} ORDER BY page`).pluck().all();
  return packed.values().map((page) => zstdDecompressSync(page, { maxOutputLength: MAX_PAGE_BYTES }).toString());
}
