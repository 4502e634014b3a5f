import { planOf } from '../../main/export/sift/plan.ts';
import { Sifter } from '../../main/export/sift/sifter.ts';

/** A plan for a request. `limits` overrides its sizes, so that a short log fills several batches. */
export function planFor(asked, limits = {}) {
  return { ...planOf({ paths: [], also: [], users: [], fromMs: null, toMs: null, ...asked }), ...limits };
}

export function sifted(log: Buffer | string, plan, origin = {}) {
  let output = '';
  const sifter = new Sifter(plan, { input: null, split: null, ...origin }, (text) => (output += text));
  sifter.push(Buffer.from(log).toString('latin1'));
  sifter.end();
  return Buffer.from(output, 'latin1');
}

const COLUMNS = `time_ms, end_ms, time_basis, txid, op, cmd, inode, h.path, dst, allowed, outcome, user, real_user,
  logged_ip, client_ip, mode, host, job_id, task_id, bytes_asked, confidence, origin_confidence, inherited`;

/** The histories of the files that ever were at or below a path, each by its names, in a form that two cases share. */
export function histories({ rows }, prefix: string, columns = COLUMNS) {
  const chosen = `SELECT file_id FROM file_paths WHERE path = @prefix OR path GLOB @prefix || '/*'`;
  const sql = `
    SELECT (SELECT group_concat(path, ' > ') FROM file_paths p WHERE p.file_id = h.file_id) AS names, file_id, ${columns}
    FROM file_history h WHERE file_id IN (${chosen}) ORDER BY event_id, inherited`;
  return [...Map.groupBy(rows(sql, { prefix }), ({ file_id }) => file_id).values()]
    .map((events) => events.map((event) => ({ ...event, file_id: null })))
    .sort((a, b) => JSON.stringify(a[0]).localeCompare(JSON.stringify(b[0])));
}
