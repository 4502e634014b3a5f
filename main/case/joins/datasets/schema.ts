/**
 * Queries are stored. Datasets and their edges are not: rolling up a busy day's flows takes a pass over all its events,
 * which an ingest should not pay for. The views do it when they are asked.
 */
import { isData } from '../lineage/data-paths.ts';
import { FLOW_KINDS } from '../lineage/schema.ts';
import { datasetOf, folderOf, partitionOf, tableByLayout } from './folders.ts';

const NEVER = Number.MAX_SAFE_INTEGER;

/** What goes before the path in a dataset's name: its name service, if the case has several. */
export function serviceOf(fileId: string): string {
  return `CASE WHEN (SELECT count(DISTINCT nameservice) FROM source) > 1
    THEN coalesce((SELECT nameservice || ':' FROM file WHERE file_id = ${fileId}), '') ELSE '' END`;
}

export const inTrash = (path: string) => `${path} GLOB '*/.Trash/*'`;

/** The hold by which file `f` came to rest: its last outside the trash. */
const RESTING_HOLD = `coalesce(
  (SELECT hold_id FROM hold WHERE hold_id = f.last_hold_id AND NOT ${inTrash('path')}),
  (SELECT max(hold_id) FROM hold WHERE file_id = f.file_id AND alias IS NULL AND NOT ${inTrash('path')}),
  f.last_hold_id)`;

/** Joins `p`, the paths at which output `o` counts. One that it left before anyone read it there was only staging. */
const PLACES_OF_OUTPUT = `
  CROSS JOIN file f ON f.file_id = o.file_id
  CROSS JOIN hold p ON p.file_id = o.file_id AND (p.hold_id = ${RESTING_HOLD} OR p.alias IS NULL AND EXISTS (
    SELECT 1 FROM event r CROSS JOIN kind USING (kind_id)
    WHERE r.hold_id = p.hold_id AND r.event_id > o.event_id AND op = 'read' AND outcome = 'done'))`;

const ofEachKind = (select: (kind: (typeof FLOW_KINDS)[number]) => string) =>
  FLOW_KINDS.map(select).join(' UNION ALL ');

/** A flow's earliest read and latest write stand for each folder, and then for each dataset: if any pair is in order, they are. */
const ROLLED_UP = `
  WITH reads AS MATERIALIZED (${ofEachKind(
    ({ scope, inputs }) => `
    SELECT '${scope}' || flow_id || ' ' || quote(user) AS flow, confidence, ${serviceOf('i.file_id')} AS service,
      ${folderOf('path')} AS folder, min(coalesce(time_ms, 0)) AS ms, event_id, record_ref, rule
    FROM (${inputs}) i GROUP BY flow_id, user, confidence, service, folder`,
  )}),
  writes AS MATERIALIZED (${ofEachKind(
    ({ scope, outputs }) => `
    SELECT '${scope}' || flow_id || ' ' || quote(user) AS flow, confidence, ${serviceOf('o.file_id')} AS service,
      ${folderOf('p.path')} AS folder, max(coalesce(end_ms, ${NEVER})) AS ms, o.event_id, via, job_id
    FROM (${outputs}) o ${PLACES_OF_OUTPUT} GROUP BY flow_id, user, confidence, service, folder`,
  )}),
  homes AS MATERIALIZED (
    SELECT folder, ${datasetOf('folder')} AS home FROM (SELECT folder FROM reads UNION SELECT folder FROM writes)),
  sources AS MATERIALIZED (
    SELECT flow, confidence, service || home AS dataset, min(ms) AS ms, event_id, record_ref, rule
    FROM reads CROSS JOIN homes USING (folder) GROUP BY 1, 2, 3),
  targets AS MATERIALIZED (
    SELECT flow, confidence, service || home AS dataset, max(ms) AS ms, event_id, via, job_id
    FROM writes CROSS JOIN homes USING (folder) GROUP BY 1, 2, 3)
  SELECT s.dataset AS source, t.dataset AS target, via, job_id, min(s.confidence, t.confidence) AS confidence, rule,
    s.event_id AS read_event_id, t.event_id AS write_event_id, record_ref,
    max(min(s.confidence, t.confidence) || (${NEVER} - t.event_id))
  FROM targets t CROSS JOIN sources s USING (flow) WHERE s.dataset != t.dataset AND s.ms <= t.ms
  GROUP BY 1, 2, coalesce(job_id, flow)`;

const refOf = (eventId: string) => `(
  SELECT sha256 || ':' || offset FROM event CROSS JOIN kind USING (kind_id) CROSS JOIN source USING (source_id)
  WHERE event_id = ${eventId})`;

const citedAt = (row: string) =>
  `(SELECT sha256 FROM source WHERE source_id = ${row}.source_id) || ':' || ${row}.offset`;

/** Of the longest pattern that fits a dataset's path, a folder above it, or its table's name. */
export function assigned(column: 'layer' | 'pattern', path: string, table: string): string {
  return `(
    SELECT ${column} FROM layer_pattern
    WHERE ${path} || '/' GLOB pattern OR ${path} || '/' GLOB rtrim(pattern, '/') || '/*' OR ${table} GLOB lower(pattern)
    ORDER BY length(pattern) DESC, pattern LIMIT 1)`;
}

/** A dataset's name is a table's, or else holds a path. */
const PATH_IN_NAME = `CASE WHEN instr(dataset, '/') THEN substr(dataset, instr(dataset, '/')) END`;

