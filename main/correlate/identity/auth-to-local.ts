/** `hadoop.security.auth_to_local`: the rules by which Hadoop turns a Kerberos principal into an account. */
import { RE2JS, type Matcher } from 're2js';

/** Far above any cluster's. With patterns that run in linear time, they bound what one principal can cost. */
const MAX_RULES_LENGTH = 1 << 20;
const MAX_NAME_LENGTH = 1024;

/** As in Hadoop, a filter ends at its first `)` and a substitution's parts hold no slash. */
const RULE =
  /\s*(?:DEFAULT|RULE:\[(?<components>\d+):(?<format>[^\]]*)\](?:\((?<filter>[^)]*)\))?(?:s\/(?<from>[^/]*)\/(?<to>[^/]*)\/(?<everywhere>g)?)?)\/?(?<lower>L)?/y;
const JAVA_SYNTAX = /\\Q.*?(?:\\E|$)|\\p\{(Upper|Lower|Alpha|Digit|Alnum|Punct|Space)\}|\\.|&&|[[\]]/gs;
const PRINCIPAL = /^([^/@]+)(?:\/([^/@]+))?(?:@([^/@]+))?$/;

export interface Rule {
  text: string;
  /** Null for `DEFAULT`. Otherwise it takes the realm and the components, and gives null if it does not apply. */
  apply: ((parts: string[]) => string | null) | null;
}

export interface Realm {
  /** From `krb5.conf`. */
  name: string | null;
  /** With the MIT mechanism, a name may keep its `@` or `/`. */
  isMit: boolean;
}

export interface Mapping {
  user: string;
  /** Null for a name that needs no rule, and for one that no rule applies to, which stays whole. */
  rule: string | null;
}

/** Throws where Hadoop would not start, and for a pattern that only a backtracking engine can run. */
export function parseRules(value: string): Rule[] {
  if (value.length > MAX_RULES_LENGTH) throw new Error('they are longer than the limit of 1 MiB');
  const [text, rules] = [value.trim(), [] as Rule[]];
  for (let at = 0; at < text.length; at = RULE.lastIndex) {
    RULE.lastIndex = at;
    const match = RULE.exec(text);
    if (!match?.groups) throw new Error(`"${text.slice(at, at + 60).trim()}" is no rule`);
    rules.push({ text: match[0].trim(), apply: match.groups.components === undefined ? null : applier(match.groups) });
  }
  return rules;
}

function applier({
  components,
  format = '',
  filter,
  from,
  to = '',
  everywhere,
  lower,
}: Partial<Record<string, string>>) {
  const [wanted, replaced] = [filter, from].map((pattern) =>
    pattern === undefined ? null : RE2JS.compile(fromJava(pattern)),
  );
  return (parts: string[]) => {
    if (parts.length - 1 !== Number(components)) return null;
    const base = format.replace(/\$(\d*)/g, (_, index: string) => parts[parseInt(index)] ?? fail());
    if (base.length > MAX_NAME_LENGTH) fail();
    if (wanted && !wanted.matches(base)) return null;
    const result = replaced ? substitute(base, replaced.matcher(base), to, everywhere !== undefined) : base;
    return lower ? result.toLowerCase() : result;
  };
}

/** RE2 spells Java's POSIX classes otherwise, and would silently misread a class within a class. */
function fromJava(pattern: string): string {
  let isInClass = false;
  return pattern.replace(JAVA_SYNTAX, (piece, posix?: string) => {
    if (posix !== undefined) return isInClass ? `[:${posix.toLowerCase()}:]` : `[[:${posix.toLowerCase()}:]]`;
    if (isInClass && (piece === '[' || piece === '&&')) throw new Error(`"${pattern}" has a class within a class`);
    if (piece === '[' || piece === ']') isInClass = piece === '[';
    return piece;
  });
}

class RuleFailed extends Error {}

function fail(): never {
  throw new RuleFailed();
}

function substitute(base: string, matcher: Matcher, to: string, everywhere: boolean): string {
  let [result, done] = ['', 0];
  while (matcher.find()) {
    result += base.slice(done, matcher.start()) + expand(to, matcher);
    done = matcher.end();
    if (result.length > MAX_NAME_LENGTH) fail();
    if (!everywhere) break;
  }
  return result + base.slice(done);
}

/** Java's replacement text: a backslash quotes, and a group's number takes as many digits as still name a group. */
function expand(to: string, matcher: Matcher): string {
  return to.replace(/\\(.?)|\$(?:\{(\w+)\}|(\d*))/gs, (_, quoted?: string, name?: string, digits: string = '') => {
    if (quoted !== undefined) return quoted || fail();
    if (name !== undefined)
      return Object.hasOwn(matcher.pattern().namedGroups(), name) ? (matcher.group(name) ?? '') : fail();
    let length = 0;
    while (length < digits.length && Number(digits.slice(0, length + 1)) <= matcher.groupCount()) length++;
    return length === 0 ? fail() : (matcher.group(Number(digits.slice(0, length))) ?? '') + digits.slice(length);
  });
}

/** Null where Hadoop refuses the name. With the default realm unknown, `DEFAULT` applies to none. */
export function mapName(name: string, rules: Rule[], realm: Realm): Mapping | null {
  const [, first, second, ownRealm] = PRINCIPAL.exec(name) ?? [];
  if (first === undefined ? !name.includes('@') : first === name) return { user: name, rule: null };
  if (first === undefined || name.length > MAX_NAME_LENGTH) return null;
  // Java prints a missing realm as "null".
  const parts = [ownRealm ?? 'null', first, ...(second === undefined ? [] : [second])];
  try {
    for (const { text, apply } of rules) {
      const user = apply ? apply(parts) : ownRealm === realm.name ? first : null;
      if (user !== null) return realm.isMit || !/[/@]/.test(user) ? { user, rule: text } : null;
    }
  } catch (error) {
    if (error instanceof RuleFailed) return null;
    throw error;
  }
  return realm.isMit ? { user: name, rule: null } : null;
}
