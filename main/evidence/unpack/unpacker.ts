import type { Damage, Found } from '../found.ts';
import { Cursor } from './cursor.ts';
import { decompress } from './decompress.ts';
import { Budget, MAX_DEPTH } from './limits.ts';
import { asError, CutShort, type Chunks, type Member } from './member.ts';
import { isSpoorCase, packingOf, SIGNATURE_BYTES, type Packing } from './packing.ts';
import { chunksOf, Spool, type Source } from './source.ts';

export const IS_A_CASE = 'it is a Spoor case, not evidence';

/** A path as part of a name: nothing in it leads up or out. */
export function nameBelow(parent: string, path: string): string {
  const parts = path.split('/').filter((part) => part !== '' && part !== '.' && part !== '..');
  return (parent ? [parent, ...parts] : parts).join('/');
}

/** Opens one file on disk, and every layer of packing in it. */
export class Unpacker {
  readonly #disk: Source;
  readonly #budget: Budget;
  readonly #scratchFolder: string;
  readonly #onDamage: (damage: Damage) => void;
  /** One failure passes through every layer that it stops. */
  readonly #reported = new WeakSet<Error>();
  #cuts = 0;

  constructor(disk: Source, scratchFolder: string, onDamage: (damage: Damage) => void) {
    this.#disk = disk;
    this.#budget = new Budget(disk.size);
    this.#scratchFolder = scratchFolder;
    this.#onDamage = onDamage;
  }

  /** `metered` is the same file, for the reads that count as progress. */
  async *files(name: string, head: Buffer, metered: Source): AsyncGenerator<Found> {
    const packing = packingOf(head);
    if (!packing) return yield { ...this.#found(name, chunksOf(metered)), isFromDisk: true };
    const container = { ...this.#found(name, chunksOf(this.#disk)), container: true, isFromDisk: true };
    yield* this.#open(name, packing, metered, 0, container);
    if (this.#budget.spent) this.#report(name, 0, new Error(this.#budget.spent));
  }

  /** A file that only starts like an archive is reported, and then given as a plain file. */
  async *#open(
    name: string,
    packing: Packing,
    source: Source,
    depth: number,
    container?: Found,
  ): AsyncGenerator<Found> {
    const members = this.#members(packing, source);
    let first;
    try {
      first = await members.next();
    } catch (error) {
      yield this.#found(name, chunksOf(source));
      return this.#report(name, 0, error);
    }
    try {
      if (container) yield container;
      if (!first.done) yield* this.#visitAll(name, prepend(first.value, members), depth + 1, () => source.size);
    } finally {
      await members.return(undefined);
    }
  }

  async *#members(packing: Packing, source: Source): AsyncGenerator<Member> {
    if (packing === 'zip') return yield* (await import('./zip.ts')).zipMembers(source, this.#budget);
    if (packing === 'tar') return yield* tarMembers(new Cursor(chunksOf(source)));
    const content = new Cursor(decompress(packing, source, this.#budget));
    try {
      if ((await content.peek(1)).length === 0 && content.failure) throw content.failure;
      yield { kind: 'file', path: '', content: content.until(Infinity) };
    } finally {
      await content.close();
    }
  }

  async *#visitAll(
    archive: string,
    members: AsyncIterable<Member>,
    depth: number,
    bytesRead: () => number,
  ): AsyncGenerator<Found> {
    try {
      for await (const member of members) {
        this.#budget.chargeEntry();
        if (this.#budget.spent) return;
        if (member.kind === 'folder') continue;
        const name = nameBelow(archive, member.path);
        if (member.kind === 'unread') this.#report(name, member.offset, member.error);
        else yield* this.#visit(name, new Cursor(member.content), depth);
      }
    } catch (error) {
      this.#report(archive, bytesRead(), error);
    }
  }

  async *#visit(name: string, content: Cursor, depth: number): AsyncGenerator<Found> {
    try {
      const head = await content.peek(SIGNATURE_BYTES);
      const packing = packingOf(head);
      if (isSpoorCase(head)) this.#report(name, 0, new Error(IS_A_CASE));
      else if (!packing) yield this.#found(name, content.until(Infinity));
      else if (depth >= MAX_DEPTH) {
        this.#report(name, 0, new Error(`it is nested deeper than the limit of ${MAX_DEPTH} layers of packing`));
      } else if (packing === 'tar') yield* this.#visitAll(name, tarMembers(content), depth + 1, () => content.position);
      else yield* this.#openNested(name, packing, content, depth);
    } finally {
      await content.close();
    }
  }

  async *#openNested(name: string, packing: Packing, content: Cursor, depth: number): AsyncGenerator<Found> {
    const spool = new Spool(this.#scratchFolder);
    try {
      const failure = await spool.fill(content.until(Infinity)).catch(asError);
      const cutsBefore = this.#cuts;
      yield* this.#open(name, packing, spool.source(), depth);
      if (failure instanceof CutShort && this.#cuts > cutsBefore) this.#reported.add(failure);
      if (failure) this.#report(name, content.position, failure);
    } finally {
      await spool.discard();
    }
  }

  #found(name: string, chunks: Chunks): Found {
    return { name, container: false, content: this.#guarded(name, chunks) };
  }

  async *#guarded(name: string, chunks: Chunks): Chunks {
    let offset = 0;
    try {
      for await (const chunk of chunks) {
        this.#budget.refundPadding(chunk, offset);
        offset += chunk.length;
        yield chunk;
      }
    } catch (error) {
      this.#report(name, offset, error);
    }
  }

  #report(name: string, offset: number, thrown: unknown): void {
    const error = asError(thrown);
    if (this.#reported.has(error)) return;
    this.#reported.add(error);
    if (error instanceof CutShort) this.#cuts++;
    this.#onDamage({ name, offset, reason: error.message });
  }
}

async function* tarMembers(input: Cursor): AsyncGenerator<Member> {
  yield* (await import('./tar.ts')).tarMembers(input);
}

async function* prepend<Item>(first: Item, rest: AsyncIterable<Item>): AsyncGenerator<Item> {
  yield first;
  yield* rest;
}
