/** Spoor's whole ingest beside DuckDB's bare load, lnav's index and grep's scan of the same generated log. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { measure, SPOOR } from './measure.ts';
import { median } from './median.ts';
import { check } from './targets.ts';
import { writeAuditLog } from './workload.ts';

const DUCKDB = join(import.meta.dirname, 'duckdb-load.ts');
const megabytesOf = (...paths: string[]) => paths.reduce((sum, path) => sum + statSync(path).size, 0) / 1e6;

/** Another program's time. It must print the number of lines, or the row is left out, loudly. */
function timed(program: string, args: string[], home: string, lines: number) {
  const start = performance.now();
  const run = spawnSync(program, args, { encoding: 'utf8', env: { ...process.env, HOME: home, LC_ALL: 'C' } });
  if (run.stdout?.includes(String(lines))) return { seconds: (performance.now() - start) / 1000 };
  console.warn(`SKIPPED ${program}: ${run.error?.message ?? run.stderr}`);
  return undefined;
}

/** Leaves the case of the audit log alone at `casePath`. */
export function benchIngest(scratch: string, lines: number, rounds: number) {
  const folder = join(scratch, `lines-${lines}`);
  mkdirSync(folder);
  const [log, edits, casePath, pairedPath, database] = [
    'hdfs-audit.log',
    'edits',
    'case.spoor',
    'paired.spoor',
    'peer.duckdb',
  ].map((name) => join(folder, name));
  writeAuditLog(log, lines, edits);
  const logMegabytes = megabytesOf(log);
  const editMegabytes = megabytesOf(...readdirSync(edits).map((name) => join(edits, name)));
  console.log(
    `\n${lines.toLocaleString('en')} lines in ${logMegabytes.toFixed(0)} MB, and ${editMegabytes.toFixed(0)} MB of edits`,
  );

  // They take turns, so that whatever else the machine does falls on all.
  const runs = Array.from({ length: rounds }, () => {
    for (const path of [casePath, pairedPath, database]) rmSync(path, { force: true });
    return {
      duckdb: measure(DUCKDB, database, log),
      alone: measure(SPOOR, 'ingest', casePath, log),
      paired: measure(SPOOR, 'ingest', pairedPath, log, edits),
      grep: timed('grep', ['-c', '-F', 'callerContext=', log], folder, lines),
    };
  });
  const lnav = timed('lnav', ['-n', '-c', ';SELECT count(*) FROM all_logs', log], folder, lines);

  const count = (path: string, where: string) =>
    JSON.parse(measure(SPOOR, 'query', path, `SELECT count(*) AS n FROM events ${where}`, '--format', 'json').stdout)[0]
      .n;
  const unpaired = count(
    pairedPath,
    `WHERE op IN ('create', 'mkdir', 'rename', 'delete') AND (txid IS NULL OR user IS NULL)`,
  );
  if (
    [count(casePath, ''), count(pairedPath, ''), Number(runs[0].duckdb.stdout)].some((n) => n !== lines) ||
    unpaired > 0
  )
    throw new Error('Not every line was loaded and paired.');

  const secondsOf = (name: string) => median(runs.map((run) => run[name]?.seconds ?? NaN));
  const rowOf = (seconds: number, more = {}) => ({
    seconds: Number(seconds.toFixed(2)),
    'against DuckDB': Number((seconds / secondsOf('duckdb')).toFixed(2)),
    ...more,
  });
  const measured = (name: string, path: string, rawMegabytes: number) =>
    rowOf(secondsOf(name), {
      'peak MB': Math.round(Math.max(...runs.map((run) => run[name].megabytes))),
      'file MB': Math.round(megabytesOf(path)),
      '% of the logs': Math.round((100 * megabytesOf(path)) / rawMegabytes),
    });
  const alone = measured('alone', casePath, logMegabytes);
  const paired = measured('paired', pairedPath, logMegabytes + editMegabytes);
  console.table({
    'grep, a count': rowOf(secondsOf('grep')),
    'lnav, its index of lines': rowOf(lnav?.seconds ?? NaN),
    'DuckDB, load only': measured('duckdb', database, logMegabytes),
    'Spoor, whole ingest': alone,
    'Spoor, with edits': paired,
  });
  for (const [name, row, most] of [
    ['The ingest', alone, 1.25],
    ['The ingest with edits', paired, 2.5],
  ] as const) {
    check(`${name} against DuckDB`, row['against DuckDB'], most);
    check(`${name}, peak MB`, row['peak MB'], lines <= 2e6 && row === alone ? 500 : 750);
    check(`${name}, case as % of the logs`, row['% of the logs'], 40);
  }
  for (const path of [log, edits, pairedPath, database]) rmSync(path, { recursive: true });
  return { casePath, alone: alone.seconds, paired: paired.seconds };
}
