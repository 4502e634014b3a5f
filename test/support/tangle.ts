/**
 * Generates audit lines at random over a few names and close together in time. No cluster would log them, but
 * wherever they are cut, the replay is in the middle of something.
 */
import { auditLine, T0 } from './generated.ts';
import type { Random } from './random.ts';

const SERIAL = '1710201600000_000';
const NAMES = ['a', 'b', 'c', 'd._COPYING_', `attempt_${SERIAL}1_m_000000_0`, 'job.split', 'e\\tf'];
const IPS = ['192.0.2.1', '192.0.2.2', '192.0.2.3'];
/** After a line break, the rest of a name that reads as a record. */
const IMITATION = 'and allowed=true ugi=eve ip=/192.0.2.9 cmd=delete src=/a dst=null perm=x';
const PAUSES_MS = [0, 0, 1, 3, 10, 20, 40, 200, 700, 2500];

export function tangledLines(random: Random, acts: number): string[] {
  const calls: { timeMs: number; text: string }[] = [];
  let nowMs = T0;
  const path = () => Array.from({ length: 1 + random.below(3) }, () => `/${random.pick(NAMES)}`).join('');
  const attempt = () => `attempt_${SERIAL}${1 + random.below(9)}_${random.pick(['m', 'r'])}_00000${random.below(3)}_0`;
  const context = () => random.pick(['', '', '', `mr_${attempt()}`, `clientIp:${random.pick(IPS)}`, 'CLI']);

  for (let act = 0; act < acts; act++) {
    nowMs += random.below(150) === 0 ? 400_000 : random.pick(PAUSES_MS);
    const [src, dst, claim] = [path(), path(), context()];
    const caller = {
      user: random.pick(['ana', 'ana', 'bo', 'hdfs', 'bo (auth:PROXY) via svc']),
      ip: random.pick(IPS),
      tail: claim && `\tcallerContext=${claim}`,
      allowed: random.below(20) > 0,
    };
    const perm = `ana:staff:${random.pick(['rw-r--r--', 'rw-------', 'rwxr-xr-x'])}`;
    const log = (cmd: string, on: string, more = {}, delayMs = 0) =>
      calls.push({ timeMs: nowMs + delayMs, text: auditLine(nowMs + delayMs, cmd, on, { ...caller, ...more }) });
    const soon = () => random.pick(PAUSES_MS);
    const snapshot = `/${random.pick(NAMES)}/.snapshot/s${random.below(2)}`;
    const byInode = `/.reserved/.inodes/${16390 + random.below(2)}`;
    random.pick([
      () => log('create', src, { perm }),
      () => (log('create', src, { perm }), log('rename', src, { dst, perm }, soon())),
      () => log('mkdirs', src, { perm }),
      () => log('open', src),
      () => (log('getfileinfo', src), log('open', src, {}, soon())),
      () => log('rename', src, { dst }),
      () => log('rename (options=[OVERWRITE])', src, { dst, perm }),
      () => (log('open', dst), log('rename', src, { dst }, random.below(60))),
      () => (log('delete', src), log('open', src, {}, random.below(60))),
      () => log('setPermission', src, { perm }),
      () => log('concat', `[${src}]`, { dst }),
      () => log('createSnapshot', snapshot.replace(/\/\.snap.*/, ''), { dst: snapshot }),
      () => log(random.pick(['open', 'open', 'deleteSnapshot']), snapshot + random.pick(['', src])),
      () => log(random.pick(['getfileinfo', 'open', 'delete']), byInode + random.pick(['', '/a'])),
      () => log('create', `${src}\tdst=null\tperm=null\tproto=rpc\tsrc=${dst}`),
      () => log('open', `${src}\n${IMITATION}`),
      () => calls.push({ timeMs: nowMs, text: auditLine(nowMs, 'open', src).slice(0, 70) + '\n' }),
      ...['open', 'open', 'getfileinfo'].map((first) => () => {
        log(first, src, { proto: 'webhdfs', tail: '' });
        const relay = { ip: random.pick(IPS), tail: '' };
        for (let steps = random.below(3); steps > 0; steps--)
          log(random.pick(['open', 'open', 'append']), src, relay, random.pick([5, 900, 3000, 9000, 40_000]));
      }),
    ])();
  }
  // A thread stamps its line a moment before it writes it.
  const written = calls.map(({ timeMs, text }) => ({ atMs: timeMs + random.pick([0, 0, 0, 30, 300]), text }));
  return written.sort((a, b) => a.atMs - b.atMs).map(({ text }) => text);
}
