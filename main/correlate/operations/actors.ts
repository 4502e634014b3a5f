import type { Address, Ugi } from '../../readers/audit/record.ts';
import { cell } from '../checkpoint/codecs.ts';
import { pair, type Tape } from '../checkpoint/tape.ts';
import { entryOf } from '../collections.ts';
import type { Actor, Facts } from '../facts.ts';
import type { Hosts } from '../hosts.ts';
import { doubtAmong } from '../webhdfs/origins.ts';
import type { Call, Origin } from './call.ts';

type ActorParts = Partial<Omit<Actor, 'id'>>;

const UNKNOWN = {
  user: null,
  realUser: null,
  ugi: null,
  loggedIp: null,
  clientIp: null,
  host: null,
  mode: null,
  originConfidence: null,
};

/** The origin of a call that bears a Router's stamp, from an address that is not known to be a Router's. */
export function stampedOrigin({ record: { address, context } }: Call): Origin | null {
  const routedIp = context?.routedIp ?? null;
  return routedIp !== null && routedIp !== address.ip ? doubtAmong([address.ip, routedIp]) : null;
}

/** Each distinct actor once. They are written last, when it is known which addresses relay for others. */
export class Actors {
  readonly #hosts: Hosts;
  readonly #all = new Map<string, Actor>();
  /** A quick way to the last actor of each ugi and address. */
  readonly #direct = new WeakMap<Ugi, Map<Address, Actor>>();
  readonly #maybeRelayed = new Set<Actor>();
  #written = 0;

  constructor(hosts: Hosts) {
    this.#hosts = hosts;
  }

  of(parts: ActorParts, tag = ''): Actor {
    const known = { ...UNKNOWN, ...parts };
    if (known.clientIp !== null) known.host = this.#hosts.nameOf(known.clientIp) ?? known.host;
    return entryOf(this.#all, tag + JSON.stringify(known), () => ({ id: this.#all.size + 1, ...known }));
  }

  ofCall(call: Call, origin: Origin | null): Actor {
    const { ugi, address, proto } = call.record;
    if (origin) return this.of(partsOf(call, origin));
    if (call.mayBeUpload) {
      const actor = this.of(partsOf(call, null), 'upload');
      this.#maybeRelayed.add(actor);
      return actor;
    }
    let byIp = this.#direct.get(ugi);
    if (!byIp) this.#direct.set(ugi, (byIp = new Map()));
    const known = byIp.get(address);
    if (known?.mode === proto) return known;
    const actor = this.of(partsOf(call, null));
    byIp.set(address, actor);
    return actor;
  }

  /** Writes those that are new since the last call. */
  write(facts: Facts): void {
    for (const actor of this.#all.values().drop(this.#written)) {
      this.#written++;
      const isInDoubt = this.#maybeRelayed.has(actor) && this.#hosts.mayRelay(actor.loggedIp);
      facts.actor(
        isInDoubt ? { ...actor, clientIp: null, host: null, mode: null, originConfidence: 'ambiguous' } : actor,
      );
    }
  }

  /** An actor's key says all but its id, which is its place. */
  carry(tape: Tape): void {
    const actors = this.#all.entries().map(([key, actor]): [string, boolean] => [key, this.#maybeRelayed.has(actor)]);
    tape.each(pair(cell<string>(), cell<boolean>()), actors, ([key, isMaybeRelayed]) => {
      const tagEnd = key.indexOf('{');
      const actor = this.of(JSON.parse(key.slice(tagEnd)) as ActorParts, key.slice(0, tagEnd));
      if (isMaybeRelayed) this.#maybeRelayed.add(actor);
    });
  }
}

function partsOf({ record: { ugi, address, proto } }: Call, origin: Origin | null): ActorParts {
  const clientIp = origin ? origin.clientIp : address.ip;
  return {
    user: ugi.user,
    realUser: ugi.realUser,
    ugi: ugi.text,
    loggedIp: address.ip,
    clientIp,
    host: clientIp === address.ip ? address.host : (origin?.host ?? null),
    mode: origin ? origin.mode : proto === 'rpc' || proto === 'webhdfs' ? proto : null,
    originConfidence: origin?.grade ?? (clientIp === null ? null : 'recorded'),
  };
}
