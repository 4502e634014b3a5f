import type { Database } from 'better-sqlite3';
import type { Reason } from '../../correlate/anomalies/detector.ts';
import type { FindingRow } from './findings.ts';
import type { TimeBasis } from './rows.ts';
import { statement } from './statement.ts';

interface AnomalyRow {
  anomaly_id: number;
  series: string;
  from_ms: number;
  to_ms: number;
  time_basis: TimeBasis;
  peak_ms: number;
  value: number;
  score: number;
  reason: Reason;
  finding_id: number;
}

export type ShownAnomaly = AnomalyRow & Pick<FindingRow, 'severity' | 'summary' | 'event_id' | 'dismissed'>;

/** Those of these findings, in their order. */
export function anomaliesOf(db: Database, findings: FindingRow[]): ShownAnomaly[] {
  const all = Map.groupBy(statement<AnomalyRow>(db, 'SELECT * FROM anomalies').all(), ({ finding_id }) => finding_id);
  return findings.flatMap(({ finding_id, severity, summary, event_id, dismissed }) =>
    (all.get(finding_id) ?? []).map((anomaly) => ({ ...anomaly, severity, summary, event_id, dismissed })),
  );
}
