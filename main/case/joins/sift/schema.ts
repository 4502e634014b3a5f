export const SIFT_SCHEMA = `
-- One row for each unbroken stretch of an audit log that a sift went through.
CREATE TABLE sift (
  sift_id INTEGER PRIMARY KEY,
  origin TEXT NOT NULL,
  asked TEXT NOT NULL,          -- JSON
  lines INTEGER,
  kept INTEGER NOT NULL,
  entries INTEGER,              -- as lines, but a record of several lines counts once, as in a source's tallies
  time_basis TEXT NOT NULL,
  first_ms INTEGER,
  last_ms INTEGER
);

CREATE TABLE sifted_line (
  source_id INTEGER NOT NULL, line INTEGER NOT NULL, sift_id INTEGER NOT NULL, origin_line INTEGER NOT NULL,
  PRIMARY KEY (source_id, line)
) WITHOUT ROWID;

CREATE VIEW sifts AS
SELECT sift_id, origin, asked, lines, kept, lines - kept AS left_out, time_basis, first_ms, last_ms FROM sift;
`;

/** The columns that say where a sifted line came from. They are NULL for any other record. */
export function originColumns(sourceId: string, line: string): string {
  const sifted = `FROM sifted_line o JOIN sift USING (sift_id) WHERE o.source_id = ${sourceId} AND o.line = ${line}`;
  return `(SELECT origin ${sifted}) AS origin, (SELECT origin_line ${sifted}) AS origin_line`;
}
