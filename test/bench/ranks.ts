/** Ranks a generated warehouse for sharing and for dependency, beside the plain iteration on the same graph. */
import { ranksOf } from '../../main/analysis/datasets/ranks.ts';
import { plainPageRank } from '../support/page-rank.ts';
import { Random } from '../support/random.ts';

const EDGES_A_DATASET = 5;

function timed<Result>(work: () => Result): [Result, number] {
  const start = performance.now();
  return [work(), (performance.now() - start) / 1000];
}

export function benchRanks(edges = 1_000_000) {
  const nodes = Math.ceil(edges / EDGES_A_DATASET);
  const random = new Random('ranks');
  const from = Int32Array.from({ length: edges }, () => random.below(nodes));
  // Tables mostly draw on older ones. With few cycles, rank gathers slowly, which is the hard case.
  const to = from.map((consumer) => random.below(random.below(100) === 0 ? nodes : consumer));

  const [{ sharing, dependency }, seconds] = timed(() => ranksOf({ nodes, from, to }));
  const [plain, plainSeconds] = timed(() => [...plainPageRank(nodes, from, to), ...plainPageRank(nodes, to, from)]);
  const apart = [...sharing, ...dependency].reduce((sum, rank, index) => sum + Math.abs(rank - plain[index]), 0);
  if (!(apart < 1e-9)) throw new Error(`The ranks differ from the plain ones by ${apart}.`);
  console.log(
    `Both ranks of ${nodes.toLocaleString('en-US')} datasets with ${edges.toLocaleString('en-US')} edges: ` +
      `${seconds.toFixed(2)} s; the plain iteration: ${plainSeconds.toFixed(2)} s`,
  );
  return { seconds, plainSeconds };
}
