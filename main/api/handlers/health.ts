import { hasMetrics } from '../../analysis/health/choice.ts';
import { healthOf } from '../../analysis/health/health.ts';
import { causeText, omissions, RELATIVE } from '../../analysis/health/words.ts';
import { refShortener } from '../../case/queries/refs.ts';
import type { Handlers } from './handlers.ts';

export const healthHandlers: Handlers<'health'> = {
  'health.report': (request, { db }) => {
    if (!hasMetrics(db)) return null;
    const health = healthOf(db, request);
    const shorten = refShortener(db);
    const dips = (health.curve?.dips ?? []).map((dip) => ({
      ...dip,
      causes: dip.causes.map((cause) => ({
        text: causeText(cause),
        lost: cause.lost,
        ref: cause.ref && shorten(cause.ref),
      })),
    }));
    return { health, dips, notes: [RELATIVE, ...omissions(health)] };
  },
};
