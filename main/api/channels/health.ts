import { z } from 'zod';
import type { Dip, Health } from '../../analysis/health/health.ts';
import { takes } from './signature.ts';
import { WINDOW } from './timeline.ts';

export type { Curve as HealthCurve, HealthSample } from '../../analysis/health/health.ts';

export interface HealthReport {
  health: Health;
  dips: (Pick<Dip, 'timeMs' | 'score'> & { causes: { text: string; lost: number; ref: string | null }[] })[];
  /** How to take the score, and what it leaves out. */
  notes: string[];
}

export const healthChannels = {
  /** Null if the case has no metrics. With no period, it is of all that they cover. */
  'health.report': takes({
    clock: z.enum(['absolute', 'wall']).optional(),
    period: WINDOW.span,
  }).gives<HealthReport | null>(),
};
