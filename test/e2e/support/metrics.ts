import { join } from 'node:path';
import { writeTree } from '../../support/archives.ts';
import { troubledCluster } from '../../support/metrics.ts';
import { PAYROLL } from './workbench.ts';

const SAMPLE_BEGINS_MS = Date.parse('2026-12-30T22:54:54Z');

/** The sample's NameNode, and generated metrics for the two minutes that its logs cover. */
export function evidenceWithMetrics(folder) {
  const metrics = writeTree(folder, { 'metrics.out': troubledCluster(SAMPLE_BEGINS_MS, 1000, 128) });
  return [join(PAYROLL, 'master/srv'), join(PAYROLL, 'master/var/log/hadoop'), metrics];
}
