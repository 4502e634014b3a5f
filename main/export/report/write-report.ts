/** One HTML file with no script, which loads nothing. */
import { hash } from 'node:crypto';
import { hasMetrics } from '../../analysis/health/choice.ts';
import type { Writer } from '../format.ts';
import { TextFile } from '../text-file.ts';
import { accountsSection } from './accounts.ts';
import { anomaliesSection } from './anomalies.ts';
import { datasetsSection } from './datasets.ts';
import { clocksSection, evidenceSection, limitsSection } from './evidence.ts';
import { exposedDatasets, exposureSection } from './exposure.ts';
import { findingsSection, notesSection } from './findings.ts';
import { front, GUIDE, titleOf } from './front.ts';
import { healthSection } from './health.ts';
import { Markup, markup } from './html.ts';
import { lineageSection } from './provenance.ts';
import { recordsSection } from './records.ts';
import { type Report, reportOn } from './report.ts';
import { keyStories, otherStories, selectedEvents } from './stories.ts';
import { STYLE } from './style.ts';
import { timelineSection } from './timeline.ts';

type Section = [title: string, content: (report: Report) => Iterable<Markup> | Promise<Markup[]>];

const POLICY = `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'`;

/** The findings come before any ref that could link to the records which they choose to quote. */
function sectionsOf(report: Report): Section[] {
  const { scope, keyFiles } = report;
  const isSelection = scope.of === 'selection';
  const sections: (Section | false)[] = [
    ['Findings', findingsSection],
    [`The examiner's notes`, notesSection],
    ['Timeline', timelineSection],
    scope.of === 'case' && ['When did it go wrong?', anomaliesSection],
    hasMetrics(report.db) && ['Was the cluster well?', healthSection],
    isSelection && ['The selected events', selectedEvents],
    !isSelection && keyFiles.length > 0 && ['Key files', keyStories],
    ['Lineage', lineageSection],
    !isSelection && ['Datasets', datasetsSection],
    scope.of === 'lineage' && ['The rest of the lineage', otherStories],
    exposedDatasets(report).length > 0 && ['What was exposed', exposureSection],
    ['Accounts', accountsSection],
    ['What the evidence cannot say', limitsSection],
    ['Clocks', clocksSection],
    ['Evidence', evidenceSection],
    ['Quoted records', recordsSection],
    scope.of === 'case' && [keyFiles.length > 0 ? 'All other files' : 'All files', otherStories],
  ];
  return sections.filter((section) => section !== false);
}

export const writeReport: Writer = async (subject, draft) => {
  const report = reportOn(subject);
  const sections = sectionsOf(report);
  using file = new TextFile(draft);
  const write = ({ source }: Markup) => file.write(`${source}\n`);

  write(markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${titleOf(report)}</title>
<style>${new Markup(STYLE)}</style></head><body>
${front(report)}
${GUIDE}
<nav aria-label="Contents"><ol>${sections.map(([title], index) => markup`<li><a href="#section-${index + 1}">${title}</a></li>`)}</ol></nav>
<main>`);
  for (const [index, [title, content]] of sections.entries()) {
    write(markup`<section><h2 id="section-${index + 1}">${index + 1}. ${title}</h2>`);
    for (const part of await content(report)) write(part);
    write(markup`</section>`);
  }
  write(markup`</main></body></html>`);
};
