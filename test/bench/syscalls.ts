/** The ingest of each system-call log, against DuckDB's bare load of it. */
import { closeSync, openSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { auditLine, T0 } from '../support/generated.ts';
import { auditdProcess, fsShell, payload, proggerThread } from '../support/syscalls.ts';
import { measure, SPOOR } from './measure.ts';

const MAX_MEGABYTES = 500;
/** Pids come round again. */
const PIDS = 32_000;
const USERS = 40;
const FILES = 20_000;
const PACE_MS = 50;

const pathOf = (n: number) => `/data/team-${n % 100}/part-${n % FILES}.csv`;
const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('');

/** One `hdfs dfs -get`: its start, its connections and its local copy. No process is seen to end. */
const COMMANDS = {
  auditd(n: number, ms: number, user: string) {
    const java = auditdProcess(1000 + (n % PIDS), fsShell('-get', pathOf(n), `copy-${n}.csv`), {
      user,
      ppid: 500 + (n % 89),
    });
    const helper = auditdProcess(40_000 + (n % PIDS), ['dirname', '/opt/hadoop/bin/hdfs'], {
      user,
      ppid: 1000 + (n % PIDS),
    });
    return (
      java.exec(ms) +
      helper.exec(ms + 1) +
      java.connect(ms + 2) +
      java.connect(ms + 30, 9866, 41) +
      java.open(ms + 31, `copy-${n}.csv`, 42, 0o101)
    );
  },
  progger(n: number, ms: number, user: string) {
    const java = proggerThread(1000 + (n % PIDS), { user });
    const calls = ['getFileInfo', 'getBlockLocations'].map((method) => payload.call(n + 1, method, pathOf(n)));
    return (
      java.start(ms) +
      times(20, (index) => java.open(ms + 1, `/opt/hadoop/share/lib/library-${index}.jar`, 4) + java.close(ms + 1, 4)) +
      java.socket(ms + 2, 40) +
      java.write(ms + 3, 40, payload.greeting(n + 1, user) + calls[0]) +
      java.write(ms + 15, 40, calls[1]) +
      java.socket(ms + 30, 41) +
      java.write(ms + 30, 41, payload.readBlock(1_073_741_825 + n, 0, 4096)) +
      java.open(ms + 31, `copy-${n}.csv`, 42, 0o101) +
      java.close(ms + 32, 42) +
      java.close(ms + 33, '41s')
    );
  },
};

/** Writes the trace and the HDFS audit log of the same commands, and gives their number. */
function writeLogs(
  command: (n: number, ms: number, user: string) => string,
  trace: string,
  audit: string,
  bytes: number,
) {
  const [traceFd, auditFd] = [openSync(trace, 'w'), openSync(audit, 'w')];
  let n = 0;
  for (let written = 0; written < bytes; n++) {
    const [ms, user] = [T0 + PACE_MS * n + ((n * n) % 13), `user${n % USERS}`];
    written += writeSync(traceFd, command(n, ms, user));
    writeSync(
      auditFd,
      auditLine(ms + 10, 'getfileinfo', pathOf(n), { user }) + auditLine(ms + 20, 'open', pathOf(n), { user }),
    );
  }
  for (const fd of [traceFd, auditFd]) closeSync(fd);
  return n;
}

export function benchSyscalls(folder: string, megabytes: number): void {
  const names = ['trace.log', 'hdfs-audit.log', 'hosts', 'traced.spoor', 'traced.duckdb'];
  const [trace, audit, hosts, casePath, database] = names.map((name) => join(folder, name));
  const rows = Object.entries(COMMANDS).map(([format, command]) => {
    const commands = writeLogs(command, trace, audit, megabytes * 1e6);
    writeFileSync(hosts, '127.0.0.1 localhost\n192.0.2.17 edge\n');
    const size = statSync(trace).size / 1e6;
    const peer = measure(join(import.meta.dirname, 'duckdb-lines.ts'), database, trace);
    const ours = measure(SPOOR, 'ingest', casePath, trace, audit, hosts, '--zone', 'UTC');
    const sql = `
      SELECT count(*) AS n FROM events
      WHERE op = 'read' AND pid = 1000 + (time_ms - ${T0}) / ${PACE_MS} % ${PIDS}`;
    const [{ n: named }] = JSON.parse(measure(SPOOR, 'query', casePath, sql, '--format', 'json').stdout);
    if (named !== commands)
      throw new Error(`Of ${commands} reads in the ${format} log, ${named} have the right process.`);
    for (const name of names) rmSync(join(folder, name));
    if (ours.megabytes >= MAX_MEGABYTES) process.exitCode = 1;
    return {
      format,
      'log MB': Math.round(size),
      commands,
      'MB/s': Number((size / ours.seconds).toFixed(1)),
      'time against DuckDB': Number((ours.seconds / peer.seconds).toFixed(1)),
      [`peak MB (under ${MAX_MEGABYTES})`]: Math.round(ours.megabytes),
      "DuckDB's peak MB": Math.round(peer.megabytes),
    };
  });
  console.table(rows);
}
