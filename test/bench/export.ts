/** `node test/bench/export.ts [LINES [FORMAT]]`, after a build: each format's time, memory and size for one generated log. */
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FORMAT_NAMES } from '../../main/export/formats.ts';
import { filesIn } from '../support/cases.ts';
import { measure, SPOOR } from './measure.ts';
import { writeAuditLog } from './workload.ts';

const folder = mkdtempSync(join(tmpdir(), 'spoor-bench-'));
try {
  const [log, casePath, out] = ['hdfs-audit.log', 'case.spoor', 'out'].map((name) => join(folder, name));
  writeAuditLog(log, Number(process.argv[2] ?? 100_000));
  measure(SPOOR, 'ingest', casePath, log, '--zone', 'UTC');
  for (const format of process.argv[3] ? [process.argv[3]] : FORMAT_NAMES.filter((name) => name !== 'bag')) {
    const { seconds, megabytes } = measure(SPOOR, 'export', casePath, '--as', format, '--out', out);
    const written =
      (statSync(out).isFile() ? [out] : filesIn(out)).reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
    console.log(
      `${format}: ${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB of memory, ${written.toFixed(0)} MB written`,
    );
    rmSync(out, { recursive: true });
  }
} finally {
  rmSync(folder, { recursive: true });
}
