import type { Bytes } from '../../evidence/bytes.ts';
import type { AclEntry, Block, FileType, Ownership } from '../common/inode.ts';
import type { Reader, Span, Tally } from '../reader.ts';
import type { NameTable } from './names.ts';

export interface ImageReader extends Reader<ImageItem> {
  /** A reader that keeps each inode's name until it makes the links does so in `names`, so the caller needs no copy. */
  read(bytes: Bytes, tally: Tally, names?: NameTable): Iterable<ImageItem>;
}

/** An image is its header first, then all its inodes, then its links and snapshots in any order. */
export type ImageItem = ImageHeader | ImageInode | ImageLink | ImageSnapshot;

export interface ImageHeader {
  kind: 'header';
  /** The last transaction that the image includes. A Delimited listing does not say. */
  txid: number | null;
  namespaceId: number | null;
  /** False for a Delimited listing, whose inode numbers the reader made up and whose times have no zone. */
  exact: boolean;
}

export interface ImageInode extends Span, Ownership {
  kind: 'inode';
  inode: number;

  type: FileType;
  mtimeMs: number;
  /** Null unless it is a file. */
  replication: number | null;
  /** Null unless it is a closed file. */
  size: number | null;
  blocks: Block[];
  /** The entries that the inode stores beside its mode. */
  acl: AclEntry[];
  /** Names only, with their namespace. */
  xattrs: string[];
}

/**
 * A name in a folder. Snapshot ids rise across the whole namespace, and the name is in snapshot `s` when
 * `since <= s < until`. It is in the live tree when `until` is Infinity and its parent is.
 */
export interface ImageLink {
  kind: 'link';
  parent: number;
  child: number;
  name: string;
  since: number;
  until: number;
}

export interface ImageSnapshot {
  kind: 'snapshot';
  id: number;
  /** The inode of the folder that it was taken of. */
  root: number;
  /** Empty if unknown: `oiv` before Hadoop 2.8 does not print it. */
  name: string;
}
