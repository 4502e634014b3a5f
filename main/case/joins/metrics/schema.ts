export const METRIC_SCHEMA = `
-- Stamps whose zone is unknown are a series of their own, so that no series mixes two clocks.
CREATE TABLE metric (
  series_id INTEGER PRIMARY KEY,
  series TEXT NOT NULL,         -- cpu.usage_idle{cpu=cpu0,host=worker1}
  measurement TEXT, field TEXT NOT NULL, host TEXT,
  tags TEXT NOT NULL,           -- a JSON object, without the host
  time_basis TEXT NOT NULL,     -- the weakest among its points
  points INTEGER NOT NULL, first_ms INTEGER NOT NULL, last_ms INTEGER NOT NULL
);

-- The place is that of the whole row.
CREATE TABLE metric_point (
  series_id INTEGER NOT NULL, time_ms INTEGER NOT NULL, source_id INTEGER NOT NULL, offset INTEGER NOT NULL,
  line INTEGER NOT NULL, length INTEGER NOT NULL, value REAL NOT NULL,
  PRIMARY KEY (series_id, time_ms, source_id, offset)
) WITHOUT ROWID;

CREATE VIEW metric_series AS
SELECT series_id, series, measurement, field, host, tags, time_basis, points, first_ms, last_ms FROM metric;

CREATE VIEW metrics AS
SELECT m.series_id, m.series, m.measurement, m.field, m.host, m.tags, p.time_ms, m.time_basis, p.value,
  p.source_id, p.line, p.offset, p.length, s.sha256 || ':' || p.offset AS ref
FROM metric m JOIN metric_point p ON p.series_id = m.series_id LEFT JOIN source s ON s.source_id = p.source_id;
`;
