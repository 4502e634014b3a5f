/** HDFS's permission check, for a user whose groups are unknown and a path whose attributes may be. */
import type { Access } from '../case/queries/changes.ts';

export type Verdict = 'yes' | 'depends' | 'unknown' | 'no';

/** One inode on the way to a file. The last must grant read, and each before it execute. */
export interface Gate extends Access {
  path: string;
}

export interface Judgement {
  verdict: Verdict;
  /** A clause that follows the verdict. It holds names just as the evidence has them. */
  reason: string;
}

/** Members of any of `admits` pass. With `others`, so does whoever is in none of `bars`. */
interface Rule {
  admits: string[];
  bars: string[];
  others: boolean;
  /** The entry that decides it. */
  basis: string;
}

interface AclEntry {
  type: string;
  name: string;
  bits: string;
}

const BITS = { r: 4, x: 1 };
const ACCESS_ENTRY = /^(user|group):(.*):([r-][w-][x-])$/s;

/** Default entries only seed new children, so they are left out. */
function entriesOf(acl: string | null): AclEntry[] {
  return (acl ?? '').split(',').flatMap((entry) => {
    const [, type, name = '', bits = ''] = ACCESS_ENTRY.exec(entry) ?? [];
    return type ? [{ type, name, bits }] : [];
  });
}

/** The users whom a gate treats by name. */
export function usersNamedBy({ owner, acl }: Access): string[] {
  const named = entriesOf(acl).filter(({ type }) => type === 'user');
  return [...(owner === null ? [] : [owner]), ...named.map(({ name }) => name)];
}

/** A string says what is unknown. */
function ruleAt({ owner, owner_group, permission, acl }: Access, user: string | null, need: 'r' | 'x'): Rule | string {
  if (permission === null || owner === null || owner_group === null) return 'permissions';
  const mode = parseInt(permission, 8);
  // With an ACL, the group bits are its mask.
  const [byOwner = false, byGroup = false, others = false] = [6, 3, 0].map((shift) => !!((mode >> shift) & BITS[need]));
  const outright = (passes: boolean, basis: string): Rule => ({ admits: [], bars: [], others: passes, basis });
  if (user === owner) return outright(byOwner, `as its owner, under mode ${permission}`);
  if (acl === null) return byGroup || others ? 'ACL' : outright(false, `under mode ${permission}`);

  const entries = entriesOf(acl);
  const own = entries.find(({ type, name }) => type === 'user' && name === user);
  if (own) {
    const isMasked = own.bits.includes(need) && !byGroup;
    const basis = `under the ACL entry user:${own.name}:${own.bits}${isMasked ? ', which the mask cancels' : ''}`;
    return outright(own.bits.includes(need) && byGroup, basis);
  }
  const groups =
    entries.length > 0 ? entries.filter(({ type }) => type === 'group') : [{ name: '', bits: need as string }];
  const namesOf = (some: { name: string }[]) => [...new Set(some.map(({ name }) => name || owner_group))];
  const admits = namesOf(groups.filter(({ bits }) => byGroup && bits.includes(need)));
  const bars = namesOf(groups).filter((name) => !admits.includes(name));
  return { admits, bars, others, basis: `under mode ${permission}${entries.length > 0 ? ' and its ACL' : ''}` };
}

/** Whether the file's own permission lets a user read. A `null` from `isMember` is a group that they may be in. */
export function ownVerdict(file: Access, user: string | null, isMember: (group: string) => boolean | null): Verdict {
  const rule = ruleAt(file, user, 'r');
  if (typeof rule === 'string') return 'unknown';
  const [admits, bars] = [rule.admits.map(isMember), rule.bars.map(isMember)];
  if (admits.includes(true) || (rule.others && bars.every((member) => member === false))) return 'yes';
  return admits.includes(null) || (rule.others && !bars.includes(true)) ? 'depends' : 'no';
}

function admitsAll({ others, bars }: Rule): boolean {
  return others && bars.length === 0;
}

/** The first rule that no choice of groups passes along with the rest. Joining all groups not ruled out is best. */
function impassable<Each extends Rule>(rules: Each[]): Each | undefined {
  const shunned = new Set<string>();
  for (let size = -1; size < shunned.size;) {
    size = shunned.size;
    for (const rule of rules) {
      if (rule.admits.some((group) => !shunned.has(group))) continue;
      if (!rule.others) return rule;
      for (const group of rule.bars) shunned.add(group);
    }
  }
  return undefined;
}

function conditionOf({ admits, bars, others }: Rule): string {
  const member = (groups: string[]) => `a member of group ${groups.join(' or ')}`;
  const ways = [admits.length > 0 && member(admits), others && `not ${member(bars)}`].filter(Boolean);
  return ways.length > 1 ? `either ${ways.join(', or ')}` : ways.join();
}

/** Whether the permissions let a user who is not a superuser read. A null user is anyone whom no gate names. */
export function judge(gates: Gate[], user: string | null): Judgement {
  const found = gates.map((gate, index) => {
    const isLast = index === gates.length - 1;
    return { gate, isLast, rule: ruleAt(gate, user, isLast ? 'r' : 'x') };
  });
  const rules = found.flatMap(({ rule, ...place }) => (typeof rule === 'string' ? [] : [{ ...rule, ...place }]));

  const stop = rules.find(({ admits, others }) => admits.length === 0 && !others);
  if (stop) {
    const lack = stop.isLast ? 'no read permission' : `no way through the folder ${stop.gate.path},`;
    return { verdict: 'no', reason: `${lack} ${stop.basis}` };
  }
  if (impassable(rules)) return { verdict: 'no', reason: 'each group that opens one step is shut out at another' };

  const doubt = found.findLast(({ rule }) => typeof rule === 'string');
  if (typeof doubt?.rule === 'string') {
    const whose = doubt.isLast ? `its ${doubt.rule}` : `the ${doubt.rule} of ${doubt.gate.path}`;
    return { verdict: 'unknown', reason: `the evidence does not give ${whose} at that time` };
  }
  const conditions = new Set(rules.filter((rule) => !admitsAll(rule)).map(conditionOf));
  if (conditions.size > 0) return { verdict: 'depends', reason: `only if ${[...conditions].join(', and ')}` };
  return { verdict: 'yes', reason: rules.at(-1)?.basis ?? '' };
}
