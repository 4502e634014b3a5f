/** A counter, such as the bytes sent since a host started, is always at a new high. Its rate is what can be unusual. */
export interface Point {
  value: number;
  timeMs: number | null;
}

/** It never fell, and rose in most steps. */
export function isCounter(points: Point[]): boolean {
  const steps = points.slice(1).map(({ value }, index) => value - (points[index]?.value ?? value));
  return steps.every((step) => step >= 0) && steps.filter((step) => step > 0).length > steps.length / 2;
}

/** Gives each point's rate of change, or null where no time has passed. A restart shows as a rate below zero. */
export function rates(): (point: Point) => number | null {
  let last: Point | undefined;
  return (point) => {
    const before = last;
    last = point;
    if (!before) return null;
    const elapsed = point.timeMs === null || before.timeMs === null ? 1 : point.timeMs - before.timeMs;
    return elapsed > 0 ? (point.value - before.value) / elapsed : null;
  };
}
