import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

export const SPOOR = resolve(import.meta.dirname, '../../out/main/cli.js');

/** Runs a script in a process of its own, and gives its time and peak memory. */
export function measure(...args: string[]) {
  const hook = pathToFileURL(join(import.meta.dirname, 'report-memory.js')).href;
  const start = performance.now();
  const run = spawnSync(process.execPath, ['--import', hook, ...args], {
    maxBuffer: 1 << 29,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  if (run.status !== 0) throw new Error(`${args.join(' ')} failed:\n${String(run.stderr)}`);
  return {
    seconds: (performance.now() - start) / 1000,
    megabytes: Number(run.output[3]) / 1e6,
    stdout: String(run.stdout),
  };
}
