import { entryOf } from '../../../correlate/collections.ts';
import type { Place } from '../../../correlate/facts.ts';
import { groupsOf } from '../../../correlate/identity/groups.ts';
import { loginsOf } from '../../../correlate/identity/logins.ts';
import { readBy } from '../../../correlate/source.ts';
import { maskJobSecrets } from '../../../readers/common/mask-settings.ts';
import { partiesOf } from '../../../readers/common/ugi.ts';
import { IDENTITY_READERS } from '../../../readers/identity/readers.ts';
import { plainPath } from '../../queries/paths.ts';
import type { Draft } from '../join.ts';

type Value = string | number | boolean | null;

export function joinIdentity(draft: Draft): void {
  writeLogins(draft);
  writePrincipals(draft);
  writeGroups(draft);
  writeFieldAcls(draft);
}

function inserter({ db }: Draft, table: string): (...values: Value[]) => number {
  const marks = db.prepare<[string], string>(`SELECT '?' FROM pragma_table_info(?)`).pluck().all(table);
  const insert = db.prepare(`INSERT INTO ${table} VALUES (${marks.join()})`);
  return (...values) =>
    Number(insert.run(values.map((value) => (typeof value === 'boolean' ? Number(value) : value))).lastInsertRowid);
}

function writeLogins(draft: Draft): void {
  const [addKind, add] = [inserter(draft, 'login_kind'), inserter(draft, 'login')];
  const kinds = new Map<string, number>();
  for (const login of loginsOf(draft)) {
    const { sourceId, timeBasis, stage, succeeded, user, realUser, claimedUser, ugi, method, ip, host, protocol } =
      login;
    const shared = [
      sourceId,
      timeBasis,
      stage,
      succeeded,
      user,
      realUser,
      claimedUser,
      ugi,
      method,
      ip,
      host,
      protocol,
    ];
    const kindId = entryOf(kinds, shared.join('\0'), () => addKind(null, ...shared));
    add(kindId, login.offset, login.line, login.length, login.timeMs, login.reason && maskJobSecrets(login.reason));
  }
}

function writePrincipals(draft: Draft): void {
  const sql = `SELECT ugi FROM (SELECT ugi FROM actor UNION ALL SELECT ugi FROM login_kind) WHERE ugi GLOB '*[/@]*' GROUP BY ugi`;
  const parties = draft.db.prepare<[], string>(sql).pluck().all().map(partiesOf);
  const add = inserter(draft, 'principal');
  for (const name of new Set(parties.flatMap(({ effective, real }) => [effective.name, real?.name]))) {
    if (!name || !/[/@]/.test(name)) continue;
    const { user, basis, rule, source } = draft.names.of(name);
    add(name, user, basis, rule, source?.id ?? null);
  }
}

function writeGroups(draft: Draft): void {
  const { groups, memberships, accounts } = groupsOf(draft);
  const at = ({ sourceId, line, offset, length }: Place) => [sourceId, line, offset, length];
  const addGroup = inserter(draft, 'user_group');
  for (const { name, listsMembers, place } of groups) addGroup(name, listsMembers, ...at(place));
  const addMember = inserter(draft, 'membership');
  for (const { user, group, isPrimary, isAgreed, place } of memberships)
    addMember(user, group, isPrimary, isAgreed, ...at(place));
  const addAccount = inserter(draft, 'local_account');
  for (const user of accounts) addAccount(user);
}

function writeFieldAcls(draft: Draft): void {
  const add = inserter(draft, 'field_acl');
  for (const [source, reader] of readBy(draft.sources, IDENTITY_READERS.fieldSchemas)) {
    for (const { path, fields } of source.read(reader)) {
      source.records = fields.length;
      for (const [index, { name, type, acl }] of fields.entries())
        add(source.id, plainPath(path), index + 1, name, type, acl);
    }
  }
}
