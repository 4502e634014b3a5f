/** Generates a busy cluster's audit log: jobs that read tables, write parts, rename their folders and delete old ones. */
import { closeSync, openSync, writeSync } from 'node:fs';
import { type Call, Journal } from './journal.ts';

const JOBS_AT_ONCE = 24;
export const START_MS = Date.UTC(2024, 2, 12);

function seeded(seed: number) {
  return (below: number) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
}

function* job(number: number, random: (below: number) => number, partitions: Map<string, string[]>, keep: number) {
  const user = `svc_team${number % 37}`;
  const id = `1710201600000_${String(number).padStart(4, '0')}`;
  const tableOf = (index: number) => `/warehouse/tablespace/managed/db${index % 12}/table_${index}`;
  const part = (index: number) => `part-${String(index).padStart(5, '0')}.snappy.parquet`;
  const address = () => `10.20.${random(4)}.${1 + random(60)}`;
  const caller =
    (ip: string, context: string) =>
    (cmd: string, src: string, dst?: string, mode?: string): Call => ({ user, ip, cmd, src, dst, mode, context });

  const master = caller(address(), `mr_appmaster_appattempt_${id}_000001`);
  const table = tableOf(random(300));
  const staging = `${table}/_temporary/${number}`;
  const inputTable = tableOf(random(300));
  const input = partitions.get(inputTable)?.at(-1) ?? `${inputTable}/dt=2024-03-01`;
  const tasks = 20 + random(21);
  yield master('listStatus', input);
  yield master('mkdirs', staging, undefined, 'rwxr-xr-x');
  for (let task = 0; task < tasks; task++) {
    const worker = caller(address(), `mr_attempt_${id}_m_${String(task).padStart(6, '0')}_0`);
    for (let read = 0; read < 4; read++) {
      const path = `${input}/${part(random(20))}`;
      yield worker('getfileinfo', path);
      yield worker('open', path);
    }
    yield worker('create', `${staging}/${part(task)}`, undefined, 'rw-r--r--');
    yield worker('getfileinfo', `${staging}/${part(task)}`);
  }
  const output = `${table}/dt=2024-03-12-${number}`;
  yield master('create', `${staging}/_SUCCESS`, undefined, 'rw-r--r--');
  yield master('rename', staging, output, 'rwxr-xr-x');
  const kept = [...(partitions.get(table) ?? []), output];
  partitions.set(table, kept);
  if (kept.length > keep) yield master('delete', kept.shift() ?? '');
}

/** Each table keeps its last `keep` partitions. */
export function* busyCluster(keep = 4): Generator<[Call, number]> {
  const random = seeded(1);
  const partitions = new Map<string, string[]>();
  let jobs = 0;
  const running = Array.from({ length: JOBS_AT_ONCE }, () => job(jobs++, random, partitions, keep));
  for (let timeMs = START_MS; ;) {
    const slot = random(JOBS_AT_ONCE);
    const next = running[slot].next();
    if (next.done) running[slot] = job(jobs++, random, partitions, keep);
    else yield [next.value, (timeMs += random(4))];
  }
}

function auditLine({ user, ip, cmd, src, dst = 'null', mode, context }: Call, timeMs: number): string {
  const stamp = new Date(timeMs).toISOString().slice(0, -1).replace('T', ' ').replace('.', ',');
  const perm = mode ? `${user}:hadoop:${mode}` : 'null';
  const tail = context ? `\tcallerContext=${context}` : '';
  return `${stamp} INFO FSNamesystem.audit: allowed=true\tugi=${user} (auth:TOKEN)\tip=/${ip}\tcmd=${cmd}\tsrc=${src}\tdst=${dst}\tperm=${perm}\tproto=rpc${tail}\n`;
}

/** Writes calls, each with its time, as an audit log, and if a folder is named, as the edits that they made. */
export function writeCalls(path: string, calls: Iterable<[Call, number]>, editsFolder?: string): void {
  const journal = editsFolder ? new Journal(editsFolder) : undefined;
  const file = openSync(path, 'w');
  let text = '';
  for (const [call, timeMs] of calls) {
    journal?.add(call, timeMs - 1);
    text += auditLine(call, timeMs);
    if (text.length < 1 << 20) continue;
    writeSync(file, text);
    text = '';
  }
  writeSync(file, text);
  closeSync(file);
  journal?.close();
}

export function writeAuditLog(path: string, lines: number, editsFolder?: string): void {
  writeCalls(path, busyCluster().take(lines), editsFolder);
}
