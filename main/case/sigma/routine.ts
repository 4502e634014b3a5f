/** Tells a scheduled job's matches from the rest. */
import type { Database } from 'better-sqlite3';
import { HOUR } from '../../correlate/clock/zones.ts';
import { entryOf } from '../../correlate/collections.ts';
import { statement } from '../queries/statement.ts';
import type { Match } from './windows.ts';

/** A weekly job has as many in a month. */
const OTHER_DAYS = 3;

export const ROUTINE_WORDS =
  ` It looks routine: on ${OTHER_DAYS} other days or more, at about that time, ` +
  'the same user matched this rule with at least half as many.';

const LEAD = `SELECT user, time_ms / ${HOUR} AS hour FROM event JOIN actor USING (actor_id) WHERE event_id = ?`;

export function routineAmong(db: Database, matches: Match[]): Set<Match> {
  const timed = matches.flatMap((match) => {
    const lead = statement<{ user: string | null; hour: number | null }>(db, LEAD).get(match.eventIds[0]);
    return lead && lead.user !== null && lead.hour !== null ? { match, user: lead.user, hour: lead.hour } : [];
  });
  // For each user and hour of the day, the greatest measure that began within an hour of it on each day.
  const greatest = new Map<string, Map<number, number>>();
  const daysAt = (user: string, hour: number) => entryOf(greatest, `${hour % 24} ${user}`, () => new Map());
  for (const { match, user, hour } of timed)
    for (const near of [hour - 1, hour, hour + 1])
      daysAt(user, near).set(near, Math.max(daysAt(user, near).get(near) ?? 0, match.measure));
  const routine = timed.filter(({ match, user, hour }) => {
    const alike = daysAt(user, hour)
      .entries()
      .filter(([other, measure]) => other !== hour && 2 * measure >= match.measure);
    return alike.take(OTHER_DAYS).toArray().length === OTHER_DAYS;
  });
  return new Set(routine.map(({ match }) => match));
}
