import { CALL, SOURCE } from '../checkpoint/calls.ts';
import { cell, mapOf, record } from '../checkpoint/codecs.ts';
import type { Tape } from '../checkpoint/tape.ts';
import { ORDER_SLACK_MS } from '../clock/stamps.ts';
import { entryOf, Queue } from '../collections.ts';
import type { AuditCopies } from '../integrity/audit-copies.ts';
import type { Source } from '../source.ts';
import type { Call } from './call.ts';

/** How long a call is remembered for a copy that lags in the merge. */
export const MEMORY_MS = 10 * ORDER_SLACK_MS;

/**
 * Tells the calls that overlapping copies of a log repeat. Two equal lines in one log are two calls, so a line is a
 * repeat only while another log has had it more often.
 */
export class Copies {
  /** The spans of time that two or more logs cover, in order. Outside them nothing need be remembered. */
  readonly #overlaps = new Queue<{ fromMs: number; toMs: number }>();
  readonly #counts = new Map<string, Map<Source, { call: Call; count: number }>>();
  readonly #recent = new Queue<{ key: string; orderMs: number }>();
  readonly #check: AuditCopies | undefined;

  constructor(sources: Source[], check?: AuditCopies) {
    this.#check = check;
    const spans = sources.map(({ firstMs, lastMs }) => ({ fromMs: firstMs ?? 0, toMs: lastMs ?? Infinity }));
    let coveredToMs = -Infinity;
    for (const { fromMs, toMs } of spans.sort((a, b) => a.fromMs - b.fromMs)) {
      if (fromMs <= coveredToMs) this.#overlaps.push({ fromMs, toMs: Math.min(toMs, coveredToMs) });
      coveredToMs = Math.max(coveredToMs, toMs);
    }
  }

  isRepeat(call: Call): boolean {
    const { source, orderMs } = call;
    while (this.#overlaps.first && this.#overlaps.first.toMs < orderMs - MEMORY_MS) this.#overlaps.shift();
    if (!this.#overlaps.first || orderMs < this.#overlaps.first.fromMs) return false;
    this.forgetBefore(orderMs - MEMORY_MS);

    const { wallMs, allowed, ugi, address, cmd, src, dst, proto, context } = call.record;
    // One copy may have had its tabs turned into spaces.
    const key = [wallMs, allowed, ugi.text, address.ip, cmd.name, src, dst, proto, context?.text]
      .join('\n')
      .replace(/[ \t]+/g, ' ');
    const counts = entryOf(this.#counts, key, () => {
      this.#recent.push({ key, orderMs });
      return new Map();
    });
    const taken = Math.max(0, ...counts.values().map(({ count }) => count));
    return ++entryOf(counts, source, () => ({ call, count: 0 })).count <= taken;
  }

  forgetBefore(orderMs: number): void {
    for (let old; (old = this.#recent.first) && old.orderMs < orderMs; this.#recent.shift()) {
      const counts = this.#counts.get(old.key);
      if (counts) this.#check?.see(counts);
      this.#counts.delete(old.key);
    }
  }

  carry(tape: Tape): void {
    tape.map(cell(), mapOf(SOURCE, record({ call: CALL, count: cell() })), this.#counts);
    tape.queue(record({ key: cell(), orderMs: cell() }), this.#recent);
  }
}
