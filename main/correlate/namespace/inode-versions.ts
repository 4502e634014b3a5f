import type { Block, FileType } from '../../readers/common/inode.ts';
import { Column, SteadyColumn } from '../../readers/image/column.ts';
import type { ImageInode } from '../../readers/image/image.ts';
import { entryOf } from '../collections.ts';
import type { Access } from '../facts.ts';
import { totalBytes } from './block-lists.ts';

/** What many inodes have in common. Equal values are one object. */
export interface Traits extends Access {
  readonly number: number;
  readonly type: FileType;
  readonly replication: number | null;
  readonly hasSize: boolean;
}

/** A block's id as two halves, with no bigint made on the way. */
const blockId = new BigInt64Array(1);
const halves = new Uint32Array(blockId.buffer);

/** What images say of their inodes, in columns. An inode that is the same in two images is here once. */
export class InodeVersions {
  readonly #traits: Traits[] = [];
  readonly #traitsByText = new Map<string, Traits>();
  readonly #lastTraitsByOwner = new Map<string, Traits>();
  readonly #traitNumbers = new Column();
  readonly #mtimes = new SteadyColumn();
  /** 0 but in a listing, which has sizes and no blocks. */
  readonly #bytesBesideBlocks = new Column();
  /** A version's blocks end where the next one's start. */
  readonly #firstBlocks = new SteadyColumn();
  readonly #blockIds = [new SteadyColumn(), new SteadyColumn()] as const;
  readonly #blockBytes = new Column();
  /** Versions count from 1. */
  #last = 0;

  /** The inode's version: `likely`, if that says the same. A listing has no ACLs, so its are unknown. */
  add(inode: ImageInode, hasAcl: boolean, likely: number): number {
    const traits = this.#traitsOf(inode, hasAcl ? inode.acl.join() : null);
    if (likely > 0 && this.traits(likely) === traits && this.#matches(likely, inode)) return likely;
    const version = ++this.#last;
    this.#traitNumbers.set(version, traits.number);
    this.#mtimes.set(version, inode.mtimeMs);
    if (inode.size !== null) this.#bytesBesideBlocks.set(version, inode.size - totalBytes(inode.blocks));
    let at = this.#firstBlocks.get(version);
    for (const { id, bytes } of inode.blocks) {
      blockId[0] = id;
      this.#blockIds[0].set(at, halves[0] ?? 0);
      this.#blockIds[1].set(at, halves[1] ?? 0);
      this.#blockBytes.set(at++, bytes);
    }
    this.#firstBlocks.set(version + 1, at);
    return version;
  }

  traits(version: number): Traits {
    return this.#traits[this.#traitNumbers.get(version)] as Traits;
  }

  mtimeMs(version: number): number {
    return this.#mtimes.get(version);
  }

  size(version: number): number | null {
    if (!this.traits(version).hasSize) return null;
    let bytes = this.#bytesBesideBlocks.get(version);
    const end = this.#firstBlocks.get(version + 1);
    for (let at = this.#firstBlocks.get(version); at < end; at++) bytes += this.#blockBytes.get(at);
    return bytes;
  }

  hasBlocks(version: number): boolean {
    return this.#firstBlocks.get(version) < this.#firstBlocks.get(version + 1);
  }

  blocks(version: number): Block[] {
    const blocks: Block[] = [];
    const end = this.#firstBlocks.get(version + 1);
    for (let at = this.#firstBlocks.get(version); at < end; at++) {
      halves[0] = this.#blockIds[0].get(at);
      halves[1] = this.#blockIds[1].get(at);
      blocks.push({ id: blockId[0] ?? 0n, bytes: this.#blockBytes.get(at) });
    }
    return blocks;
  }

  #matches(version: number, { mtimeMs, size, blocks }: ImageInode): boolean {
    if (this.mtimeMs(version) !== mtimeMs || this.size(version) !== size) return false;
    const kept = this.blocks(version);
    return (
      kept.length === blocks.length &&
      kept.every(({ id, bytes }, at) => id === blocks[at]?.id && bytes === blocks[at].bytes)
    );
  }

  #traitsOf({ type, owner, group, mode, replication, size }: ImageInode, acl: string | null): Traits {
    const hasSize = size !== null;
    const last = this.#lastTraitsByOwner.get(owner);
    const isAsLast =
      last?.type === type &&
      last.group === group &&
      last.mode === mode &&
      last.acl === acl &&
      last.replication === replication &&
      last.hasSize === hasSize;
    if (isAsLast) return last;
    const traits = entryOf(
      this.#traitsByText,
      [type, owner, group, mode, acl === null, acl, replication, hasSize].join('\0'),
      () => ({
        number: this.#traits.length,
        type,
        owner,
        group,
        mode,
        acl,
        replication,
        hasSize,
      }),
    );
    this.#lastTraitsByOwner.set(owner, (this.#traits[traits.number] = traits));
    return traits;
  }
}
