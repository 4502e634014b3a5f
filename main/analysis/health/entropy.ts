/** The entropy-weighted score. A metric weighs by how unevenly its goodness is spread over the period. */

export type Better = 'lower' | 'higher';

/** NaN is a missing sample. */
export interface Column {
  better: Better;
  values: ArrayLike<number>;
}

export interface Weighed {
  entropy: number;
  weight: number;
  /** The points that it took from each sample's 100. */
  lost: Float64Array;
}

export interface Scored {
  columns: Weighed[];
  /** From 0 to 100, or NaN. */
  scores: Float64Array;
  /** The share of the weight that each sample has values for. */
  present: Float64Array;
}

/** Of what the fullest sample has. With less, a score would mostly tell which metrics are missing. */
const LEAST_PRESENT = 0.5;
/** Means and rates of equal values differ by rounding, which must not be stretched to the whole scale. */
const ROUNDING = 1e-9;

/** Null if no metric varies. A sample is scored on the metrics that it has. */
export function entropyScore(columns: Column[]): Scored | null {
  const rated = columns.map(goodnessOf).map((goodness) => ({ goodness, entropy: entropyOf(goodness) }));
  const information = sum(rated.map(({ entropy }) => 1 - entropy));
  if (information === 0) return null;
  const weighed = rated.map((column) => ({ ...column, weight: (1 - column.entropy) / information }));

  const present = Float64Array.from({ length: columns[0]?.values.length ?? 0 }, (_, at) =>
    sum(weighed.map(({ goodness, weight }) => (Number.isNaN(goodness[at]) ? 0 : weight))),
  );
  const losses = weighed.map(({ goodness, entropy, weight }) => ({
    entropy,
    weight,
    lost: present.map((share, at) => (100 * weight * (1 - (goodness[at] ?? NaN))) / share || 0),
  }));
  const least = LEAST_PRESENT * present.reduce((a, b) => Math.max(a, b));
  const scores = present.map((share, at) =>
    share < least ? NaN : Math.max(0, 100 - sum(losses.map(({ lost }) => lost[at] ?? 0))),
  );
  return { columns: losses, scores, present };
}

/** 1 at the period's best value and 0 at its worst. A constant is at its best throughout. */
function goodnessOf({ better, values }: Column): Float64Array {
  const all = Float64Array.from(values);
  const known = all.filter((value) => !Number.isNaN(value));
  const min = known.reduce((a, b) => Math.min(a, b), Infinity);
  const max = known.reduce((a, b) => Math.max(a, b), -Infinity);
  const varies = max - min > ROUNDING * Math.max(Math.abs(min), Math.abs(max));
  if (!varies) return all.map((value) => (Number.isNaN(value) ? NaN : 1));
  return all.map((value) => (better === 'lower' ? max - value : value - min) / (max - min));
}

function entropyOf(goodness: Float64Array): number {
  const known = goodness.filter((value) => !Number.isNaN(value));
  if (known.every((value) => value === 1)) return 1;
  const total = sum(known);
  return (
    -sum(known.map((value) => (value === 0 ? 0 : (value / total) * Math.log(value / total)))) / Math.log(known.length)
  );
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}
