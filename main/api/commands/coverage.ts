import { coverageReport, type CoverageReport } from '../../analysis/coverage/coverage.ts';
import { siftNotice } from '../../analysis/sift/passes.ts';
import { NEEDS } from '../../readers/gives.ts';
import { UsageError } from '../errors.ts';
import type { Format } from '../../analysis/text/formats.ts';
import { counted } from '../../correlate/counted.ts';
import { type Answer, rowsOf, type Setting } from './command.ts';

const GOAL = ['type', 'condition', 'status'] as const;
const REASONS = ['missing', 'remedy'] as const;
const COUNTS = ['unique', 'ambiguous', 'unjoined'] as const;

export async function coverage(
  setting: Setting,
  typed: string | undefined,
  options: { format: Format },
): Promise<Answer> {
  const types = Object.keys(NEEDS);
  const wanted = types.find((type) => type.toLowerCase() === typed?.trim().toLowerCase());
  if (typed !== undefined && !wanted)
    throw new UsageError(`${typed} is no provenance type. Give one of ${types.join(', ')}.`);

  const db = setting.open();
  const report = await coverageReport(db);
  const isTable = options.format === 'table';
  // In a table, null would read as "unknown".
  const none = isTable ? '' : null;
  const rows = report.goals
    .filter(({ type }) => !wanted || type === wanted)
    .map(({ type, condition, status, missing, remedy, instances }) => ({
      type,
      condition,
      status,
      missing: missing ?? none,
      remedy: remedy ?? none,
      ...(instances ?? { unique: none, ambiguous: none, unjoined: none }),
    }));
  const columns = isTable ? [...GOAL, ...COUNTS, ...REASONS] : [...GOAL, ...REASONS, ...COUNTS];
  return { notices: [...summary(report), ...siftNotice(db)], ...rowsOf(columns, rows) };
}

function* summary({ goals, unplaced }: CoverageReport): Generator<string> {
  const proved = goals.filter(({ status }) => status === 'ok');
  yield `Logs of these kinds can rebuild ${proved.length} of ${goals.length} goals. The counts say how this case's own instances joined.`;
  if (unplaced > 0) yield `Left out of the counts, since their route is unknown: ${counted(unplaced, 'operation')}.`;
}
