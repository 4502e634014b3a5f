import type { Database } from 'better-sqlite3';
import { capped } from '../findings/cap.ts';
import type { Finding } from '../findings/finding.ts';
import { Matcher } from './matcher.ts';
import { ROUTINE_WORDS, routineAmong } from './routine.ts';
import { isSequence, type Rule } from './rule.ts';
import type { Match } from './windows.ts';
import { worder } from './wording.ts';

/** What the rules find in a case, which may be open for reading alone. */
export function sigmaFindings(db: Database, rules: Rule[]): Finding[] {
  const matcher = new Matcher(db);
  return rules.flatMap((rule) => {
    const word = worder(db, rule);
    const matches = rule.routineLevel === null ? matcher.matches(rule) : [...matcher.matches(rule)];
    const routine = routineAmong(db, rule.routineLevel === null ? [] : [...matches]);
    const severityOf = (match: Match) =>
      (routine.has(match) ? rule.routineLevel : rule.raisedLevels.findLast(([count]) => match.measure >= count)?.[1]) ??
      rule.level;
    return capped(matches, severityOf, (match): Finding => {
      // A sequence comes to a head with its last step.
      const leadId = (isSequence(rule) ? match.triggers[0] : match.eventIds[0]) ?? 0;
      const behind = rule.type === 'events' ? [] : matcher.eventsBehind(rule, match.eventIds);
      return {
        rule: rule.name,
        title: rule.title,
        severity: severityOf(match),
        summary: word(match, leadId) + (routine.has(match) ? ROUTINE_WORDS : ''),
        eventIds: [...new Set([leadId, ...match.eventIds, ...behind])],
      };
    });
  });
}
