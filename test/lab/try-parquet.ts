/** `node test/lab/try-parquet.ts`: real Spark SQL runs a Parquet export's DDL, and must then answer as `spoor query` does. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openCase } from '../../main/case/open.ts';
import { runQuery } from '../../main/case/queries/sql.ts';
import { canonical, warehouseEvidence } from '../support/warehouse.ts';

const LAB_HOME = '/tmp/spoor-lab';
const QUESTIONS = [
  'SELECT `user`, op, count(*) AS n, min(time_ms) AS first_ms, sum(bytes_served) AS bytes FROM events GROUP BY 1, 2',
  `SELECT f.path, h.user, count(*) AS n FROM file_history h JOIN files f ON f.file_id = h.file_id WHERE h.op = 'read' GROUP BY 1, 2`,
  'SELECT a.path AS source, b.path AS target, via FROM lineage JOIN files a ON a.file_id = source_file_id JOIN files b ON b.file_id = target_file_id',
  'SELECT name, max(`offset`) AS last_offset FROM citations c JOIN sources s ON s.source_id = c.source_id GROUP BY 1',
];
/** These make Spark skip partitions and row groups. */
const FILTERS = [
  [
    `SELECT event_id FROM events WHERE \`day\` = '2024-03-13'`,
    `SELECT event_id FROM events WHERE date(time_ms / 1000, 'unixepoch') = '2024-03-13'`,
  ],
  ['SELECT event_id FROM events WHERE `day` IS NULL', 'SELECT event_id FROM events WHERE time_ms IS NULL'],
  ['SELECT block_id FROM blocks WHERE block_id < -9000000000000000000'],
  [`SELECT event_id, path FROM events WHERE path > '/tmp' AND \`user\` IS NOT NULL`],
];

const folder = mkdtempSync(join(tmpdir(), 'spoor-parquet-'));
const [casePath, out, spark] = ['case.spoor', 'parquet', 'spark'].map((name) => join(folder, name));
const run = (command, args, options = {}) =>
  execFileSync(command, args, { encoding: 'utf8', maxBuffer: 1 << 30, stdio: 'pipe', ...options });
const spoor = (...args) => run(process.execPath, [join(import.meta.dirname, '../../main/hosts/cli/main.ts'), ...args]);

const QUICK_JVM = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];
const SPARK_SETTINGS = [
  'spark.sql.shuffle.partitions=1',
  'spark.sql.codegen.wholeStage=false',
  'spark.ui.enabled=false',
];
const SPARK_SQL = [
  join(spark, 'bin/spark-sql'),
  '--master=local[1]',
  `--driver-java-options=${QUICK_JVM.join(' ')}`,
  ...SPARK_SETTINGS.flatMap((setting) => ['--conf', setting]),
];

/** Runs the DDL and then the script, with a network and a metastore of its own. */
function runInSpark(script) {
  const cwd = join(folder, 'home');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'script.sql'), readFileSync(join(out, 'spark.sql'), 'utf8') + script);
  const isolated = ['--map-root-user', '--uts', '--net', '--pid', '--kill-child', 'bash', '-ec'];
  const command = [...SPARK_SQL, '-d', `spoor_root=file://${out}`, '-f', 'script.sql'];
  const env = { ...process.env, SPARK_HOME: spark, SPARK_LOCAL_IP: '127.0.0.1', LC_ALL: 'C.UTF-8' };
  return run('unshare', [...isolated, 'hostname localhost; ip link set lo up; "$@"; exit', 'bash', ...command], {
    cwd,
    env,
  });
}

function check(questions) {
  // Cells come as hexadecimal, since spark-sql prints tabs and line breaks as they are.
  const script = questions.map(({ sql, columns }, number) => {
    const cells = columns.map((column) => `hex(CAST(\`${column}\` AS STRING))`);
    return `SELECT 'answer ${number}', ${cells.join()} FROM (${sql}) q;\n`;
  });
  const lines = runInSpark(script.join('')).split('\n');
  const answers = Map.groupBy(
    lines.map((line) => line.split('\t')),
    ([label]) => label,
  );
  for (const [number, { sql, expected }] of questions.entries()) {
    const rows = (answers.get(`answer ${number}`) ?? []).map((cells) =>
      cells.slice(1).map((cell) => (cell === 'NULL' ? null : Buffer.from(cell, 'hex').toString())),
    );
    assert.deepEqual(canonical(rows), expected, `Spark differs on: ${sql}`);
  }
  const total = questions.reduce((sum, { expected }) => sum + expected.length, 0);
  console.log(`${questions.length} questions and ${total} rows agree with spoor query.`);
}

try {
  mkdirSync(LAB_HOME, { recursive: true });
  run('bash', ['-e', join(import.meta.dirname, 'fetch-spark.sh')], {
    env: { ...process.env, LAB_HOME, LAB_CLASSES: folder },
  });
  spoor('ingest', casePath, ...warehouseEvidence(join(folder, 'evidence')));
  spoor('export', casePath, '--as', 'parquet', '--out', out, '--reveal');
  const db = openCase(casePath);
  const asked = ([sql, inSpoor = sql]: string[]) => {
    const { columns, rows } = runQuery(db, inSpoor);
    return { sql, columns, expected: canonical(rows) };
  };
  const tables = readdirSync(out, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const whole = tables.map(({ name }) => [`SELECT * FROM \`${name}\``]);
  const questions = [...whole, ...FILTERS, ...QUESTIONS.map((sql) => [sql])].map(asked);
  db.close();
  check(questions);
} finally {
  rmSync(folder, { recursive: true });
}
