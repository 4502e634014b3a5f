import { CALL } from '../checkpoint/calls.ts';
import { ANY_NUMBER, cell } from '../checkpoint/codecs.ts';
import type { Tape } from '../checkpoint/tape.ts';
import type { Call } from '../operations/call.ts';

/** The last call for each key, for a while. */
export class RecentCalls {
  readonly #lifeMs: number;
  readonly #calls = new Map<string, Call>();
  #lastMs = -Infinity;

  constructor(lifeMs: number) {
    this.#lifeMs = lifeMs;
  }

  /** Lets a caller skip making a key. */
  isEmptyAt(timeMs: number): boolean {
    return timeMs > this.#lastMs + this.#lifeMs;
  }

  add(key: string, call: Call): void {
    this.#calls.delete(key);
    this.#calls.set(key, call);
    this.#lastMs = Math.max(this.#lastMs, call.orderMs);
    for (const [oldKey, { orderMs }] of this.#calls) {
      if (orderMs + 2 * this.#lifeMs >= call.orderMs) break;
      this.#calls.delete(oldKey);
    }
  }

  get(key: string, timeMs: number): Call | undefined {
    const call = this.#calls.get(key);
    return call && call.orderMs <= timeMs && timeMs <= call.orderMs + this.#lifeMs ? call : undefined;
  }

  delete(key: string): void {
    this.#calls.delete(key);
  }

  carry(tape: Tape): void {
    tape.map(cell(), CALL, this.#calls);
    this.#lastMs = tape.value(ANY_NUMBER, this.#lastMs);
  }
}
