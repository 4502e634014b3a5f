/** `node test/bench/deep.ts`, after a build: chains of lineage at two depths. Four times the depth may take four times as long. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FORMAT_NAMES } from '../../main/export/formats.ts';
import { attemptOf, auditOf, shellCopy, task } from '../support/job-calls.ts';
import { measure, SPOOR } from './measure.ts';

const START = '/start/part';
const DEPTHS = [2500, 10_000];
const byTurns = (step: number) => (step === 0 ? START : `/side${step % 2}/part`);

/** The calls of one step. */
const SHAPES = {
  'jobs that each write a new folder': (step) =>
    task(attemptOf(step), [step === 0 ? START : `/step${step}/part`], `/step${step + 1}/part`),
  'jobs that each replace one folder': (step) => [
    ...task(attemptOf(step), [START], '/next/part'),
    ['delete', '/start'],
    ['rename', '/next', { dst: '/start', perm: 'mara:staff:rwxr-xr-x' }],
  ],
  'copies between two names': (step) => [...shellCopy(byTurns(step), byTurns(step + 1)), ['delete', byTurns(step)]],
  'appends to two files': (step) =>
    task(attemptOf(step), [byTurns(step)], byTurns(step + 1), step < 2 ? 'create' : 'append'),
};

function secondsAt(depth: number, shape) {
  const folder = mkdtempSync(join(tmpdir(), 'spoor-bench-'));
  try {
    const [log, casePath] = ['hdfs-audit.log', 'case.spoor'].map((name) => join(folder, name));
    writeFileSync(log, auditOf(Array.from({ length: depth }, (_, step) => shape(step)).flat())['hdfs-audit.log']);
    const exports = FORMAT_NAMES.map((format) => ['export', casePath, '--out', join(folder, format), '--as', format]);
    return [['ingest', casePath, log, '--zone', 'UTC'], ['taint', casePath, '/start', '--datasets'], ...exports].map(
      (args) => ({
        name: args[0] === 'export' ? args.at(-1) : args[0],
        seconds: measure(SPOOR, ...args).seconds,
      }),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

for (const [title, shape] of Object.entries(SHAPES)) {
  const [shallow, deep] = DEPTHS.map((depth) => secondsAt(depth, shape));
  console.log(`${title}, ${DEPTHS.join(' and ')} deep`);
  for (const [index, { name, seconds }] of shallow.entries())
    console.log(`  ${name}: ${seconds.toFixed(1)} s and ${deep[index].seconds.toFixed(1)} s`);
}
