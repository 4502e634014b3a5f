/** Lines a second through `spoor sift` and its script, against grep. */
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { measure, SPOOR } from './measure.ts';
import { writeAuditLog } from './workload.ts';

const CHOSEN = '/warehouse/tablespace/managed/db7/table_7';

function secondsOf([program, ...args]: string[], from: string, to: string): number {
  const [input, output] = [openSync(from, 'r'), openSync(to, 'w')];
  const start = performance.now();
  const run = spawnSync(program, args, { stdio: [input, output, 'pipe'], env: { ...process.env, LC_ALL: 'C' } });
  const seconds = (performance.now() - start) / 1000;
  for (const file of [input, output]) closeSync(file);
  if (run.status !== 0) throw new Error(`${program} failed:\n${String(run.error ?? run.stderr)}`);
  return seconds;
}

export function benchSift(folder: string, lines: number): void {
  const made = ['unsifted.log', 'sift.py', 'grepped.log', 'sifted.log', 'scripted.log', 'sifted.spoor'];
  const [log, script, grepped, sifted, scripted, casePath] = made.map((name) => join(folder, name));
  writeAuditLog(log, lines);
  measure(SPOOR, 'sift', '--path', CHOSEN, '--script', script);
  const filters: [name: string, command: string[], output: string][] = [
    ['grep', ['grep', '-E', `cmd=(create|mkdirs|rename|delete)|src=${CHOSEN}/`], grepped],
    ['spoor sift', [process.execPath, SPOOR, 'sift', '--path', CHOSEN], sifted],
    ['sift.py', ['sh', script], scripted],
  ];
  const seconds = filters.map(([, command, output]) => secondsOf(command, log, output));
  if (!readFileSync(sifted).equals(readFileSync(scripted))) throw new Error('The command and the script disagree.');
  console.table(
    filters.map(([filter, , output], index) => ({
      filter,
      'lines a second': Math.round(lines / seconds[index]),
      'time against grep': Number((seconds[index] / seconds[0]).toFixed(1)),
      'bytes kept, %': Number(((100 * statSync(output).size) / statSync(log).size).toFixed(1)),
    })),
  );
  const ingest = measure(SPOOR, 'ingest', casePath, sifted, '--zone', 'UTC');
  console.log(`The sifted log took ${ingest.seconds.toFixed(1)} s and ${Math.round(ingest.megabytes)} MB to ingest.`);
  for (const name of made) rmSync(join(folder, name));
}
