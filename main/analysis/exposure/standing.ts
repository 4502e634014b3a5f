/** Which part of a field's ACL applies to a reader, when the file's owner or the reader's groups may be unknown. */
import type { Access } from '../../case/queries/changes.ts';
import { ownVerdict } from '../access-rules.ts';

/** A reader needs both the file's permission and the field's. `shut-out` lacks the first, and so has no field. */
export const STANDINGS = ['owner', 'group', 'other', 'shut-out'] as const;
export type Standing = (typeof STANDINGS)[number];

export type Entitlement = 'entitled' | 'beyond' | 'unknown';

export type Membership = (user: string, group: string) => boolean | null;

type UnixClass = Exclude<Standing, 'shut-out'>;

/** Where each class has its `r` in nine letters. */
const READ_AT = { owner: 0, group: 3, other: 6 };

/** Each class that the reader may be in. As in Unix, the first that fits is the only one that counts. */
export function classesOf({ owner, owner_group }: Access, user: string | null, isMember: Membership): UnixClass[] {
  if (user !== null && user === owner) return ['owner'];
  const member = user === null || owner_group === null ? null : isMember(user, owner_group);
  const fits = { owner: user === null || owner === null, group: member !== false, other: member !== true };
  return (['owner', 'group', 'other'] as const).filter((each) => fits[each]);
}

/** For a read that the file's own permission never saw: of a copy, or of a block on a disk. */
export function standingsAround(access: Access, user: string | null, isMember: Membership): Standing[] {
  return classesOf(access, user, isMember).flatMap((own): Standing[] => {
    const isIn = (group: string) =>
      group === access.owner_group ? own === 'group' : user === null ? null : isMember(user, group);
    const verdict = ownVerdict(access, own === 'owner' ? access.owner : user, isIn);
    return verdict === 'no' ? ['shut-out'] : verdict === 'depends' ? [own, 'shut-out'] : [own];
  });
}

/** `sure` has the standings of which one is the reader's. `further` has those toward other files that may be in the data. */
export function entitlementTo(acl: string, sure: Standing[], further: Standing[] = []): Entitlement {
  const admits = (standing: Standing) => standing !== 'shut-out' && acl[READ_AT[standing]] === 'r';
  if (!sure.some(admits)) return 'beyond';
  return sure.every(admits) && further.every(admits) ? 'entitled' : 'unknown';
}
