import { limitNotices, type Scored, scoredPoints, seriesNotices, tooLittle } from '../../analysis/anomalies/scores.ts';
import type { Format } from '../../analysis/text/formats.ts';
import { seriesOf } from '../../case/anomalies/series.ts';
import { ALARM, type Thresholds } from '../../correlate/anomalies/detector.ts';
import { UsageError } from '../errors.ts';
import { formatTime, parseZone } from '../text/time.ts';
import { type Answer, rowsOf, type Setting } from './command.ts';

export interface AnomaliesOptions extends Thresholds {
  alarms?: boolean;
  zone: string;
  format: Format;
}

export interface ScoredRow extends Scored {
  series: string;
  timestamp: string;
  value: number | null;
}

const COLUMNS = ['series', 'timestamp', 'value', 'score', 'reason'] as const;
const MAX_NAMED = 5;

export async function anomalies(
  setting: Setting,
  typed: string | undefined,
  options: AnomaliesOptions,
): Promise<Answer> {
  const zone = parseZone(options.zone);
  checkThresholds(options);
  const db = setting.open();
  const all = seriesOf(db);
  const chosen = all.length > 0 ? seriesNamed(all, typed) : [];
  const short = chosen.flatMap((series) => ('length' in series && series.length <= series.quietPoints ? series : []));
  const isOfCalls = typed === undefined || all.length === 0 || chosen.some((series) => 'lane' in series);
  const notices = [...(isOfCalls ? seriesNotices(db) : []), ...shortNotices(short), ...limitNotices(db)];

  const stampOf = (ms: number, isWall: boolean) =>
    options.format === 'table'
      ? formatTime(ms, isWall ? null : zone)
      : new Date(ms).toISOString().slice(0, isWall ? -1 : undefined);
  const rows = Iterator.from(chosen).flatMap((series) =>
    scoredPoints(db, series, options).map((point) => ({
      ...point,
      series: series.name,
      timestamp: stampOf(point.timeMs, series.isWall),
    })),
  );
  return answerOf(rows, notices, options);
}

export function checkThresholds({ above = Infinity, below = -Infinity }: Thresholds): void {
  if (below > above) throw new UsageError('Every value would alarm, since --below is more than --above. Swap them.');
}

/** The series of that name or, with none, those whose names have the text. */
export function seriesNamed<Series extends { name: string }>(all: Series[], typed: string | undefined): Series[] {
  if (typed === undefined) return all;
  const exact = all.filter(({ name }) => name === typed);
  const chosen =
    exact.length > 0 ? exact : all.filter(({ name }) => name.toLowerCase().includes(typed.trim().toLowerCase()));
  if (chosen.length > 0) return chosen;
  const names = all.slice(0, MAX_NAMED).map(({ name }) => name);
  throw new UsageError(`No series has "${typed}" in its name. Give part of one, such as ${names.join(' or ')}.`);
}

export function shortNotices(short: { name: string; length: number; quietPoints: number }[]): string[] {
  const named = short.slice(0, MAX_NAMED).map(({ name, length, quietPoints }) => tooLittle(name, length, quietPoints));
  return short.length > MAX_NAMED ? [...named, `The same holds for ${short.length - MAX_NAMED} more.`] : named;
}

export function answerOf(rows: Iterable<ScoredRow>, notices: string[], { alarms, format }: AnomaliesOptions): Answer {
  const shown = Iterator.from(rows)
    .filter(({ score }) => !alarms || (score ?? 0) >= ALARM)
    // In a table, null would read as "unknown".
    .map((row) => (format === 'table' ? { ...row, reason: row.reason ?? '' } : row));
  return { notices, ...rowsOf(COLUMNS, shown) };
}