/** Describes each `dataset` that a query gives, and keeps that query's `files` and `partitions`. */
export function described(datasets: string): string {
  return `
  WITH located AS MATERIALIZED (
    SELECT dataset, ${PATH_IN_NAME} AS path, sum(files) AS files, sum(partitions) AS partitions FROM (${datasets}) GROUP BY 1),
  named AS MATERIALIZED (
    SELECT l.*, coalesce(t.name, ${tableByLayout('l.path')}) AS table_name, t.confidence
    FROM located l LEFT JOIN sql_table t ON t.name = (SELECT min(name) FROM sql_table WHERE dataset = l.dataset))
  SELECT dataset, path, table_name,
    CASE WHEN path IS NOT NULL AND table_name IS NOT NULL THEN coalesce(confidence, 'inferred') END AS table_confidence,
    files, partitions, ${assigned('layer', 'path', 'table_name')} AS layer
  FROM named`;
}

const DATA_FILES = `
  SELECT f.file_id, ${serviceOf('f.file_id')} AS service, ${folderOf('h.path')} AS folder
  FROM file f CROSS JOIN hold h ON h.hold_id = ${RESTING_HOLD} WHERE f.type = 'file' AND ${isData('h.path')}`;

/** The datasets in which files came to rest, and those of the tables that queries name. */
export const HOLDERS = `
  SELECT dataset, sum(files) AS files, count(DISTINCT partition_name) AS partitions FROM (
    SELECT service || ${datasetOf('folder')} AS dataset, ${partitionOf('folder')} AS partition_name, count(*) AS files
    FROM (${DATA_FILES}) GROUP BY service, folder) GROUP BY 1
  UNION ALL SELECT dataset, 0, 0 FROM sql_table`;

export const DATASET_SCHEMA = `
-- A query of Hive's or Impala's, with its secrets masked.
CREATE TABLE sql_query (
  query_no INTEGER PRIMARY KEY, engine TEXT NOT NULL, query_id TEXT, job_id TEXT, user TEXT,
  start_ms INTEGER, end_ms INTEGER, time_basis TEXT NOT NULL, text TEXT NOT NULL, rule TEXT NOT NULL, confidence TEXT NOT NULL,
  source_id INTEGER NOT NULL, line INTEGER, offset INTEGER NOT NULL, length INTEGER NOT NULL
);

-- With no target, the query only read.
CREATE TABLE sql_flow (query_no INTEGER NOT NULL, source TEXT NOT NULL, target TEXT);

-- A table that no folder is tied to is a dataset of its own name, and has no rule or grade.
CREATE TABLE sql_table (
  name TEXT PRIMARY KEY, dataset TEXT NOT NULL, rule TEXT, confidence TEXT, location TEXT, source_id INTEGER, offset INTEGER
);
CREATE INDEX sql_table_by_dataset ON sql_table (dataset, name);

CREATE VIEW sql_queries AS
SELECT query_no, engine, query_id, job_id, user, start_ms, end_ms, time_basis, text, rule, ${citedAt('q')} AS ref FROM sql_query q;

CREATE VIEW sql_flows AS SELECT query_no, source AS source_table, target AS target_table FROM sql_flow;

CREATE VIEW sql_tables AS
SELECT name AS table_name, dataset, rule, confidence, location, ${citedAt('t')} AS ref FROM sql_table t;

CREATE VIEW layers AS SELECT pattern, layer FROM layer_pattern;

CREATE VIEW dataset_files AS
SELECT file_id, service || ${datasetOf('folder')} AS dataset, ${partitionOf('folder')} AS partition_name FROM (${DATA_FILES});

-- One row for each job, copy or query that made one dataset from another.
CREATE VIEW dataset_derivations AS
SELECT source, target, via, job_id, NULL AS query_no, a.user, e.time_ms, k.time_basis, r.confidence, r.rule,
  read_event_id, write_event_id, coalesce(${refOf('read_event_id')}, record_ref) AS read_ref, ${refOf('write_event_id')} AS write_ref
FROM (${ROLLED_UP}) r CROSS JOIN event e ON e.event_id = write_event_id CROSS JOIN kind k USING (kind_id)
LEFT JOIN actor a USING (actor_id)
UNION ALL
SELECT s.dataset, t.dataset, engine, job_id, query_no, user, coalesce(end_ms, start_ms), time_basis,
  min(q.confidence, coalesce(s.confidence, 'recorded'), coalesce(t.confidence, 'recorded')), q.rule,
  NULL, NULL, ${citedAt('q')}, ${citedAt('q')}
FROM sql_flow f CROSS JOIN sql_query q USING (query_no)
CROSS JOIN sql_table s ON s.name = f.source CROSS JOIN sql_table t ON t.name = f.target
WHERE s.dataset != t.dataset;

-- Each edge once. It cites a derivation that has its grade.
CREATE VIEW dataset_edges AS
SELECT source, target, count(*) AS derivations, max(confidence) AS confidence, via, job_id, query_no, read_ref, write_ref
FROM dataset_derivations WHERE confidence != 'ambiguous' GROUP BY source, target;

CREATE VIEW datasets AS ${described(`${HOLDERS}
  UNION ALL SELECT iif(side, source, target), 0, 0 FROM dataset_edges CROSS JOIN (SELECT 0 AS side UNION SELECT 1)`)};
`;
