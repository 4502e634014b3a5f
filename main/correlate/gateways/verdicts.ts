/** What the gateways' logs add to the replay. */
import { isIP } from 'node:net';
import { entryOf } from '../collections.ts';
import type { Actor, Grade, Mode, Op, Outcome, Place, Rule, TimeBasis } from '../facts.ts';
import type { Call, Origin } from '../operations/call.ts';
import type { Request } from './logs.ts';
import type { Pair } from './pairs.ts';

export interface Citation {
  place: Place;
  rule: Rule;
}

/** An act that left no audit line of its own. */
export interface Statement extends Citation {
  /** Its place among the timeline's calls. */
  orderMs: number;
  timeMs: number;
  timeBasis: TimeBasis;
  op: Op;
  cmd: string;
  path: string;
  dst: string | null;
  allowed: boolean | null;
  outcome: Outcome | null;
  actor: Partial<Omit<Actor, 'id'>>;
  /** Who it may have been, when the actor has no user. */
  users: string[];
  citations: Citation[];
  range: Origin['range'];
}

/** For one audit line: where it began and what it was for, or that it is cited under another event. */
export type Verdict = { origin: Origin; isLookUp?: boolean } | 'folded';

export class Verdicts {
  readonly #bySource = new Map<number, Map<number, Verdict>>();

  set({ sourceId, offset }: Place, verdict: Verdict): void {
    entryOf(this.#bySource, sourceId, () => new Map()).set(offset, verdict);
  }

  of({ source, record }: Call): Verdict | undefined {
    if (this.#bySource.size === 0) return undefined;
    const { sourceId, offset } = source.placeOf(record);
    return this.get(sourceId, offset);
  }

  get(sourceId: number, offset: number): Verdict | undefined {
    return this.#bySource.get(sourceId)?.get(offset);
  }
}

export function addressOf(client: string | null): { clientIp: string | null; host: string | null } {
  return client !== null && isIP(client) ? { clientIp: client, host: null } : { clientIp: null, host: client };
}

/** The origin of a call that a gateway made for one of these requests. */
export function originAmong(requests: Request[], mode: Mode, grade: Grade = 'joined'): Origin {
  const clients = [...new Set(requests.map(({ client }) => client))];
  const [client = null] = clients;
  const isSettled = clients.length === 1;
  const { clientIp, host } = addressOf(isSettled ? client : null);
  const rule = isSettled ? 'gateway-line' : 'candidate';
  return {
    clientIp,
    host,
    mode,
    grade: isSettled ? grade : 'ambiguous',
    candidates: isSettled ? [] : clients.flatMap((each) => each ?? []),
    citations: (isSettled ? requests.slice(0, 1) : requests).map(({ place }) => ({ place, rule })),
    range: null,
    isRelayed: true,
  };
}

/** Its own request first. */
export function requestsOf({ claim, rivalClaims }: Pair): Request[] {
  return [...new Set([claim, ...rivalClaims].map(({ request }) => request))];
}
