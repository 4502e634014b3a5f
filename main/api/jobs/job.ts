/** The entry of a job's process. It does one job and reports; its parent ends it. */
import { setFlagsFromString } from 'node:v8';
import { changeRules, correct, ingest, rederive } from '../../case/ingest.ts';
import { openCase } from '../../case/open.ts';
import type { verifyCase } from '../../case/verify/verify-case.ts';
import type { ExportOrder } from '../../export/export-case.ts';
import { messageOf } from '../errors.ts';
import { parent } from './parent.ts';

// A job discards far more than it keeps, and V8 would let the garbage grow to four times what is kept.
setFlagsFromString('--heap-growing-percent=25');

const exportCase = async (order: ExportOrder) => (await import('../../export/export-case.ts')).exportCase(order);

/** It takes no lock, which would keep a note from being saved for as long as it ran. */
const rollUp = async (casePath: string) =>
  (await import('../../case/queries/datasets.ts')).rollUp(openCase(casePath, { lock: false }));

const verify: typeof verifyCase = async (...given) =>
  (await import('../../case/verify/verify-case.ts')).verifyCase(...given);

const JOBS = { rollUp, ingest, correct, changeRules, rederive, verify, export: exportCase };

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobProgress<Name extends JobName> = Parameters<NonNullable<Parameters<(typeof JOBS)[Name]>[1]>>[0];
export type JobResult<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export interface JobOrder<Name extends JobName = JobName> {
  name: Name;
  input: JobInput<Name>;
}

export type JobReport<Name extends JobName = JobName> =
  | { type: 'progress'; progress: JobProgress<Name> }
  | { type: 'done'; result: JobResult<Name> }
  | { type: 'failed'; message: string };

async function work({ name, input }: JobOrder, report: (message: JobReport) => void) {
  try {
    // The order's type pairs a name with its input, but the compiler cannot follow that through a union.
    const result = await JOBS[name](input as never, (progress) => report({ type: 'progress', progress }));
    report({ type: 'done', result });
  } catch (error) {
    report({ type: 'failed', message: messageOf(error) });
  }
}

parent.listen((order: JobOrder) => void work(order, parent.send));
process.once('disconnect', () => process.exit(1));
