/** The examiner's patterns, which give datasets their layers. */
import type { Database } from 'better-sqlite3';
import { locate } from '../../readers/yarn/locations.ts';
import { statement } from '../queries/statement.ts';
import { type LayerPattern, LAYERS } from './rules.ts';

export const MAX_PATTERNS = 1000;
export const MAX_PATTERN_LENGTH = 1000;

export interface LayerChange {
  /** Each replaces the layer that its pattern had. */
  assign: LayerPattern[];
  remove: string[];
}

export function layerPatterns(db: Database): LayerPattern[] {
  const sql = `SELECT pattern, layer FROM layer_pattern ORDER BY instr('${LAYERS.join()}', layer), pattern`;
  return statement<LayerPattern>(db, sql).all();
}

export function storeLayerChange(db: Database, { assign, remove }: LayerChange): void {
  for (const pattern of remove.map(tidyPattern)) {
    if (db.prepare('DELETE FROM layer_pattern WHERE pattern = ?').run(pattern).changes === 0)
      throw new Error(`This case has no pattern ${pattern}. Give it as the list of layers has it.`);
  }
  const tidy = assign.map(({ pattern, layer }) => ({ pattern: tidyPattern(pattern), layer }));
  for (const [pattern, given] of Map.groupBy(tidy, (each) => each.pattern)) {
    const [layer, other] = new Set(given.map((each) => each.layer));
    if (other) throw new Error(`${pattern} is given as both ${layer} and ${other}. Choose one.`);
    db.prepare('INSERT OR REPLACE INTO layer_pattern VALUES (?, ?)').run(pattern, layer);
  }
  if (layerPatterns(db).length > MAX_PATTERNS)
    throw new Error(`A case holds at most ${MAX_PATTERNS} patterns. Use wildcards, or name a folder above them.`);
}

/** A path may be pasted as a URI, or with a closing slash. */
function tidyPattern(typed: string): string {
  const text = typed.trim().toWellFormed();
  if (text === '' || text.length > MAX_PATTERN_LENGTH)
    throw new Error(`Give a pattern of 1 to ${MAX_PATTERN_LENGTH} characters, such as /warehouse/base or sales.r_*.`);
  const pattern = locate(text)?.path ?? text;
  if (/^[^/*].*\//s.test(pattern))
    throw new Error(`${pattern} is neither an HDFS path nor a table's name. Begin a path with / or *.`);
  return pattern;
}
