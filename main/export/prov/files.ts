/** A file, its versions, and the events that made, ended and used them. */
import { posix } from 'node:path';
import { seenAsOf } from '../../case/queries/flows.ts';
import { fileHistory, type Holder } from '../../case/queries/history.ts';
import { replicasOf } from '../../case/queries/provenance.ts';
import { imageRefs } from '../../case/queries/refs.ts';
import type { HistoryRow } from '../../case/queries/rows.ts';
import { snapshotParts } from '../../correlate/paths.ts';
import type { Subject } from '../format.ts';
import type { Ledger } from './ledger.ts';
import { idOf, say, stated, type Statement, typed } from './statement.ts';
import { type Change, isChange, type Versions } from './versions.ts';

const TYPES = { file: 'HFile', directory: 'HDirectory', symlink: 'HSymlink' };

export function fileEntity({ db, times }: Subject, file: Holder): Statement {
  return say('entity', [idOf('file', file.file_id)], {
    ...typed(file.type ? TYPES[file.type] : 'HDFSFile'),
    'prov:label': file.path,
    nameservice: file.nameservice,
    inode: file.inode,
    name: posix.basename(file.path),
    path: file.path,
    state: file.state,
    created: times.ofFile(file.created_ms, file.zone_unknown),
    deleted: times.ofFile(file.deleted_ms, file.zone_unknown),
    size: file.size,
    replication: file.replication,
    owner: file.owner,
    group: file.owner_group,
    permission: file.permission,
    acl: file.acl || null,
    ref: imageRefs(db, file.file_id).sort(),
  });
}

export function* versionStatements(ledger: Ledger, fileId: number, { all, deletion }: Versions): Generator<Statement> {
  const file = idOf('file', fileId);
  function* by(kind: 'wasGeneratedBy' | 'wasInvalidatedBy', entity: string, change: Change | null | undefined) {
    const event = change && ledger.event(change.event_id);
    if (!event) return;
    if (!change.at) ledger.outOfOrder.add(change.event_id);
    yield say(kind, [entity, event, change.at?.iso], { confidence: change.confidence });
  }

  yield* by('wasGeneratedBy', file, all[0]?.change);
  for (const [index, { id, number, path, change }] of all.entries()) {
    yield say('entity', [id], { ...typed('FileVersion'), 'prov:label': path, version: number, path });
    yield say('specializationOf', [id, file]);
    const [previous, next] = [all[index - 1], all[index + 1]];
    if (previous)
      yield say('wasDerivedFrom', [id, previous.id], { ...typed('prov:Revision'), confidence: change?.confidence });
    yield* by('wasGeneratedBy', id, change);
    yield* by('wasInvalidatedBy', id, next ? next.change : deletion);
  }
  yield* by('wasInvalidatedBy', file, deletion);
}

/** Block files, and what each event that changed nothing used. Only an event that took effect used anything. */
export function* usageStatements(subject: Subject, ledger: Ledger, file: Holder, versions: Versions) {
  const { db, times } = subject;
  const fileId = idOf('file', file.file_id);
  const blockFiles = new Map<string, string>();
  const snapshots = new Set<string>();

  function* blockFile(id: string, name: string, host: string | null, more = {}) {
    blockFiles.set(`${name} ${host}`, id);
    yield say('entity', [id], { ...typed('E4File'), 'prov:label': name, host, ...more });
    yield say('wasInfluencedBy', [id, fileId], typed('Coexistence'));
  }

  /** A snapshot's copy outlives the version that it shows, so it is an entity of its own. */
  function* snapshot(row: HistoryRow, path: string): Generator<Statement, string> {
    const taken = seenAsOf(db, { ...row, file_id: file.file_id, path });
    const id = idOf('file', `${file.file_id}-snapshot-${taken}`);
    if (snapshots.has(id)) return id;
    snapshots.add(id);
    yield say('entity', [id], { ...typed('SnapshotCopy'), 'prov:label': path, path });
    const shown = taken < row.event_id ? versions.asOf(taken)?.id : undefined;
    yield say('wasDerivedFrom', [id, shown ?? fileId], { via: 'snapshot', confidence: row.confidence });
    return id;
  }

  for (const { replica_id, block_id, host, size, ref, created_ms, deleted_ms } of replicasOf(db, file.file_id, -1)) {
    const [created, deleted] = [created_ms, deleted_ms].map((ms) => times.ofFile(ms, file.zone_unknown));
    yield* blockFile(idOf('replica', replica_id), `blk_${block_id}`, host, { size, created, deleted, ref });
  }

  for (const row of fileHistory(db, file.file_id)) {
    const event = row.outcome === 'done' && !isChange(row) && ledger.event(row.event_id);
    if (!event) continue;
    let at = stated(times.at(row.time_ms, row.time_basis));
    let used: string | undefined;
    if (row.mode === 'local') {
      const name = row.detail?.split(' ').at(-1) ?? '';
      if (!blockFiles.has(`${name} ${row.host}`))
        yield* blockFile(idOf('block-of-event', row.event_id), name, row.host);
      used = blockFiles.get(`${name} ${row.host}`);
    } else if (row.path !== null && snapshotParts(row.path)) {
      used = yield* snapshot(row, row.path);
    } else if (row.event_id < (versions.deletion?.event_id ?? Infinity)) {
      const version = versions.asOf(row.event_id);
      used = version?.id;
      if (at && version && (at.ms < version.notBeforeMs || at.ms > version.notAfterMs)) {
        ledger.outOfOrder.add(row.event_id);
        at = null;
      }
    }
    if (used) yield say('used', [event, used, at?.iso], { 'prov:role': row.op, confidence: row.confidence });
  }
}
