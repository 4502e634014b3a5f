import type { Format } from '../../analysis/text/formats.ts';
import { rowsOf } from '../../api/commands/command.ts';
import { SLOW_ROLL_UP } from '../../api/commands/datasets.ts';
import { violationsIn } from '../../case/findings/layers.ts';
import { assignLayers } from '../../case/layers/assign.ts';
import { layerPatterns } from '../../case/layers/patterns.ts';
import { type Layer, LAYERS } from '../../case/layers/rules.ts';
import { openCase } from '../../case/open.ts';
import { idlePatterns, isQuickToRollUp, rollUp, withLayers } from '../../case/queries/datasets.ts';
import { counted } from '../../correlate/counted.ts';
import { printAnswer, say } from './output.ts';

export type LayersOptions = Partial<Record<Layer | 'remove', string[]>> & { format: Format };

export function layers(casePath: string, { format, remove = [], ...given }: LayersOptions): Promise<void> {
  const db = openCase(casePath);
  const assign = LAYERS.flatMap((layer) => (given[layer] ?? []).map((pattern) => ({ pattern, layer })));
  if (assign.length + remove.length > 0) {
    if (!isQuickToRollUp(db)) say(SLOW_ROLL_UP);
    const rolledUp = rollUp(db);
    assignLayers(db, { assign, remove }, rolledUp);
    for (const pattern of idlePatterns(db, rolledUp))
      say(`${pattern} gives no dataset its layer. "spoor datasets CASE" lists their paths and tables.`);
    const broken = violationsIn(withLayers(db, rolledUp)).length;
    say(
      `The layers' rules forbid ${broken} of ${counted(rolledUp.edges.length, 'edge')}.${broken > 0 ? ' Next: spoor findings CASE layer-violation' : ''}`,
    );
  } else if (layerPatterns(db).length === 0) say('No layer is assigned. Add one with --base, --indicator or --report.');
  return printAnswer(rowsOf(['layer', 'pattern'], layerPatterns(db)), format);
}
