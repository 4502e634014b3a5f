import type { Database } from 'better-sqlite3';
import { changeCase } from '../change.ts';
import { custodyHead } from '../custody/log.ts';
import { anchorFindings } from '../findings/anchors.ts';
import { addFinding } from '../findings/finding.ts';
import { LAYER_VIOLATION, layerViolations } from '../findings/layers.ts';
import { type RollUp, withLayers } from '../queries/datasets.ts';
import { type LayerChange, storeLayerChange } from './patterns.ts';

/**
 * Changes the patterns and their findings in place. `rolledUp` is of the case as `opened` has it.
 * A derivation adds these findings last, so they get the numbers here that a rebuild would give them.
 */
export function assignLayers(opened: Database, change: LayerChange, rolledUp: RollUp): void {
  changeCase(opened.name, (db) => {
    // Its rows' numbers would mean something else after a rebuild, and every rebuild is logged.
    if (custodyHead(db)?.hash !== custodyHead(opened)?.hash)
      throw new Error('Nothing was saved, since another Spoor has rebuilt the case. Open it again.');
    storeLayerChange(db, change);
    const old = `SELECT finding_id FROM finding WHERE rule = '${LAYER_VIOLATION.rule}'`;
    for (const table of ['finding_event', 'finding_record', 'finding_anchor', 'finding'])
      db.exec(`DELETE FROM ${table} WHERE finding_id IN (${old})`);
    for (const finding of layerViolations(db, withLayers(db, rolledUp))) addFinding(db, finding);
    anchorFindings(db);
  });
}
