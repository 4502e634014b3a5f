import type { Reason } from './detector.ts';

/** Each goes on from "It". */
export const REASON_WORDS: Record<Reason, string> = {
  range: 'lay outside the range of all earlier values',
  'first-change': 'changed for the first time',
  hour: 'lay far outside its range at that time of day on earlier days',
  level: 'had lately averaged outside the range of its earlier averages',
  jitter: 'had lately varied far more, or far less, than before',
  htm: 'had lately taken a course that HTM had not learnt to expect',
  threshold: 'passed the fixed threshold',
};
