/** Adding a later log to a large case, against ingesting that log alone and against a rebuild. */
import { closeSync, constants, copyFileSync, fsyncSync, mkdtempSync, openSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { measure, SPOOR } from './measure.ts';
import { median } from './median.ts';
import { busyCluster, writeCalls } from './workload.ts';

const LATER_LINES = 200_000;
const ROUNDS = 3;

/** `lines` are those of the case before anything is added. It leaves nothing in `parent`. */
export function benchAppend(parent: string, lines: number): void {
  const folder = mkdtempSync(join(parent, 'append-'));
  const at = (name: string) => join(folder, name);
  const calls = busyCluster();
  const logs = [lines, ...Array(ROUNDS).fill(LATER_LINES)].map((length, n) => {
    // To take from the generator itself would close it.
    writeCalls(at(`hdfs-audit.log.${n}`), Iterator.from({ next: () => calls.next() }).take(length));
    return at(`hdfs-audit.log.${n}`);
  });
  const ingest = (said: string, casePath: string, ...paths: string[]) => {
    const run = measure(SPOOR, 'ingest', at(casePath), ...paths);
    if (!run.stdout.includes(said)) throw new Error(`It did not say "${said}":\n${run.stdout}`);
    return run;
  };

  ingest('now holds', 'large.spoor', logs[0]);
  const rounds = logs.slice(1).map((log, n) => ({
    alone: ingest('now holds', `alone-${n}.spoor`, log),
    added: ingest('was continued', 'large.spoor', log),
  }));
  const again = ingest('already held', 'large.spoor', logs.at(-1));
  const copySeconds = secondsToCopy(at('large.spoor'), at('copy'));
  const caseBytes = statSync(at('large.spoor')).size;
  const rebuilt = ingest(`${(lines + ROUNDS * LATER_LINES).toLocaleString('en')} events`, 'rebuilt.spoor', ...logs);
  rmSync(folder, { recursive: true });

  const row = (...runs: { seconds: number; megabytes: number }[]) => ({
    seconds: Number(median(runs.map(({ seconds }) => seconds)).toFixed(2)),
    'peak MB': Math.round(Math.max(...runs.map(({ megabytes }) => megabytes))),
  });
  const [later, large] = [LATER_LINES, lines].map((count) => count.toLocaleString('en'));
  console.log(`\nA later log of ${later} lines, and a case of ${large} (${Math.round(caseBytes / 1e6)} MB at the end)`);
  console.table({
    'The log alone': row(...rounds.map(({ alone }) => alone)),
    'Added to the case': row(...rounds.map(({ added }) => added)),
    'Added once more': row(again),
    'All the logs anew': row(rebuilt),
  });
  console.log(`A bare copy of the case, which adding includes, takes ${copySeconds.toFixed(2)} s.`);
}

function secondsToCopy(from: string, to: string): number {
  const start = performance.now();
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  const copy = openSync(to, 'r+');
  fsyncSync(copy);
  closeSync(copy);
  const seconds = (performance.now() - start) / 1000;
  rmSync(to);
  return seconds;
}
