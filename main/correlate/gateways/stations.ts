/** Which callers are relays, as the logs, the settings and their own calls show. */
import { cell } from '../checkpoint/codecs.ts';
import type { Tape } from '../checkpoint/tape.ts';
import type { Hosts } from '../hosts.ts';
import type { Call, Origin } from '../operations/call.ts';
import { inodeParts } from '../operations/targets.ts';
import type { Survey } from '../survey/survey.ts';
import { doubtAmong, originOf } from '../webhdfs/origins.ts';
import { hasWebHdfsMode } from '../webhdfs/uploads.ts';
import { nameOfStation, proxyOf, routerStampOf, stationOf } from './caller.ts';
import type { GatewayKind } from './logs.ts';

const ADDRESS_SETTINGS: Partial<Record<string, GatewayKind>> = {
  'dfs.federation.router.rpc-address': 'router',
  'httpfs.http.hostname': 'httpfs',
};

/** Whether an account that acts for others is named after a gateway. */
export function isGatewayAccount(account: string | null): boolean {
  return account !== null && /httpfs|nfs|knox/i.test(account);
}

export class Stations {
  readonly #hosts: Hosts;
  /** Where each kind of gateway is said to run: addresses, and hosts' names. */
  readonly #places: { kind: GatewayKind; place: string }[];
  readonly #kindsAt = new Map<string, Set<GatewayKind>>();
  /** By name, those that are gateways or behave like one. */
  readonly #relays = new Set<string>();
  readonly #nfs = new Set<string>();
  /** The addresses at which HttpFS's account is known, so that other proxies there are not in doubt. */
  readonly #httpFsIps = new Set<string>();
  /** The Routers that name their callers, and whether they have been seen to use an account. */
  readonly #stampers = new Map<string, boolean>();

  constructor({ gateways, settings }: Survey, hosts: Hosts) {
    this.#hosts = hosts;
    this.#places = [
      ...gateways.flatMap(({ kind, ownIps, source }) =>
        (ownIps.size > 0 || source.host === null ? [...ownIps] : [source.host]).map((place) => ({ kind, place })),
      ),
      ...settings.flatMap(({ values }) =>
        Object.entries(ADDRESS_SETTINGS).flatMap(([name, kind]) => {
          const place = values.get(name)?.replace(/:\d+$/, '');
          return kind && place ? [{ kind, place }] : [];
        }),
      ),
    ].filter(({ kind }) => kind !== 'ranger');
  }

  kindsAt(ip: string): Set<GatewayKind> {
    const known = this.#kindsAt.get(ip);
    if (known) return known;
    const host = this.#hosts.nameOf(ip);
    const here = this.#places.filter(
      ({ place }) => place === ip || (host !== null && this.#hosts.canonical(place) === host),
    );
    const kinds = new Set(here.map(({ kind }) => kind));
    this.#kindsAt.set(ip, kinds);
    return kinds;
  }

  /** A gateway's own log has been tied to this station's calls. */
  confirm(name: string, kind: GatewayKind): void {
    this.#relays.add(name);
    if (kind === 'nfs') this.#nfs.add(name);
    else this.#httpFsIps.add(name.slice(0, name.indexOf(' ')));
  }

  /** What a call that no gateway's line explains shows of its origin. Null leaves it to the other rules. */
  originOf(call: Call): Origin | null {
    const { record } = call;
    if (record.context?.routedIp) return this.#throughRouter(call);
    const station = proxyOf(call) === null ? null : stationOf(call);
    if (!station) return null;
    const name = nameOfStation(station);
    const byInode = inodeParts(record.src ?? '');
    // Only the NFS gateway looks files up by their bare inodes for others. HttpFS makes files 755, as WebHDFS does.
    if (byInode?.rest === '' && call.meaning.op === 'stat') this.#nfs.add(name);
    if (byInode?.rest === '' || (record.cmd.name === 'create' && hasWebHdfsMode(call))) this.#relays.add(name);
    return byInode && this.#nfs.has(name) ? { ...doubtAmong([], 'nfs'), isRelayed: true } : null;
  }

  /** Any client can write a Router's stamp. It is believed of a proxy's account, and of a known Router that has none. */
  #throughRouter(call: Call): Origin | null {
    const { ip } = call.record.address;
    const stamp = routerStampOf(call);
    if (!stamp || ip === null) return null;
    const hasAccount = proxyOf(call) !== null;
    const isKnown = this.kindsAt(ip).has('router');
    if (!hasAccount && (!isKnown || this.#stampers.get(ip) === true)) return null;
    this.#stampers.set(ip, hasAccount);
    // A caller that acts for someone else may be a gateway in its turn.
    const origin =
      stamp.account === null ? originOf(stamp.ip, 'rpc', isKnown ? 'joined' : 'inferred') : doubtAmong([stamp.ip]);
    return { ...origin, isRelayed: true };
  }

  /** Whether a call over RPC that nothing explains may have begun elsewhere. Ask once every call has been seen. */
  mayRelay(ip: string, account: string | null): boolean {
    const kinds = this.kindsAt(ip);
    if (kinds.has('router') && !this.#stampers.has(ip)) return true;
    if (account === null) return false;
    if (isGatewayAccount(account)) return true;
    return this.#relays.has(nameOfStation({ ip, account })) || (kinds.has('httpfs') && !this.#httpFsIps.has(ip));
  }

  carry(tape: Tape): void {
    for (const names of [this.#relays, this.#nfs, this.#httpFsIps]) tape.set(cell(), names);
    tape.map(cell(), cell(), this.#stampers);
  }
}
