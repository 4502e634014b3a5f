import { correlateMetrics } from '../../../correlate/metrics/metrics.ts';
import type { Draft } from '../join.ts';

export function joinMetrics(draft: Draft): void {
  const { db } = draft;
  const point = db.prepare('INSERT OR IGNORE INTO metric_point VALUES (?, ?, ?, ?, ?, ?, ?)');
  const twin = db.prepare(
    'SELECT 1 FROM metric_point WHERE series_id = ? AND time_ms = ? AND source_id != ? AND value = ?',
  );
  const series = db.prepare(
    'INSERT INTO metric VALUES (@id, @name, @measurement, @field, @host, @tags, @basis, @points, @firstMs, @lastMs)',
  );
  const found = correlateMetrics(draft, {
    add: (id, timeMs, value, source, { offset, line, length }) =>
      point.run(id, timeMs, source.id, offset, line, length, value).changes > 0,
    isElsewhere: (id, timeMs, value, source) => twin.get(id, timeMs, source.id, value) !== undefined,
  });
  for (const each of found) series.run(each);
}
