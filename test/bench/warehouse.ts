/**
 * `node test/bench/warehouse.ts INODES IMAGE AUDIT EDITS LATER_IMAGE` generates a warehouse's namespace: tables of dated
 * partitions, each written by a job, with many jobs at once.
 */
import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { BLOCK_BYTES, imagePieces, type GeneratedImage, type GeneratedInode } from '../support/fsimage.ts';
import { auditLine, edit, editsXml, T0 } from '../support/generated.ts';

const ROOT_INODE = 16385;
const JOBS_AT_ONCE = 24;
const FILES_PER_TABLE = 2000;
const TABLES_PER_DATABASE = 50;
const FIRST_TXID = 900_000_000;
const INODES_PER_JOB = 500;
const PACE_MS = 20;

/** The same two numbers always give the same 32 bits. */
function chance(a: number, b: number) {
  const mixed = Math.imul(a ^ Math.imul(b + 1, 0x85ebca6b), 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 0;
}

/** As Spark, Hive and MapReduce name their output. */
function fileName(job: number, part: number) {
  if (part === 0) return '_SUCCESS';
  const hex = (salt: number) => chance(job, salt).toString(16).padStart(8, '0');
  const number = String(part - 1).padStart(5, '0');
  if (job % 4 === 0) return `0${number}_0`;
  if (job % 4 === 1) return `part-r-${number}.gz`;
  const uuid = `${hex(1)}${hex(2)}${hex(3)}${hex(4)}`.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  return `part-${number}-${uuid}-c000.snappy.parquet`;
}

/** Files are numbered from 0 as they are made. One in ten is a folder. */
class Warehouse {
  readonly #parents = [-1];
  /** Each file's place in its job's output, or -1 for a folder. */
  readonly #parts = [-1];
  readonly #folderNames = new Map([[0, '']]);
  readonly #deleted = new Set<number>();
  readonly #tables: number[] = [];
  readonly #partitions: number[] = [];
  readonly #changedMs = new Map<number, number>();
  #txid = FIRST_TXID;

  constructor(inodes: number) {
    const top = this.#addFolder(this.#addFolder(0, 'warehouse'), 'managed');
    for (let table = 0, database = top; table < inodes / FILES_PER_TABLE; table++) {
      if (table % TABLES_PER_DATABASE === 0) database = this.#addFolder(top, `team${table / TABLES_PER_DATABASE}.db`);
      this.#tables.push(this.#addFolder(database, `table_${table}`));
    }
    const jobs: { folder: number; written: number }[] = [];
    while (this.#parents.length < inodes) {
      const slot = chance(this.#parents.length, 0) % JOBS_AT_ONCE;
      const job = jobs[slot];
      if (job && job.written < 2 + (chance(job.folder, 5) % 15)) this.#add(job.folder, job.written++);
      else jobs[slot] = { folder: this.#addPartition(), written: 0 };
    }
  }

  /** Deleted ones too. */
  get filesMade() {
    return this.#parents.length;
  }

  /** The path of some partition's first file. */
  get somePath() {
    return this.#pathOf(this.#parents.indexOf(this.#partitions[this.#partitions.length >> 1]));
  }

  writeImage(path: string): void {
    const live = this.#parents.map((_, file) => file).filter((file) => !this.#isDeleted(file));
    const children = Map.groupBy(live.slice(1), (file) => this.#parents[file]);
    const inodes = live.values().map((file) => this.#describe(file));
    const listings = children.entries().map(([folder, files]): [number, number[]] => {
      const named = files.map((file) => ({ file, name: this.#nameOf(file) }));
      return [inodeOf(folder), named.sort((a, b) => (a.name < b.name ? -1 : 1)).map(({ file }) => inodeOf(file))];
    });
    writeImage(path, { txid: this.#txid, count: live.length, inodes, listings });
  }

  /** Runs more jobs, each of which reads a partition, writes one, and renames or deletes another. */
  writeLogs(auditPath: string, editsPath: string, jobs: number): { lines: number; edits: number } {
    const [lines, edits] = [[], []];
    let timeMs = T0;
    const log = (cmd: string, file: number, change?, more = {}, path = this.#pathOf(file)) => {
      lines.push(auditLine(timeMs + 1, cmd, path, { user: this.#ownerOf(file), ...more }));
      if (change) edits.push(change);
      if (change) this.#changedMs.set(this.#parents[file], timeMs);
      timeMs += PACE_MS;
    };
    const old = this.#partitions.slice(0, -JOBS_AT_ONCE * 10);
    const pick = (salt: number) => {
      const at = chance(lines.length, salt) % old.length;
      [old[at], old[old.length - 1]] = [old.at(-1), old[at]];
      return old.pop();
    };
    for (let job = 0; job < jobs; job++) {
      const input = pick(0);
      for (let part = 0; part < 2 + (chance(input, 5) % 15); part++) {
        const path = `${this.#pathOf(input)}/${fileName(input, part)}`;
        for (const cmd of ['getfileinfo', 'open']) log(cmd, input, undefined, {}, path);
      }
      const output = this.#addPartition();
      const user = this.#ownerOf(output);
      log('mkdirs', output, edit.mkdir(timeMs, this.#pathOf(output), inodeOf(output), user));
      for (let part = 0; part < 4; part++) {
        const file = this.#add(output, part);
        log('create', file, edit.add(timeMs, this.#pathOf(file), inodeOf(file), user));
      }
      const stale = pick(1);
      const path = this.#pathOf(stale);
      if (job % 2) log('delete', stale, edit.delete(timeMs, path));
      else log('rename', stale, edit.rename(timeMs, path, `${path}.old`), { dst: `${path}.old` });
      if (job % 2) this.#deleted.add(stale);
      else this.#folderNames.set(stale, `${this.#nameOf(stale)}.old`);
    }
    writeFileSync(auditPath, lines.join(''));
    writeFileSync(editsPath, editsXml(edits, this.#txid + 1));
    this.#txid += edits.length;
    return { lines: lines.length, edits: edits.length };
  }

  #add(parent: number, part: number) {
    this.#parts.push(part);
    return this.#parents.push(parent) - 1;
  }

  #addFolder(parent: number, name: string) {
    this.#folderNames.set(this.#parents.length, name);
    return this.#add(parent, -1);
  }

  #addPartition() {
    const number = this.#partitions.length;
    const day = new Date(Date.UTC(2022, 0, 1 + number / this.#tables.length)).toISOString().slice(0, 10);
    this.#partitions.push(this.#addFolder(this.#tables[number % this.#tables.length], `dt=${day}`));
    return this.#partitions[number];
  }

  #isDeleted(file: number) {
    return this.#deleted.has(file) || this.#deleted.has(this.#parents[file]);
  }

  #nameOf(file: number) {
    return this.#parts[file] < 0 ? this.#folderNames.get(file) : fileName(this.#parents[file], this.#parts[file]);
  }

  #pathOf(file: number): string {
    return file === 0 ? '' : `${this.#pathOf(this.#parents[file])}/${this.#nameOf(file)}`;
  }

  #ownerOf(file: number) {
    return `svc_team${(this.#parts[file] < 0 ? file : this.#parents[file]) % 37}`;
  }

  #describe(file: number): GeneratedInode {
    const part = this.#parts[file];
    const bytes = part > 0 ? Math.floor(2 ** (12 + (chance(file, 6) / 2 ** 32) * 17)) : 0;
    const blocks = Array.from({ length: Math.ceil(bytes / BLOCK_BYTES) }, (_, index) => ({
      id: 2 ** 30 + 4 * file + index,
      bytes: Math.min(BLOCK_BYTES, bytes - index * BLOCK_BYTES),
    }));
    return {
      inode: inodeOf(file),
      name: this.#nameOf(file),
      owner: this.#ownerOf(file),
      mode: part < 0 ? 0o755 : 0o644,
      mtimeMs: this.#changedMs.get(file) ?? Date.UTC(2022, 0, 1) + 1000 * file,
      blocks: part < 0 ? null : blocks,
    };
  }
}

/** An image of one folder with this many files in it. */
export function writeFlatImage(path: string, folder: string, files: number): void {
  const numbers = Array.from({ length: files + 2 }, (_, file) => file);
  const inodes = numbers.values().map((file) => ({
    inode: inodeOf(file),
    name: ['', folder][file] ?? `events-${String(file).padStart(10, '0')}.avro`,
    owner: 'flume',
    mode: 0o755,
    mtimeMs: Date.UTC(2022, 0, 1),
    blocks: file < 2 ? null : [{ id: 2 ** 30 + file, bytes: 4096 }],
  }));
  const listings: [number, number[]][] = [
    [inodeOf(0), [inodeOf(1)]],
    [inodeOf(1), numbers.slice(2).map(inodeOf)],
  ];
  writeImage(path, { txid: FIRST_TXID, count: numbers.length, inodes, listings });
}

function writeImage(path: string, image: GeneratedImage): void {
  const descriptor = openSync(path, 'w');
  for (const piece of imagePieces(image)) writeSync(descriptor, piece);
  closeSync(descriptor);
}

/** Most inodes that a cluster ever gave out are gone. */
function inodeOf(file: number) {
  return file === 0 ? ROOT_INODE : ROOT_INODE + 7 * file + (chance(file, 7) % 7);
}

if (import.meta.main) {
  const [inodes, image, audit, edits, laterImage] = process.argv.slice(2);
  const warehouse = new Warehouse(Number(inodes));
  warehouse.writeImage(image);
  const path = warehouse.somePath;
  const counts = warehouse.writeLogs(audit, edits, Number(inodes) / INODES_PER_JOB);
  warehouse.writeImage(laterImage);
  const logged = `${counts.lines.toLocaleString('en')} audit lines and ${counts.edits.toLocaleString('en')} edits`;
  console.log(JSON.stringify({ path, logged, made: warehouse.filesMade }));
}
