/** Words for what a change did to the examiner's tables. */
import type { KeptRow, RowChanges } from './kept-rows.ts';
import type { Act } from './log.ts';

const ROWS_NAMED = 3;

interface Wording {
  action: Act['action'];
  /** Rows that get the same name before and after are one thing, changed. */
  name(row: KeptRow): string;
}

const WORDINGS: Record<string, Wording> = {
  case_detail: { action: 'details', name: ({ name }) => `the case's ${name}` },
  mark: { action: 'note', name: ({ kind, label }) => `a ${kind} on "${label}"` },
  saved_query: { action: 'query', name: ({ name }) => `the saved query "${name}"` },
  layer_pattern: { action: 'layers', name: ({ pattern, layer }) => `the pattern ${pattern} for the ${layer} layer` },
  dismissal: { action: 'dismissal', name: ({ summary }) => `the dismissal of "${summary}"` },
};

/** One act for each table that changed. */
export function actsOf(changes: RowChanges): Act[] {
  return Object.entries(changes).map(([table, change]) => {
    const wording = WORDINGS[table] ?? { action: 'correction', name: () => `a row of ${table}` };
    const names = (rows: KeptRow[]) => new Set(rows.map((row) => wording.name(row)));
    const [added, removed] = [names(change.added), names(change.removed)];
    const sentences = [
      ...[...added].map((name) => `${removed.has(name) ? 'Changed' : 'Added'} ${name}.`),
      ...[...removed.difference(added)].map((name) => `Removed ${name}.`),
    ];
    const rest = sentences.length > ROWS_NAMED ? [`And ${sentences.length - ROWS_NAMED} more.`] : [];
    const summary = [...sentences.slice(0, ROWS_NAMED), ...rest].join(' ');
    return { action: wording.action, summary, detail: { rows: { [table]: change } } };
  });
}
