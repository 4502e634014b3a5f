import { crc32 } from 'node:zlib';
import type { Source } from '../source.ts';
import { MAX_OFFSET, ZONE_STEP } from './zones.ts';

/** How long after a witness the log line of the same act is stamped, when both clocks are right. */
export interface Lag {
  minMs: number;
  maxMs: number;
}

export const SAME_PROCESS: Lag = { minMs: 0, maxMs: 250 };
export const WHOLE_SECONDS: Lag = { minMs: 0, maxMs: 1500 };
export const OTHER_HOST: Lag = { minMs: -1500, maxMs: 1500 };

/** An act whose absolute time a server recorded. */
export interface Witness {
  timeMs: number;
  lag: Lag;
  source: Source;
  /** Of the file that the act made. */
  owner?: string | undefined;
}

const MAX_WITNESSES = 30_000;

/** Acts that happened once, by a key that a log line of the same act would give too. */
export class Witnesses {
  /** Null marks an act that happened more than once, and so could match the wrong line. */
  readonly #byKey = new Map<string, Witness | null>();
  /** Keys are thinned by their hash, so that a kept key has still been seen every time. */
  #thinning = 0;
  /** Whether a request log has given any. Without one, no line need be tried as a request. */
  hasRequests = false;

  get isEmpty(): boolean {
    return this.#byKey.size === 0;
  }

  add(key: string, witness: Witness): void {
    if (!this.#keeps(key)) return;
    const known = this.#byKey.get(key);
    if (known === undefined) this.#byKey.set(key, witness);
    else if (known?.timeMs !== witness.timeMs) this.#byKey.set(key, null);
    if (this.#byKey.size < MAX_WITNESSES) return;
    this.#thinning = 2 * this.#thinning + 1;
    for (const other of this.#byKey.keys()) if (!this.#keeps(other)) this.#byKey.delete(other);
  }

  #keeps(key: string): boolean {
    return this.#thinning === 0 || (crc32(key) & this.#thinning) === 0;
  }

  get(key: string): Witness | null | undefined {
    return this.#byKey.get(key);
  }
}

/** A log line and the witness of its act. */
export interface Match {
  wallMs: number;
  position: number;
  witness: Witness;
}

/** Collects one log's matches. */
export class Matcher {
  readonly #witnesses: Witnesses;
  readonly #matches = new Map<Witness, Match | null>();

  constructor(witnesses: Witnesses) {
    this.#witnesses = witnesses;
  }

  see(key: string, wallMs: number, position: number, owner?: string): void {
    const witness = this.#witnesses.get(key);
    if (!witness || Math.abs(wallMs - witness.timeMs) > MAX_OFFSET + ZONE_STEP / 2) return;
    if (owner !== undefined && (witness.owner ?? owner) !== owner) return;
    this.#matches.set(witness, this.#matches.has(witness) ? null : { wallMs, position, witness });
  }

  /** In file order. */
  get matches(): Match[] {
    return [...this.#matches.values()].filter((match) => match !== null);
  }
}
