/** The statements that make an export's folders into tables. Every name is quoted: `user` and `offset` are reserved. */
import { PARTITION } from './partitions.ts';
import type { Table } from './tables.ts';

interface Dialect {
  command: string;
  /** How it spells the variable that holds the export's address. */
  root: string;
  create(name: string, columns: string[], isPartitioned: boolean): string;
  findPartitions(name: string): string;
}

const EXAMPLE = 'hdfs:///cases/payroll';
const quoted = (name: string) => `\`${name}\``;
const listed = (columns: string[]) => `(\n  ${columns.join(',\n  ')}\n)`;
const DAY_COLUMN = `${quoted(PARTITION)} STRING`;

const external: Dialect['create'] = (name, columns, isPartitioned) =>
  `CREATE EXTERNAL TABLE ${name} ${listed(columns)}\n${isPartitioned ? `PARTITIONED BY (${DAY_COLUMN})\n` : ''}STORED AS PARQUET`;
const recover: Dialect['findPartitions'] = (name) => `ALTER TABLE ${name} RECOVER PARTITIONS`;

export const DIALECTS: Record<string, Dialect> = {
  'hive.sql': {
    command: `beeline -u jdbc:hive2://HOST:10000/DATABASE --hivevar spoor_root=${EXAMPLE} -f hive.sql`,
    root: '${hivevar:spoor_root}',
    create: external,
    findPartitions: (name) => `MSCK REPAIR TABLE ${name}`,
  },
  'impala.sql': {
    command: `impala-shell -d DATABASE --var=spoor_root=${EXAMPLE} -f impala.sql`,
    root: '${var:spoor_root}',
    create: external,
    findPartitions: recover,
  },
  'spark.sql': {
    command: `spark-sql --database DATABASE -d spoor_root=${EXAMPLE} -f spark.sql`,
    root: '${spoor_root}',
    create: (name, columns, isPartitioned) =>
      isPartitioned
        ? `CREATE TABLE ${name} ${listed([...columns, DAY_COLUMN])}\nUSING PARQUET\nPARTITIONED BY (${quoted(PARTITION)})`
        : `CREATE TABLE ${name} ${listed(columns)}\nUSING PARQUET`,
    findPartitions: recover,
  },
};

export function ddlOf(dialect: Dialect, tables: Table[]): string {
  const statements = tables.flatMap(({ name, columns, time }) => {
    const typed = columns.map((column) => `${quoted(column.name)} ${column.type}`);
    const create = `${dialect.create(quoted(name), typed, time !== undefined)}\nLOCATION '${dialect.root}/${name}'`;
    return time === undefined ? [create] : [create, dialect.findPartitions(quoted(name))];
  });
  const heading = [
    'Copy this folder to the cluster, make an empty database, and run:',
    `  ${dialect.command}`,
    `Times are Unix milliseconds. ${PARTITION} is the UTC date of time_ms, start_ms or peak_ms.`,
    'Where time_basis is wall, the zone is unknown: time and day are as the log wrote them.',
  ];
  return `${heading.map((line) => `-- ${line}\n`).join('')}\n${statements.map((statement) => `${statement};\n`).join('\n')}`;
}
