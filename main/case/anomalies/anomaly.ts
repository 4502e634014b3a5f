import type { Episode } from '../../correlate/anomalies/episodes.ts';
import type { Span } from './lanes.ts';
import type { Series } from './series.ts';

export interface Anomaly<Of extends Series = Series> extends Episode, Span {
  series: Of;
}

export function overlaps(a: Span, b: Span): boolean {
  return a.fromMs < b.toMs && b.fromMs < a.toMs;
}
