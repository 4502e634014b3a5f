/** The Numenta Anomaly Benchmark's standard profile, and its labelled series. */
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The labelled series may be read but not copied, so they live beside the checkout. */
export const NAB = process.env.SPOOR_NAB ?? resolve(import.meta.dirname, '../../../shared/nab');

/** For `describe.skipIf(lacksNab())`: says so when the tests are skipped. */
export function lacksNab() {
  if (existsSync(join(NAB, 'windows.json'))) return false;
  console.warn(`SKIPPED: NAB's series are not at ${NAB}. Set SPOOR_NAB to a folder that holds them and windows.json.`);
  return true;
}

/** First and last row, both included. */
export type Window = [number, number];

export interface Scored {
  windows: Window[];
  scores: ArrayLike<number>;
}

export interface Labelled {
  name: string;
  points: { timeMs: number; value: number }[];
  windows: Window[];
}

const FALSE_ALARM = 0.11;
const sigmoid = (x: number) => (x > 3 ? -1 : 2 / (1 + Math.exp(5 * x)) - 1);

/** What an alarm on each row after probation would be worth. */
function* alarmsOf({ windows, scores }: Scored) {
  for (let row = Math.min(Math.floor(0.15 * scores.length), 750); row < scores.length; row++) {
    const score = scores[row] ?? 0;
    const window = windows.findLast(([first]) => first <= row);
    if (!window) {
      yield { score, window: null, worth: -FALSE_ALARM };
      continue;
    }
    const [first, last] = window;
    const width = last - first + 1;
    yield row <= last
      ? { score, window, worth: sigmoid(-(last - row + 1) / width) / sigmoid(-1) }
      : { score, window: null, worth: FALSE_ALARM * sigmoid((row - last) / (width - 1)) };
  }
}

/** The standard score at each threshold that changes it, from never alarming downwards. */
function sweep(files: Scored[]) {
  const count = files.reduce((sum, { windows }) => sum + windows.length, 0);
  const alarms = files
    .flatMap((file) => [...alarmsOf(file)].filter(({ score }) => score > 0))
    .toSorted((a, b) => b.score - a.score);
  const earned = new Map<Window, number>();
  const results = [{ threshold: Infinity, score: 0, found: 0, falseAlarms: 0 }];
  let sum = -count;
  let falseAlarms = 0;
  for (const [index, { score, window, worth }] of alarms.entries()) {
    if (window) {
      const before = earned.get(window) ?? -1;
      earned.set(window, Math.max(before, worth));
      sum += Math.max(before, worth) - before;
    } else {
      sum += worth;
      falseAlarms++;
    }
    if (alarms[index + 1]?.score !== score)
      results.push({ threshold: score, score: (100 * (sum + count)) / (2 * count), found: earned.size, falseAlarms });
  }
  return results;
}

/** At the given threshold, or with none, at the best for these files. */
export function standardScore(files: Scored[], threshold?: number) {
  return sweep(files).reduce((chosen, each) =>
    (threshold === undefined ? each.score > chosen.score : each.threshold >= threshold) ? each : chosen,
  );
}

const msOf = (stamp = '') => Date.parse(`${stamp.replace(' ', 'T')}Z`);

/** The folder holds `windows.json` and the files that it names. */
export function labelledSeries(folder: string): Labelled[] {
  const labels: Record<string, [string, string][]> = JSON.parse(readFileSync(join(folder, 'windows.json'), 'utf8'));
  return Object.entries(labels).map(([name, spans]) => {
    const lines = readFileSync(join(folder, name), 'utf8').trim().split(/\r?\n/).slice(1);
    const points = lines
      .map((line) => line.split(','))
      .map(([stamp, value]) => ({ timeMs: msOf(stamp), value: Number(value) }));
    const windows = spans.map(([from, to]): Window => [
      points.findIndex(({ timeMs }) => timeMs >= msOf(from)),
      points.findLastIndex(({ timeMs }) => timeMs <= msOf(to)),
    ]);
    return { name, points, windows };
  });
}
