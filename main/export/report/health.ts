/** Was the cluster well: the score's curve, its lowest points, and the weights behind it. */
import { type Curve, healthOf } from '../../analysis/health/health.ts';
import { causeText, omissions, RELATIVE } from '../../analysis/health/words.ts';
import type { TimeBasis } from '../../case/queries/rows.ts';
import { markup, type Markup, table } from './html.ts';
import { refOf, type Report, timeOf } from './report.ts';

const [WIDTH, LEFT, HEIGHT, MARGIN] = [720, 28, 100, 8];
const HOSTS_SHOWN = 10;

export function* healthSection(report: Report): Generator<Markup> {
  const health = healthOf(report.db);
  const { curve, clock } = health;
  if (curve) {
    const { dips, metrics, hosts } = curve;
    yield markup`<p>${RELATIVE}</p>`;
    yield chart(report, curve, clock);
    const lows = dips.map(({ timeMs, score, causes }) => [
      timeOf(report, timeMs, clock),
      score.toFixed(1),
      causes.map(
        (cause) =>
          markup`<p class="text">−${cause.lost.toFixed(1)}: ${causeText(cause)} ${cause.ref !== null && refOf(report, cause.ref)}</p>`,
      ),
    ]);
    if (lows.length > 0) yield* table('dips', ['Lowest points', 'Score', 'Pulled down by'], lows);
    yield* table(
      'health',
      ['Metric', 'Mean points lost', 'Weight', 'Better'],
      metrics.map(({ name, isRate, better, weight, lost }) => [
        [name, isRate && ' (rate)'],
        lost.toFixed(1),
        `${(100 * weight).toFixed(1)}%`,
        better,
      ]),
    );
    yield* table(
      'health',
      ['Host', 'Mean points lost', 'Mostly by'],
      hosts.slice(0, HOSTS_SHOWN).map(({ host, lost, metric }) => [host ?? '(unknown)', lost.toFixed(1), metric]),
    );
  } else yield markup`<p>There is no score. ${health.why}</p>`;
  yield markup`<div class="limits faint">${omissions(health).map((sentence) => markup`<p>${sentence}</p>`)}</div>`;
}

function chart(report: Report, { samples, fromMs, toMs, stepMs, mean }: Curve, clock: TimeBasis): Markup {
  const xOf = (step: number) => (LEFT + (step * (WIDTH - LEFT)) / samples.length).toFixed(1);
  const yOf = (score: number) => (MARGIN + HEIGHT * (1 - score / 100)).toFixed(1);
  const path = samples.map(({ score }, step) =>
    score === null ? '' : `${samples[step - 1]?.score == null ? `M${xOf(step)} ` : 'V'}${yOf(score)}H${xOf(step + 1)}`,
  );
  const rules = [0, 50, 100].map(
    (score) =>
      markup`<path class="rule" d="M${LEFT} ${yOf(score)}H${WIDTH}"/><text class="faint" x="${LEFT - 5}" y="${yOf(score - 3)}" text-anchor="end">${score}</text>`,
  );
  return markup`<figure><svg viewBox="0 0 ${WIDTH} ${HEIGHT + 2 * MARGIN}" role="img" aria-label="Health score over time">${rules}<path class="score" d="${path}"/></svg>
<figcaption>Health from ${timeOf(report, fromMs, clock)} to ${timeOf(report, toMs - 1, clock)}, in steps of ${stepMs / 1000} s. Its mean is ${mean.toFixed(1)}. The curve breaks where too few metrics have values.</figcaption></figure>`;
}
