import type { Database } from 'better-sqlite3';
import type { Place, TimeBasis } from '../../correlate/facts.ts';
import { statement } from '../queries/statement.ts';

/** Sigma's levels, gravest first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low', 'informational'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** A finding cites this many events and this many records at most. Its summary gives the whole count. */
export const MAX_CITED = 50;

export interface Finding {
  /** In kebab case, such as `edit-gap`. */
  rule: string;
  severity: Severity;
  /** The same for every finding of the rule, such as "Transactions are missing". */
  title: string;
  /** Whole sentences that claim no more than what is cited. The time is shown beside them, in the reader's zone. */
  summary: string;
  /** Left out, it is that of the first event. */
  time?: { ms: number; basis: TimeBasis } | null;
  /** Left out, it is that of the first event. */
  fileId?: number | null;
  /** The first is the finding's own event. */
  eventIds?: number[];
  /** A dismissal is anchored to the first of these, or with none, to the first event. Give at least one of either. */
  records?: Place[];
}

interface Lead {
  ms: number | null;
  basis: TimeBasis;
  fileId: number | null;
}

const LEAD = `
  SELECT time_ms AS ms, time_basis AS basis, file_id AS fileId
  FROM event JOIN kind USING (kind_id) LEFT JOIN hold USING (hold_id) WHERE event_id = ?`;

/** The finding's own columns. */
export function columnsOf(db: Database, finding: Finding) {
  const { rule, severity, title, summary, eventIds: [event_id = null] = [] } = finding;
  const lead = statement<Lead>(db, LEAD).get(event_id);
  const { time = lead, fileId: file_id = lead?.fileId ?? null } = finding;
  return {
    rule,
    severity,
    title,
    summary,
    time_ms: time?.ms ?? null,
    time_basis: time?.basis ?? 'none',
    file_id,
    event_id,
  };
}

/** For any step of `JOINS`. Its events must have been flushed. Gives its id. */
export function addFinding(db: Database, finding: Finding): number {
  const { eventIds = [], records = [] } = finding;
  const id = statement(
    db,
    'INSERT INTO finding VALUES (NULL, @rule, @severity, @title, @summary, @time_ms, @time_basis, @file_id, @event_id)',
  ).run(columnsOf(db, finding)).lastInsertRowid;
  for (const each of eventIds.slice(0, MAX_CITED))
    statement(db, 'INSERT INTO finding_event VALUES (?, ?)').run(id, each);
  for (const { sourceId, line, offset, length } of records.slice(0, MAX_CITED))
    statement(db, 'INSERT INTO finding_record VALUES (?, ?, ?, ?, ?)').run(id, sourceId, line, offset, length);
  return Number(id);
}
