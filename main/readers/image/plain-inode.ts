/**
 * Nearly every inode is a closed file or a folder with no feature, which Hadoop writes in one fixed order. Those are
 * read here in a single pass. Anything else, and anything damaged, is left to `decodeInode`.
 */
import type { Block } from '../common/inode.ts';
import type { Span } from '../reader.ts';
import { BLOCK, FILE, FILE_LAYOUT, FOLDER_LAYOUT, INODE, type Strings } from './binary-inode.ts';
import type { ImageInode } from './image.ts';
import { FIXED64, MAX_VARINT_BYTES, SAFE_VARINT_BYTES, SIZED, VARINT } from './message.ts';

const FOLDER = { nameQuota: 2, spaceQuota: 3 };

/** Reads fields in the order that they are asked for. After a surprise, `at` is Infinity. */
class Cursor {
  at: number;
  readonly #buffer: Buffer;

  constructor(buffer: Buffer, start: number) {
    this.#buffer = buffer;
    this.at = start;
  }

  isAt(field: number, wireType: number, end: number): boolean {
    return this.at < end && this.#buffer[this.at] === 8 * field + wireType;
  }

  number(field: number): number {
    this.#expect(field, VARINT);
    return this.#varint(SAFE_VARINT_BYTES);
  }

  skipNumber(field: number): void {
    this.#expect(field, VARINT);
    this.#varint(MAX_VARINT_BYTES);
  }

  /** Stops at the value's start, and gives its end. */
  enter(field: number): number {
    this.#expect(field, SIZED);
    const size = this.#varint(SAFE_VARINT_BYTES);
    return this.at + size;
  }

  leave(end: number): void {
    if (this.at !== end) this.at = Infinity;
  }

  /** Gives where the value starts. */
  skipFixed64(field: number): number {
    this.#expect(field, FIXED64);
    return (this.at += 8) - 8;
  }

  #expect(field: number, wireType: number): void {
    this.at = this.isAt(field, wireType, this.#buffer.length) ? this.at + 1 : Infinity;
  }

  #varint(mostBytes: number): number {
    const limit = Math.min(this.at + mostBytes, this.#buffer.length);
    for (let at = this.at, value = 0, scale = 1; at < limit; scale *= 128) {
      const byte = this.#buffer[at++] ?? 0;
      value += (byte & 127) * scale;
      if (byte >= 128) continue;
      this.at = at;
      return value;
    }
    this.at = Infinity;
    return 0;
  }
}

export interface NamedInode {
  name: string;
  inode: ImageInode;
}

/** Undefined unless the message from `start` to `end` is a plain inode. */
export function decodePlainInode(
  buffer: Buffer,
  start: number,
  end: number,
  strings: Strings,
  span: Span,
): NamedInode | undefined {
  const cursor = new Cursor(buffer, start);
  const type = cursor.number(INODE.type);
  const isFile = type === FILE_LAYOUT.number;
  if (!isFile && type !== FOLDER_LAYOUT.number) return undefined;
  const layout = isFile ? FILE_LAYOUT : FOLDER_LAYOUT;
  const id = cursor.number(INODE.id);
  const nameEnd = cursor.enter(INODE.name);
  const nameStart = cursor.at;
  cursor.at = nameEnd;
  if (cursor.enter(layout.body) !== end) return undefined;

  const replication = isFile ? cursor.number(FILE.replication) : null;
  const mtimeMs = cursor.number(layout.mtime);
  cursor.skipNumber(isFile ? layout.atime : FOLDER.nameQuota);
  cursor.skipNumber(isFile ? FILE.blockSize : FOLDER.spaceQuota);
  const permission = cursor.skipFixed64(layout.permission);
  const blocks: Block[] = [];
  let size = 0;
  while (isFile && cursor.isAt(FILE.blocks, SIZED, end)) {
    const blockEnd = cursor.enter(FILE.blocks);
    const blockId = cursor.number(BLOCK.id);
    cursor.skipNumber(BLOCK.generation);
    const bytes = cursor.number(BLOCK.bytes);
    cursor.leave(blockEnd);
    blocks.push({ id: BigInt(blockId), bytes });
    size += bytes;
  }
  if (cursor.isAt(FILE.storagePolicy, VARINT, end)) cursor.skipNumber(FILE.storagePolicy);
  if (cursor.isAt(FILE.blockType, VARINT, end)) cursor.skipNumber(FILE.blockType);
  if (cursor.at !== end) return undefined;

  const owner = strings.find('user', buffer.readUIntLE(permission + 5, 3));
  const group = strings.find('group', buffer.readUIntLE(permission + 2, 3));
  if (owner === undefined || group === undefined) return undefined;
  return {
    name: buffer.toString('utf8', nameStart, nameEnd),
    inode: {
      kind: 'inode',
      line: span.line,
      offset: span.offset,
      length: span.length,
      inode: id,
      type: layout.type,
      owner,
      group,
      mode: buffer.readUInt16LE(permission) & 0o1777,
      mtimeMs,
      replication,
      size: isFile ? size : null,
      blocks,
      acl: [],
      xattrs: [],
    },
  };
}
