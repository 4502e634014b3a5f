/** Which events are counted, and for how much. The counts and the look behind them both follow this. */
import type { Database } from 'better-sqlite3';
import { COMPUTED } from '../sigma/fields.ts';

export const MEASURES = ['reads', 'deletes', 'refusals'] as const;
export type Measure = (typeof MEASURES)[number];

export const NOUNS: Record<Measure, string> = { reads: 'read', deletes: 'delete', refusals: 'refused call' };

/** The kinds of event that an audit log shows and that count, for the parameters `@nameservice` and `@isWall`. */
export const COUNTED_KINDS = `
  SELECT * FROM (
    SELECT kind_id, op, CASE
      WHEN outcome = 'refused' OR allowed = 0 THEN 'refusals' WHEN outcome = 'no_effect' THEN NULL
      WHEN op = 'read' THEN 'reads' WHEN op IN ('delete', 'rename') THEN 'deletes' END AS measure
    FROM kind JOIN source USING (source_id)
    WHERE format IN ('hdfs-audit', 'hdfs-audit-sifted') AND nameservice IS @nameservice
      AND (kind.time_basis = 'wall') = @isWall)
  WHERE measure IS NOT NULL`;

const isInTrash = (hold: string) => `EXISTS (SELECT 1 FROM hold WHERE hold_id = ${hold} AND instr(path, '/.Trash/'))`;

/** Of the event `e`, where `counted` names `COUNTED_KINDS`. A rename counts only as a move to the trash. */
export const IS_COUNTED = `
  e.kind_id IN (SELECT kind_id FROM counted)
  AND (e.kind_id NOT IN (SELECT kind_id FROM counted WHERE op = 'rename' AND measure = 'deletes')
    OR ${isInTrash('e.dst_hold_id')} AND NOT ${isInTrash('e.hold_id')})`;

/** What it counts for: a deleted folder, for the files known to have been in it. It needs `prepareWeights`. */
export const WEIGHT = `
  CASE WHEN e.kind_id IN (SELECT kind_id FROM counted WHERE measure = 'deletes')
    THEN coalesce((SELECT max(files) FROM temp.swept WHERE swept.event_id = e.event_id), 1) ELSE 1 END`;

export function prepareWeights(db: Database): void {
  db.exec(COMPUTED.get('file_count')?.setUp ?? '');
}
