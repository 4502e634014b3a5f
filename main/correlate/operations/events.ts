import type { Edit } from '../../readers/edits/edit.ts';
import type { Event, Facts, Grade, Op, Outcome, Place } from '../facts.ts';
import { SiftedLog } from '../sift/sifted-log.ts';
import { stampedOrigin, type Actors } from './actors.ts';
import type { Call, Origin } from './call.ts';
import type { Request } from '../webhdfs/requests.ts';

/** What an act came to, and what it was done to. */
export interface Effect {
  holdId: number | null;
  dstHoldId: number | null;
  outcome: Outcome | null;
  outcomeWithoutFile: Outcome | null;
  confidence: Grade;
  detail: string | null;
}

export function effectOn(holdId: number | null, outcome: Outcome | null, confidence: Grade): Effect {
  return { holdId, dstHoldId: null, outcome, outcomeWithoutFile: outcome, confidence, detail: null };
}

/** Puts events together from calls, edits and requests, and writes them with their citations. */
export class Events {
  readonly #facts: Facts;
  readonly actors: Actors;

  constructor(facts: Facts, actors: Actors) {
    this.#facts = facts;
    this.actors = actors;
  }

  /** The event of an audit line, not yet written. Its citations are. */
  ofCall(id: number, call: Call, effect: Effect): Event {
    const { record, source } = call;
    const origin = call.origin ?? stampedOrigin(call);
    const event: Event = {
      id,
      sourceId: source.id,
      line: record.line,
      offset: record.offset,
      length: record.length,
      rule: 'audit-line',
      timeMs: call.timeMs,
      timeBasis: call.timeBasis,
      txid: null,
      op: call.meaning.op,
      cmd: record.cmd.name,
      holdId: effect.holdId,
      dstHoldId: effect.dstHoldId,
      allowed: record.allowed,
      outcome: effect.outcome,
      outcomeWithoutFile: effect.outcomeWithoutFile,
      confidence: effect.confidence,
      actor: this.actors.ofCall(call, origin),
      context: record.context,
      detail: effect.detail,
    };
    if (source instanceof SiftedLog) Object.assign(event, source.placeOf(record));
    if (origin) this.#citeOrigin(event, origin);
    return event;
  }

  #citeOrigin(event: Event, { candidates, citations, range }: Origin): void {
    for (const ip of candidates) this.#facts.candidate(event.id, 'client_ip', ip);
    for (const { place, rule } of citations) this.#facts.citation(event.id, place, rule);
    if (range?.offset) event.detail ??= `offset ${range.offset}`;
    if (range?.length != null) this.#facts.eventExtra(event.id, null, range.length);
  }

  /** The event of an edit that no audit line is known to belong to. An edit names no actor. */
  ofEdit(id: number, edit: Edit, place: Place, op: Op, effect: Effect): Event {
    const { timeMs, txid, opcode: cmd } = edit;
    const timeBasis = timeMs === null ? 'none' : 'absolute';
    const unknown = { allowed: null, actor: this.actors.of({}), context: null };
    return { id, ...place, rule: 'edit', timeMs, timeBasis, txid, op, cmd, ...effect, ...unknown };
  }

  /** The event of a request that no other log covers. It shows what was asked, not what came of it. */
  ofRequest(id: number, request: Request, op: Op, effect: Effect): Event {
    const { call, timeMs, place } = request;
    const { user, realUser, clientIp } = call;
    const actor = this.actors.of({ user, realUser, clientIp, mode: 'webhdfs', originConfidence: 'recorded' });
    const unknown = { txid: null, allowed: null, context: null };
    return {
      id,
      ...place,
      rule: 'web-request',
      timeMs,
      timeBasis: 'absolute',
      op,
      cmd: call.op,
      ...effect,
      actor,
      ...unknown,
    };
  }
}
