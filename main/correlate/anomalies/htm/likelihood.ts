/** Whether the memory has lately been more surprised than it usually is. */
import { Recent } from '../recent.ts';

/** The share of the active columns that were not predicted. */
export function surprise(active: number[], wasPredicted: (column: number) => boolean): number {
  return 1 - active.filter(wasPredicted).length / active.length;
}

export interface Fit {
  /** How many points the usual surprise is drawn from. */
  history: number;
  /** How many of the latest are averaged. */
  latest: number;
  /** Whether the history is of those averages, and not of single surprises. */
  isSmoothed: boolean;
  /** A series that was always predicted would otherwise alarm at the least slip. */
  leastMean: number;
  leastDeviation: number;
}

export class Likelihood {
  readonly #fit: Fit;
  readonly #history: Recent;
  readonly #latest: Recent;

  constructor(fit: Fit) {
    this.#fit = fit;
    this.#history = new Recent(fit.history);
    this.#latest = new Recent(fit.latest);
  }

  /** The anomaly likelihood: near 1 when the latest surprises are far above the usual, and 0.5 when they are usual. */
  next(surprised: number): number {
    const { isSmoothed, leastMean, leastDeviation } = this.#fit;
    this.#latest.add(surprised);
    if (!isSmoothed) this.#history.add(surprised);
    else if (this.#latest.isFull) this.#history.add(this.#latest.mean);
    const deviation = Math.max(this.#history.deviation, leastDeviation);
    if (deviation === 0 || this.#history.count === 0) return 0.5;
    return 1 - normalTail((this.#latest.mean - Math.max(this.#history.mean, leastMean)) / deviation);
  }
}

/** Past this many deviations the tail is under 1e-15, which is lost beside 1. */
const FAR = 8;

/** Q(z), from the series Φ(z) = 1/2 + φ(z)(z + z³/3 + z⁵/15 + …). */
function normalTail(z: number): number {
  if (Math.abs(z) >= FAR) return z > 0 ? 0 : 1;
  let sum = 0;
  for (let term = z, odd = 3; sum + term !== sum; term *= (z * z) / odd, odd += 2) sum += term;
  return Math.min(1, Math.max(0, 0.5 - (sum * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI)));
}
