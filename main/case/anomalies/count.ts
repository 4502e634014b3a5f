import type { Database } from 'better-sqlite3';
import type { Lane } from './lanes.ts';
import { COUNTED_KINDS, IS_COUNTED, prepareWeights, WEIGHT } from './measures.ts';

const COUNT = `
  INSERT INTO call_count
  WITH counted AS MATERIALIZED (${COUNTED_KINDS})
  SELECT @nameservice, @isWall, measure, user, step * @stepMs, sum(count), min(first_id), max(last_id)
  FROM (
    SELECT time_ms / CAST(@stepMs AS INTEGER) AS step, kind_id, actor_id, sum(${WEIGHT}) AS count,
      min(event_id) AS first_id, max(event_id) AS last_id
    FROM event e NOT INDEXED WHERE ${IS_COUNTED} AND time_ms >= @fromMs GROUP BY 1, 2, 3)
  JOIN counted USING (kind_id) JOIN actor USING (actor_id)
  GROUP BY measure, user, step ORDER BY measure, user, step`;

/** Fills `call_count` for a lane. It is the only pass over all the events. */
export function countCalls(db: Database, { nameservice, isWall, stepMs, fromMs }: Lane): void {
  prepareWeights(db);
  db.prepare(COUNT).run({ nameservice, isWall, stepMs, fromMs });
}
