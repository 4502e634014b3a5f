/** The records themselves, for the events that findings and notes rest on. */
import { tellEvent } from '../../analysis/story.ts';
import { type Citation, openRecord, type RawRecord, recordsBehind } from '../../case/queries/records.ts';
import { masked } from '../events.ts';
import { lines, markup, type Markup } from './html.ts';
import { gradeOf, QUOTED_OF_A_STORY, refOf, type Report, timeOf } from './report.ts';

const QUOTED_CHARACTERS = 1500;

export function* recordsSection(report: Report): Generator<Markup> {
  const { db, quoted, reveal } = report;
  yield quoted.size === 0
    ? markup`<p>No finding or note rests on an event, so none is quoted.</p>`
    : markup`<p>Those behind each noted event, the first events of each finding, and the first ${QUOTED_OF_A_STORY} lines in the story of a file that was asked about. A binary record is shown decoded.</p>`;
  const shown = new Set<string>();
  for (const eventId of [...quoted].sort((a, b) => a - b)) {
    for (const { sentence, time_ms, time_basis, grade } of tellEvent(db, eventId)) {
      yield markup`<h3 id="event-${eventId}" class="text">${masked(report, sentence)}</h3>
<p class="faint lead">${timeOf(report, time_ms, time_basis)} ${gradeOf(grade)}</p>`;
      for (const record of recordsBehind(db, eventId, { reveal })) {
        yield shown.has(record.ref)
          ? markup`<p class="faint"><small>Also ${refOf(report, record.ref)}by rule ${record.rule}, quoted above.</small></p>`
          : figure(report, record);
        shown.add(record.ref);
      }
    }
  }
}

export function quote(report: Report, citation: Citation): Markup {
  return figure(report, openRecord(report.db, citation, 0, report.reveal));
}

function figure(report: Report, { source, line, origin, origin_line, ref, rule, text }: RawRecord): Markup {
  const whole = masked(report, text).trimEnd();
  const more = whole.length - QUOTED_CHARACTERS;
  return markup`<figure class="record"><figcaption>${source}${line !== null && `, line ${line}`}${origin !== null && `, sifted from line ${origin_line} of ${origin}`} · ${refOf(report, ref)}${rule !== null && `· rule ${rule}`}${more > 0 && ` · its last ${more.toLocaleString('en-US')} characters are left out`}</figcaption>
<pre>${lines(whole.slice(0, QUOTED_CHARACTERS).toWellFormed())}</pre></figure>`;
}
