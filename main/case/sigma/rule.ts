import type { Severity } from '../findings/finding.ts';
import type { Predicate } from './predicate.ts';

interface Heading {
  /** What its findings have as `rule`. */
  name: string;
  title: string;
  level: Severity;
  /** The levels that a larger count earns, by rising count. */
  raisedLevels: [count: number, level: Severity][];
  /** The level of a match that the same user has at that time of day on other days too. */
  routineLevel: Severity | null;
  /** A template for `wording.ts`. */
  summary: string | null;
}

export interface EventRule extends Heading {
  type: 'events';
  predicate: Predicate;
  /** A burst of matches that agree in these fields is one finding. */
  foldBy: string[] | null;
}

export const MEASURES = ['event_count', 'value_count', 'value_sum', 'value_avg'] as const;
export const SEQUENCES = ['temporal', 'temporal_ordered'] as const;
export const OPERATORS = ['gt', 'gte', 'lt', 'lte', 'eq', 'neq'] as const;

export interface Step {
  rule: Rule;
  /** The fields to group by, and the one to measure, as this step names them. */
  groupBy: string[];
  field: string | null;
}

export interface Correlation extends Heading {
  type: (typeof MEASURES)[number] | (typeof SEQUENCES)[number];
  steps: Step[];
  spanMs: number;
  bounds: [operator: (typeof OPERATORS)[number], value: number][];
}

export type Rule = EventRule | Correlation;

export function isSequence({ type }: Rule): boolean {
  return type === 'temporal' || type === 'temporal_ordered';
}
