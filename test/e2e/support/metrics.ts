import { join } from 'node:path';
import { writeTree } from '../../support/archives.ts';
import { troubledCluster } from '../../support/metrics.ts';
import { ingest, PAYROLL } from './workbench.ts';

/** Makes a case of the sample's NameNode, with generated metrics for the minutes that its logs cover. */
export function metricsCase(folder) {
  const casePath = join(folder, 'payroll.spoor');
  const metrics = writeTree(join(folder, 'metrics'), { 'metrics.out': troubledCluster(FROM, 2000, STEPS) });
  ingest(casePath, join(PAYROLL, 'master/srv'), join(PAYROLL, 'master/var/log/hadoop'), metrics);
  return casePath;
}
