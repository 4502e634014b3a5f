/** Runs rules on a case without changing it. */
import type { Database } from 'better-sqlite3';
import { ANOMALY_RULES } from '../anomalies/detect.ts';
import { type FindingRow, rankedFindings } from '../queries/findings.ts';
import { sigmaFindings } from '../sigma/findings.ts';
import { ruleFilesAt } from '../sigma/folder.ts';
import { parseRules } from '../sigma/parse.ts';
import type { Rule } from '../sigma/rule.ts';
import { RESERVED } from './detect.ts';
import { columnsOf, SEVERITIES } from './finding.ts';

export function rulesOnTrial(folder: string): Rule[] {
  return parseRules(ruleFilesAt(folder), (name) => RESERVED.includes(name));
}

/** The case's findings and those of the rules, ranked together. A rule stands in for the case's own of its name. */
export function findingsWith(db: Database, rules: Rule[]): FindingRow[] {
  const stored = rankedFindings(db);
  const lastId = stored.reduce((last, { finding_id }) => Math.max(last, finding_id), 0);
  const fresh = sigmaFindings(db, rules).map((finding, index) => ({
    ...columnsOf(db, finding),
    finding_id: lastId + 1 + index,
    dismissed: null,
    dismissed_ms: null,
    dismissed_summary: null,
  }));
  const names = new Set(rules.map(({ name }) => name));
  const standing = ({ dismissed, severity }: FindingRow) =>
    SEVERITIES.indexOf(severity) + (dismissed === null ? 0 : SEVERITIES.length);
  const isAnomaly = (finding: FindingRow) => ANOMALY_RULES.some(({ rule }) => rule === finding.rule);
  const time = ({ time_ms }: FindingRow) => time_ms ?? Number.MIN_SAFE_INTEGER;
  return [...stored.filter(({ rule }) => !names.has(rule)), ...fresh].sort(
    (a, b) => standing(a) - standing(b) || Number(isAnomaly(b)) - Number(isAnomaly(a)) || time(a) - time(b),
  );
}
