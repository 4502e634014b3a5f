/** The detector on NAB's labelled series: what each part adds, and its speed. `node test/bench/anomalies.ts [FOLDER]` */
import { ALARM, Detector, type Method, RULE_METHODS } from '../../main/correlate/anomalies/detector.ts';
import { type Labelled, labelledSeries, lacksNab, NAB, standardScore } from '../support/nab.ts';

/** The peer: how many deviations a value lies from the mean of the 6,400 before it, worked out afresh at each point. */
function windowedGaussian({ points }: Labelled) {
  const values = Float64Array.from(points, ({ value }) => value);
  return values.map((value, row) => {
    const from = Math.max(0, row - 6400);
    let [sum, squares] = [0, 0];
    for (let at = from; at < row; at++) sum += values[at];
    const mean = sum / (row - from);
    for (let at = from; at < row; at++) squares += (values[at] - mean) ** 2;
    return 1 - 1 / (1 + Math.abs(value - mean) / Math.sqrt(squares / (row - from))) || 0;
  });
}

const using = (methods?: Method[]) => (file: Labelled) => {
  const detector = new Detector(methods && { methods });
  return file.points.map((point) => detector.next(point).score);
};

const DETECTORS = {
  'Windowed Gaussian (peer)': windowedGaussian,
  'Range rule alone': using(['range']),
  'HTM alone': using(['htm']),
  'Range rule and HTM': using(['range', 'htm']),
  'All rules, without HTM': using(RULE_METHODS),
  'All rules and HTM (Spoor)': using(),
};

/** One row for each detector, or none if the series are not there. Speed is by CPU time. */
export function benchAnomalies(files = lacksNab() ? [] : labelledSeries(NAB)) {
  if (files.length === 0) return [];
  const points = files.reduce((sum, file) => sum + file.points.length, 0);
  const rows = Object.entries(DETECTORS).map(([detector, scoresOf]) => {
    const start = process.cpuUsage();
    const scored = files.map((file) => ({ windows: file.windows, scores: scoresOf(file) }));
    const { user, system } = process.cpuUsage(start);
    const { score, found, falseAlarms } = standardScore(scored);
    return {
      detector,
      score: Number(score.toFixed(1)),
      found,
      falseAlarms,
      scoreAtAlarm: scoresOf === windowedGaussian ? null : Number(standardScore(scored, ALARM).score.toFixed(1)),
      pointsPerSecond: Math.round((points * 1e6) / (user + system)),
    };
  });
  return rows.map((row) => ({
    ...row,
    speedToPeer: Number((row.pointsPerSecond / rows[0].pointsPerSecond).toFixed(2)),
  }));
}

if (import.meta.main) console.table(benchAnomalies(process.argv[2] ? labelledSeries(process.argv[2]) : undefined));
