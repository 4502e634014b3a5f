import type { Stamp } from '../common/stamp.ts';
import type { Span } from '../reader.ts';
import type { WebCall } from '../web/request.ts';

/** One stamped message of a NameNode's or DataNode's own log. */
export interface DaemonMessage extends Span {
  stamp: Stamp;
  fact: DaemonFact;
}

/** A block as one log line names it. An erasure-coded block keeps its index in the id's low four bits. */
export interface BlockName {
  blockId: bigint;
  pool: string | null;
}

/** Addresses are bare: no slash, host name or port. */
export type DaemonFact =
  /** The daemon names the machine that it runs on. */
  | { kind: 'startup'; host: string; ip: string | null }
  /** NameNode: a DataNode registered. */
  | { kind: 'datanode_registered'; ip: string }
  /** NameNode: a block was given to the file at `path`. `targets` are planned, not proof of a replica. */
  | ({ kind: 'block_allocated'; path: string; targets: string[] } & BlockName)
  /** NameNode: the DataNode at `ip` reported a replica. */
  | ({ kind: 'replica_reported'; ip: string } & BlockName)
  /** NameNode: `completeFile`. */
  | { kind: 'file_closed'; path: string }
  /** DataNode: it began to receive a block. `ip` is its own address. */
  | ({ kind: 'replica_receiving'; ip: string } & BlockName)
  /** DataNode: it finished writing a replica (`HDFS_WRITE` or `Received`). `ip` is its own address. */
  | ({ kind: 'replica_written'; ip: string; bytes: number } & BlockName)
  /** DataNode: it removed a replica's file. */
  | ({ kind: 'replica_deleted' } & BlockName)
  /** DataNode: the second step of a WebHDFS request. */
  | { kind: 'web_request'; call: WebCall }
  /** NameNode: an audit line, which the audit reader reads. */
  | { kind: 'audit' }
  /** A line of the security log, which has a reader of its own too. */
  | { kind: 'login' }
  | { kind: 'other' };
