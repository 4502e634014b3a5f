export const ANOMALY_SCHEMA = `
-- The reads, deletes and refusals of each user in each step of time. Empty if the logs are too short to learn from.
CREATE TABLE call_count (
  nameservice TEXT, is_wall INTEGER NOT NULL, measure TEXT NOT NULL, user TEXT, start_ms INTEGER NOT NULL,
  count INTEGER NOT NULL, first_event_id INTEGER NOT NULL, last_event_id INTEGER NOT NULL
);
CREATE INDEX call_count_by_user ON call_count (measure, user, start_ms);

CREATE TABLE anomaly (
  anomaly_id INTEGER PRIMARY KEY, series TEXT NOT NULL, from_ms INTEGER NOT NULL, to_ms INTEGER NOT NULL,
  time_basis TEXT NOT NULL, peak_ms INTEGER NOT NULL, value REAL NOT NULL, score REAL NOT NULL, reason TEXT NOT NULL,
  finding_id INTEGER NOT NULL
);

-- A sentence on what the limits kept from being scored or listed.
CREATE TABLE anomaly_note (text TEXT NOT NULL);

CREATE VIEW anomalies AS
SELECT anomaly_id, series, from_ms, to_ms, time_basis, peak_ms, value, score, reason, finding_id FROM anomaly;
`;
