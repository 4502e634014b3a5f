/** Scores a case's series within fixed limits, and keeps the anomalies that are worth a finding. */
import type { Database } from 'better-sqlite3';
import { RULE_METHODS, scoreOf } from '../../correlate/anomalies/detector.ts';
import { episodesOf } from '../../correlate/anomalies/episodes.ts';
import { counted } from '../../correlate/counted.ts';
import { addFinding, type Finding } from '../findings/finding.ts';
import { statement } from '../queries/statement.ts';
import type { Anomaly } from './anomaly.ts';
import { countCalls } from './count.ts';
import { lanesOf, MAX_STEPS } from './lanes.ts';
import { MAX_GAP_STEPS, metricSeries, overallSeries, pointsOf, type Series, userSeries } from './series.ts';
import { callsFinding, graded, LEAST_RISE, UNUSUAL_CALLS } from './unusual-calls.ts';
import { incidentsOf, metricFinding, UNUSUAL_METRIC } from './unusual-metrics.ts';

export const ANOMALY_RULES = [...Object.values(UNUSUAL_CALLS), UNUSUAL_METRIC];

/** `points` holds for the counts and for the metrics apart, and so does `findings`. */
const LIMITS = { points: 2_000_000, htmPoints: 60_000, findings: 100 };

export function detectAnomalies(db: Database, limits = LIMITS): void {
  const note = (count: number, text: string) =>
    count > 0 && statement(db, 'INSERT INTO anomaly_note VALUES (?)').run(text);
  const lanes = lanesOf(db);
  for (const lane of lanes) countCalls(db, lane);
  note(lanes.filter(({ isCut }) => isCut).length, `Only the last ${counted(MAX_STEPS, 'hour')} of calls are counted.`);

  let [htmPoints, withoutHtm, unscored] = [0, 0, 0];
  const anomaliesIn = <Of extends Series>(all: Of[]): Anomaly<Of>[] => {
    let scored = 0;
    return all.flatMap((series) => {
      const points = scored < limits.points ? pointsOf(db, series) : null;
      if (!points) unscored++;
      if (!points || points.length <= series.quietPoints) return [];
      scored += points.length;
      // One user's count makes a finding only by a rise, which the rules alone see.
      const wantsHtm = !('user' in series) || series.user === null;
      const hasHtm = wantsHtm && htmPoints + points.length <= limits.htmPoints;
      if (hasHtm) htmPoints += points.length;
      else if (wantsHtm) withoutHtm++;
      const settings = { quietPoints: series.quietPoints, ...(hasHtm ? {} : { methods: RULE_METHODS }) };
      return episodesOf(points, settings, MAX_GAP_STEPS * series.stepMs).map((episode) => ({
        ...episode,
        series,
        fromMs: episode.first.timeMs,
        toMs: episode.last.timeMs + ('lane' in series ? series.stepMs : 1),
      }));
    });
  };
  const calls = graded(anomaliesIn([...overallSeries(lanes), ...userSeries(db, lanes, LEAST_RISE)]));
  const incidents = incidentsOf(anomaliesIn(metricSeries(db)));
  for (const anomaly of calls.slice(0, limits.findings)) keep(db, callsFinding(db, anomaly), [anomaly]);
  for (const incident of incidents.slice(0, limits.findings)) keep(db, metricFinding(db, incident), incident);

  const unlisted = Math.max(0, calls.length - limits.findings) + Math.max(0, incidents.length - limits.findings);
  note(unscored, `To bound the work of an ingest, ${unscored} of the series were not searched for findings.`);
  note(
    withoutHtm,
    `To bound the work of an ingest, ${withoutHtm} of the series were searched for findings without HTM.`,
  );
  note(unlisted, `The weakest anomalies, ${counted(unlisted, 'finding')} more, are not listed.`);
}

function keep(db: Database, finding: Finding, anomalies: Anomaly[]): void {
  const findingId = addFinding(db, finding);
  const insert = statement(db, 'INSERT INTO anomaly VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)');
  const ofFinding = statement<string>(db, 'SELECT time_basis FROM finding WHERE finding_id = ?').pluck().get(findingId);
  for (const { series, fromMs, toMs, peak, strength, reason } of anomalies) {
    const basis = 'basis' in series ? series.basis : ofFinding;
    insert.run(series.name, fromMs, toMs, basis, peak.timeMs, peak.value, scoreOf(strength), reason, findingId);
  }
}
