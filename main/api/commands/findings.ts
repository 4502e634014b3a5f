import type { Database } from 'better-sqlite3';
import { parseZone } from '../text/time.ts';
import { findingCitations, type FindingRow, rankedFindings } from '../../case/queries/findings.ts';
import { eventById } from '../../case/queries/history.ts';
import { refShortener } from '../../case/queries/refs.ts';
import { UsageError } from '../errors.ts';
import type { Format } from '../../analysis/text/formats.ts';
import { counted } from '../../correlate/counted.ts';
import type { Line } from '../text/line.ts';
import { type Answer, rowsOf, type Setting } from './command.ts';
import { refSpans, timeText } from './phrases.ts';

export interface FindingsOptions {
  rules?: string;
  zone: string;
  format: Format;
}

const COLUMNS = [
  'finding_id',
  'rule',
  'severity',
  'time_ms',
  'file_id',
  'event_id',
  'summary',
  'title',
  'time_basis',
  'dismissed',
  'ref',
] as const;
const REFS_SHOWN = 4;

export async function findings(setting: Setting, rule: string | undefined, options: FindingsOptions): Promise<Answer> {
  const zone = parseZone(options.zone);
  const list = options.rules === undefined ? rankedFindings : await withRules(setting, options.rules);
  const db = setting.open();
  const all = list(db);
  const chosen = all.filter((finding) => rule === undefined || finding.rule === rule);
  const notices = chosen.length > 0 ? [] : [noneNotice(all, rule)];
  if (options.format === 'table') return { notices, lines: linesOf(db, chosen, zone) };
  const rows = chosen.map((finding) => ({ ...finding, ref: refsOf(db, finding)[0] ?? null }));
  return { notices, ...rowsOf(COLUMNS, rows) };
}

async function withRules(setting: Setting, folder: string) {
  if (!setting.readsFiles) throw new UsageError('The console reads no files. Add rules in the Findings view.');
  const { rulesOnTrial, findingsWith } = await import('../../case/findings/trial.ts');
  const rules = rulesOnTrial(folder);
  return (db: Database) => findingsWith(db, rules);
}

function noneNotice(all: FindingRow[], rule: string | undefined): string {
  if (rule === undefined || all.length === 0)
    return 'No rule found anything. That does not show that nothing happened.';
  const rules = [...new Set(all.map((finding) => finding.rule))];
  return `No finding is of the rule ${rule}. The case has ${counted(all.length, 'finding')}, of ${rules.join(', ')}.`;
}

/** A finding of a rule on trial is not in the case, and has only its own event's. */
function refsOf(db: Database, { finding_id, event_id }: FindingRow): string[] {
  const refs = findingCitations(db, finding_id).map(({ ref }) => ref);
  const own = refs.length === 0 && event_id !== null ? eventById(db, event_id) : undefined;
  return own ? [own.ref] : [...new Set(refs)];
}

function* linesOf(db: Database, chosen: FindingRow[], zone: string): Generator<Line> {
  const shorten = refShortener(db);
  const indent = { text: '  ', style: 'lead' } as const;
  for (const [index, finding] of chosen.entries()) {
    const { finding_id, severity, rule, time_ms, time_basis, summary, dismissed } = finding;
    const refs = refsOf(db, finding);
    const more = refs.length > REFS_SHOWN ? ` and ${refs.length - REFS_SHOWN} more` : '';
    if (index > 0) yield '';
    yield [
      { text: `${severity}  ${rule}`, style: 'heading' },
      { text: `  ${timeText(time_ms, time_basis, zone)}  #${finding_id}`, style: 'faint' },
    ];
    yield [indent, summary];
    if (refs.length > 0) yield [indent, 'Evidence: ', ...refSpans(refs.slice(0, REFS_SHOWN), shorten), more];
    if (dismissed !== null) yield [indent, `Dismissed: ${dismissed}`];
    if (finding.dismissed_summary !== null) yield [indent, `It then read: ${finding.dismissed_summary}`];
  }
}
