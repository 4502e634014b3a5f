/** Scores a file of metrics that is in no case. */
import { readFileSync, statSync } from 'node:fs';
import { scorer } from '../../analysis/anomalies/scores.ts';
import { QUIET_POINTS } from '../../correlate/anomalies/detector.ts';
import { entryOf } from '../../correlate/collections.ts';
import { counted } from '../../correlate/counted.ts';
import { readMetrics } from '../../readers/metrics/readers.ts';
import { seriesName } from '../../readers/metrics/row.ts';
import { type Loss, Refusal } from '../../readers/reader.ts';
import {
  type AnomaliesOptions,
  answerOf,
  checkThresholds,
  type ScoredRow,
  seriesNamed,
  shortNotices,
} from './anomalies.ts';
import type { Answer } from './command.ts';

const MAX_MIB = 256;
const MAX_VALUES = 2_000_000;
const TOO_LARGE = 'Split it, or ingest it and score the case.';
const LOSSES_TOLD = 5;

interface Row extends ScoredRow {
  timeMs: number;
}

export function anomaliesInFile(path: string, typed: string | undefined, options: AnomaliesOptions): Answer {
  checkThresholds(options);
  const { rows, notices } = rowsIn(path);
  const all = new Map<string, (Row & { value: number })[]>();
  for (const row of rows) {
    const points = entryOf(all, row.series, () => []);
    if (hasValue(row)) points.push(row);
  }
  const named = Array.from(all, ([name, points]) => ({
    name,
    points,
    length: points.length,
    quietPoints: QUIET_POINTS,
  }));
  const chosen = seriesNamed(named, typed);

  // One series at a time, since each detector takes megabytes.
  for (const { points, length, quietPoints } of chosen) {
    if (isNewestFirst(points)) {
      points.reverse();
      notices.add('The newest rows come first, so they were scored from the last row up.');
    }
    const score = scorer(length, { quietPoints, above: options.above, below: options.below });
    for (const point of points) Object.assign(point, score(point));
  }
  const names = new Set(chosen.map(({ name }) => name));
  const short = shortNotices(chosen.filter(({ length }) => length <= QUIET_POINTS));
  return answerOf(
    rows.filter(({ series }) => names.has(series)),
    [...notices, ...short],
    options,
  );
}

function hasValue(row: Row): row is Row & { value: number } {
  return row.value !== null;
}

function isNewestFirst(rows: Row[]): boolean {
  const steps = rows.slice(1).map(({ timeMs }, index) => timeMs - (rows[index]?.timeMs ?? timeMs));
  return steps.every((step) => step <= 0) && steps.some((step) => step < 0);
}

function rowsIn(path: string): { rows: Row[]; notices: Set<string> } {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory())
    throw new Error(`There is no file at ${path}. Give a case, or a file whose header is like timestamp,value.`);
  if (stats.size > MAX_MIB << 20) throw new Error(`${path} is over ${MAX_MIB} MiB. ${TOO_LARGE}`);
  const content = readFileSync(path);
  const bytes = {
    size: content.length,
    read: (offset: number, length: number) => content.subarray(offset, offset + length),
  };

  const rows: Row[] = [];
  const notices = new Set<string>();
  let losses = 0;
  const lose = ({ line, reason }: Loss) => ++losses <= LOSSES_TOLD && notices.add(`Line ${line}: ${reason}.`);
  try {
    for (const { stamp, stampText: timestamp, samples } of readMetrics(bytes, { otherLines: 0, lose })) {
      const timeMs = stamp.wallMs - (stamp.offsetMs ?? 0);
      for (const sample of samples)
        rows.push({ series: seriesName(sample), timestamp, timeMs, value: sample.value, score: null, reason: null });
      if (rows.length > MAX_VALUES) throw new Refusal(`It has over ${counted(MAX_VALUES, 'value')}. ${TOO_LARGE}`);
    }
  } catch (cause) {
    throw cause instanceof Refusal ? new Error(`${path} cannot be scored. ${cause.message}`, { cause }) : cause;
  }
  if (losses > LOSSES_TOLD) notices.add(`${counted(losses - LOSSES_TOLD, 'more line')} could not be read whole.`);
  return { rows, notices };
}
