/** Generated records of Impala's lineage log and of Hive's LineageLogger, with their fields in the writers' order. */
import { stamp } from './generated.ts';

/** One column of each source goes into one of the target. With no target, it is a plain SELECT. */
function graphOf(sources: string[], target: string | null, more = (_table: string) => ({})) {
  const vertex = (table: string | null, id: number) => ({
    id,
    vertexType: 'COLUMN',
    vertexId: table === null ? 'amount' : `${table}.amount`,
    ...(table !== null && more(table)),
  });
  return {
    edges: [{ sources: sources.map((_, index) => index + 1), targets: [0], edgeType: 'PROJECTION' }],
    vertices: [target, ...sources].map(vertex),
  };
}

const textOf = (sources: string[], target: string | null) =>
  `${target === null ? '' : `insert into ${target} `}select amount from ${sources.join(', ')}`;

export function impalaLine(timeMs: number, sources: string[], target: string | null, more = {}) {
  const timestamp = Math.floor(timeMs / 1000);
  const record = {
    queryText: textOf(sources, target),
    queryId: `${timeMs.toString(16).padStart(16, '3')}:7f634aec00000000`,
    hash: '64ff0425ccdfaada53e3f2fd76f566f7',
    user: 'ines',
    timestamp,
    endTime: timestamp + 2,
    ...graphOf(sources, target, (tableName) => ({ metadata: { tableName, tableCreateTime: 1554750070 } })),
  };
  return `${JSON.stringify({ ...record, ...more })}\n`;
}

/** As a line of HiveServer2's own log. */
export function hiveLine(timeMs: number, sources: string[], target: string | null, more = {}) {
  const record = {
    version: '1.0',
    user: 'hugo',
    timestamp: Math.floor(timeMs / 1000),
    duration: 1500,
    jobIds: [],
    engine: 'mr',
    database: 'default',
    hash: '201fa8ddc618ef7f7d66aef4cdc731e4',
    queryText: textOf(sources, target),
    ...graphOf(sources, target),
  };
  return `${stamp(timeMs)}  INFO [HiveServer2-Background-Pool: Thread-211] hooks.LineageLogger: ${JSON.stringify({ ...record, ...more })}\n`;
}
