import { CALL } from '../checkpoint/calls.ts';
import { nullable, record } from '../checkpoint/codecs.ts';
import type { Codec, Tape } from '../checkpoint/tape.ts';
import { Queue } from '../collections.ts';
import type { Call } from '../operations/call.ts';

/** Calls that can be judged only together, once no more can join them. */
export interface Gathering {
  untilMs: number;
  isSettled: boolean;
}

/** Passes calls on in order, holding them back while a gathering among them is open. */
export class Holdback<Group extends Gathering> {
  readonly #pass: (call: Call) => void;
  readonly #settle: (gathering: Group) => Call[];
  readonly #held = new Queue<{ call: Call; gathering: Group | null }>();
  readonly #folded = new Set<Call>();

  /** `settle` sets a gathering's origins, and returns the calls that were folded into another. */
  constructor(pass: (call: Call) => void, settle: (gathering: Group) => Call[]) {
    this.#settle = settle;
    this.#pass = pass;
  }

  add(call: Call, gathering: Group | null): void {
    if (gathering || this.#held.first) this.#held.push({ call, gathering });
    else this.#pass(call);
  }

  release(nowMs: number): void {
    for (let next; (next = this.#held.first); this.#held.shift()) {
      const { call, gathering } = next;
      if (gathering && !gathering.isSettled) {
        if (nowMs <= gathering.untilMs) break;
        gathering.isSettled = true;
        for (const folded of this.#settle(gathering)) this.#folded.add(folded);
      }
      if (this.#folded.size === 0 || !this.#folded.delete(call)) this.#pass(call);
    }
  }

  carry(tape: Tape, gatherings: Codec<Group>): void {
    tape.queue(record({ call: CALL, gathering: nullable(gatherings) }), this.#held);
    tape.set(CALL, this.#folded);
  }
}
