/** A warehouse's layers: base data, the key indicators that are built from it, and reports. */

export const LAYERS = ['base', 'indicator', 'report'] as const;
export type Layer = (typeof LAYERS)[number];

export interface LayerPattern {
  pattern: string;
  layer: Layer;
}

/** The rule that an edge breaks, if any. Null is a dataset that has no layer. */
export function brokenRule(source: Layer | null, target: Layer | null): string | null {
  if (target === 'base') return 'Base data may not be built from another dataset.';
  if (source !== 'report' || target === null) return null;
  return `${target === 'report' ? 'A report' : 'An indicator'} may not be built from a report.`;
}
