/** Shares the points that a metric lost among the hosts. */
import type { Weighed } from './entropy.ts';
import type { Sampled } from './sampling.ts';

/** What one host's values of one metric took from one sample. */
export interface Pull {
  metric: Sampled;
  host: string | null;
  lost: number;
}

/**
 * Gives the pulls at a step, largest first. A host's share is how far it then was from its own best, so one that is
 * always the busiest is not blamed for being so.
 */
export function pullsOf(metrics: (Sampled & Weighed)[]): (step: number) => Pull[] {
  const measured = metrics.map((metric) => {
    const sign = metric.better === 'lower' ? 1 : -1;
    const hosts = Array.from(metric.hosts, ([host, values]) => {
      const best = values.reduce((least, value) => (sign * value < least ? sign * value : least), Infinity);
      return { host, distanceAt: (step: number) => sign * (values[step] ?? NaN) - best || 0 };
    });
    return { metric, hosts };
  });
  return (step) =>
    measured
      .flatMap(({ metric, hosts }): Pull[] => {
        const lost = metric.lost[step] ?? 0;
        if (lost === 0) return [];
        const total = hosts.reduce((sum, { distanceAt }) => sum + distanceAt(step), 0);
        // Every host that has a value is at its best.
        if (total === 0) return [{ metric, host: null, lost }];
        return hosts.map(({ host, distanceAt }) => ({ metric, host, lost: (lost * distanceAt(step)) / total }));
      })
      .filter(({ lost }) => lost > 0)
      .sort((a, b) => b.lost - a.lost);
}
