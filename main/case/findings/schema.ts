import { SEVERITIES } from './finding.ts';

export const FINDING_SCHEMA = `
CREATE TABLE finding (
  finding_id INTEGER PRIMARY KEY,
  rule TEXT NOT NULL,
  severity TEXT NOT NULL,
  title TEXT NOT NULL,
  summary TEXT NOT NULL,
  time_ms INTEGER,
  time_basis TEXT NOT NULL,
  file_id INTEGER,
  event_id INTEGER
);

CREATE TABLE finding_event (finding_id INTEGER NOT NULL, event_id INTEGER NOT NULL);
CREATE INDEX finding_event_by_finding ON finding_event (finding_id);

-- The records that a finding cites beside those of its events.
CREATE TABLE finding_record (
  finding_id INTEGER NOT NULL, source_id INTEGER NOT NULL, line INTEGER, offset INTEGER NOT NULL, length INTEGER NOT NULL
);
CREATE INDEX finding_record_by_finding ON finding_record (finding_id);

-- digest is of a record's offset and bytes. It is shared if another finding of the rule rests on the same record.
CREATE TABLE finding_anchor (
  finding_id INTEGER NOT NULL, digest TEXT NOT NULL, ref TEXT, is_shared INTEGER NOT NULL, UNIQUE (finding_id, digest)
);

-- A dismissal lapses if the finding's severity changes. Only its very words tell a finding from one that shares its record.
CREATE VIEW finding_dismissal AS
SELECT a.finding_id, d.dismissal_id
FROM finding_anchor a JOIN finding f ON f.finding_id = a.finding_id
JOIN dismissal d ON d.digest = a.digest AND d.rule = f.rule AND d.severity = f.severity
WHERE d.summary = f.summary OR NOT (a.is_shared OR d.is_shared);

CREATE VIEW findings AS
SELECT f.finding_id, f.rule, f.severity, f.time_ms, f.file_id, f.event_id, f.summary, f.title, f.time_basis,
  d.reason AS dismissed, d.written_ms AS dismissed_ms, nullif(d.summary, f.summary) AS dismissed_summary
FROM finding f
LEFT JOIN dismissal d ON d.dismissal_id = (SELECT max(dismissal_id) FROM finding_dismissal WHERE finding_id = f.finding_id)
ORDER BY d.reason IS NOT NULL, instr('${SEVERITIES.join()}', f.severity),
  f.finding_id NOT IN (SELECT finding_id FROM anomaly), f.time_ms NULLS FIRST, f.finding_id;

CREATE VIEW finding_citations AS
SELECT r.finding_id, NULL AS event_id, r.source_id, r.line, r.offset, r.length, s.sha256 || ':' || r.offset AS ref
FROM finding_record r LEFT JOIN source s ON s.source_id = r.source_id
UNION ALL
SELECT f.finding_id, f.event_id, k.source_id, e.line, e.offset, e.length, s.sha256 || ':' || e.offset
FROM finding_event f JOIN event e ON e.event_id = f.event_id JOIN kind k ON k.kind_id = e.kind_id
LEFT JOIN source s ON s.source_id = k.source_id;
`;
