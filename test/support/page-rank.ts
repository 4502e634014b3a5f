/** The paper's iteration as it is written, on sets of successors. Slow, and easy to check by eye. */
export function plainPageRank(nodes: number, from: ArrayLike<number>, to: ArrayLike<number>) {
  const successors = Array.from({ length: nodes }, () => new Set<number>());
  for (let edge = 0; edge < from.length; edge++) successors[from[edge]].add(to[edge]);
  successors.forEach((own, node) => own.size === 0 && own.add(node));
  for (let ranks = successors.map(() => 1 / nodes); ;) {
    const next = successors.map(() => 0.2 / nodes);
    successors.forEach((own, node) => own.forEach((other) => (next[other] += (0.8 * ranks[node]) / own.size)));
    if (next.reduce((sum, rank, node) => sum + Math.abs(rank - ranks[node]), 0) < 1e-12) return next;
    ranks = next;
  }
}
