import type { Command } from '../../readers/audit/record.ts';
import type { Change } from '../../readers/edits/edit.ts';
import type { Op } from '../facts.ts';

/** What an audit command does, and the edit that it leaves when it changes something. */
export interface Meaning {
  op: Op;
  edit: Change['kind'] | null;
}

const TABLE: [commands: string, op: Op, edit?: Change['kind']][] = [
  ['open', 'read'],
  ['create', 'create', 'create'],
  ['createSymlink', 'create', 'symlink'],
  ['append', 'append', 'append'],
  ['truncate', 'truncate', 'truncate'],
  ['concat', 'concat', 'concat'],
  ['rename', 'rename', 'rename'],
  ['delete', 'delete', 'delete'],
  ['mkdirs', 'mkdir', 'mkdir'],
  ['setPermission', 'chmod', 'chmod'],
  ['setOwner', 'chown', 'chown'],
  ['setAcl modifyAclEntries removeAcl removeAclEntries removeDefaultAcl', 'set_acl', 'set_acl'],
  ['setXAttr', 'set_xattr', 'set_xattr'],
  ['removeXAttr', 'set_xattr', 'remove_xattr'],
  ['setReplication', 'set_replication', 'set_replication'],
  ['setTimes', 'set_times', 'set_times'],
  ['createSnapshot', 'snapshot', 'create_snapshot'],
  ['deleteSnapshot', 'snapshot', 'delete_snapshot'],
  ['renameSnapshot', 'snapshot', 'rename_snapshot'],
  ['allowSnapshot', 'other', 'allow_snapshot'],
  ['disallowSnapshot', 'other', 'disallow_snapshot'],
  ['setQuota setSpaceQuota clearQuota clearSpaceQuota', 'other', 'set_quota'],
  ['setStoragePolicy unsetStoragePolicy', 'other', 'set_storage_policy'],
  ['createEncryptionZone setErasureCodingPolicy satisfyStoragePolicy', 'other', 'set_xattr'],
  ['unsetErasureCodingPolicy', 'other', 'remove_xattr'],
  ['getfileinfo contentSummary quotaUsage isFileClosed checkAccess getAclStatus getXAttrs listXAttrs', 'stat'],
  ['getEZForPath getErasureCodingPolicy getStoragePolicy getPreferredBlockSize getEnclosingRoot fsck', 'stat'],
  ['listStatus batchedListing', 'list'],
];

const MEANINGS = new Map(
  TABLE.flatMap(([commands, op, edit = null]) => commands.split(' ').map((cmd) => [cmd, { op, edit }] as const)),
);
const UNKNOWN: Meaning = { op: 'other', edit: null };

export function meaningOf(cmd: Command): Meaning {
  return (cmd.memo ??= MEANINGS.get(cmd.name) ?? UNKNOWN) as Meaning;
}

/** The first command in the table that leaves an edit gives its operation. */
const EDIT_OPS = new Map(TABLE.toReversed().map(([, op, edit]) => [edit, op]));

/** Undefined for the edits that are part of another operation, or of none. */
export function opOfEdit(kind: Change['kind']): Op | undefined {
  return EDIT_OPS.get(kind);
}

/** WebHDFS names most operations as the audit log does, in capitals. */
const REQUEST_OPS = new Map<string, Op>([
  ...[...MEANINGS].map(([cmd, { op }]): [string, Op] => [cmd.toUpperCase(), op]),
  ['LISTSTATUS_BATCH', 'list'],
]);

export function opOfRequest(op: string): Op {
  return REQUEST_OPS.get(op) ?? (op.startsWith('GET') ? 'stat' : 'other');
}

export function changesNames(op: Op): boolean {
  return op === 'create' || op === 'mkdir' || op === 'delete' || op === 'rename';
}

export function isLookUp(op: Op): boolean {
  return op === 'stat' || op === 'list';
}

export function isAccess(op: Op): boolean {
  return op === 'read' || isLookUp(op);
}

/** The commands that are known to change nothing. */
export const ACCESS_COMMANDS = [...MEANINGS].flatMap(([cmd, { op }]) => (isAccess(op) ? cmd : []));
