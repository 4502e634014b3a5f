/**
 * Where one merge of audit logs ends and the next takes it up. A rotated log may begin a moment before the last one
 * ends, so the checkpoint lies a little before the end, and holds the calls after it unreplayed.
 */
import { ORDER_SLACK_MS } from '../clock/stamps.ts';
import type { Call } from '../operations/call.ts';
import type { AuditLog } from '../operations/call-stream.ts';
import { MEMORY_MS, type Copies } from '../operations/copies.ts';
import { CALL } from './calls.ts';
import { ANY_NUMBER, record } from './codecs.ts';
import { CannotContinue, type Carried, type Tape } from './tape.ts';

/** More than a NameNode logs in a second. It bounds the memory for a log whose stamps stand still. */
const MAX_HELD = 200_000;

/** A path costs about half as much to carry as an event to replay, so with too many a checkpoint saves too little. */
export const WORTHWHILE = { freePaths: 100_000, eventsPerPath: 10 };

/** All that the merge feeds. */
interface Replay extends Carried {
  size(): { paths: number; events: number };
}

/** The span of a run of the merge, which decides ties between calls. */
interface Span {
  startMs: number;
  endMs: number;
}

const SPAN = record<Span>({ startMs: ANY_NUMBER, endMs: ANY_NUMBER });
const BEFORE_ALL: Span = { startMs: -Infinity, endMs: -Infinity };

/** What a seam needs of the checkpoint. */
export interface Keeper {
  restore(state: Carried): void;
  save(state: Carried): void;
  forgo(reason: string): void;
}

export const NOT_LATER = 'a new log begins before those in the case end';

export function checkpointMsOf(logs: AuditLog[]): number {
  return logs.reduce((last, { source }) => Math.max(last, source.lastMs ?? -Infinity), -Infinity) - ORDER_SLACK_MS;
}

export class Seam {
  /** The logs that the merge must read. */
  readonly newLogs: AuditLog[];
  readonly #keeper: Keeper;
  readonly #resumedAtMs: number;
  readonly #resumed = new Set<Call>();
  #atMs: number;
  #held: Call[] = [];
  #lastRun = BEFORE_ALL;
  #replay: Replay | undefined;

  constructor(keeper: Keeper, oldLogs: AuditLog[], newLogs: AuditLog[]) {
    this.#keeper = keeper;
    this.newLogs = newLogs;
    this.#resumedAtMs = checkpointMsOf(oldLogs);
    this.#atMs = checkpointMsOf([...oldLogs, ...newLogs]);
  }

  watch(replay: Replay): void {
    this.#replay = replay;
  }

  /** Restores any earlier state, and gives the calls that it held. `runs` are those of the new logs, in order. */
  begin(copies: Copies, runs: Span[]): Call[] {
    this.#keeper.restore(this.#stateWith(copies));
    const [first] = runs;
    if (first && (first.startMs - this.#lastRun.startMs || first.endMs - this.#lastRun.endMs) <= 0)
      throw new CannotContinue(NOT_LATER);
    this.#lastRun = runs.at(-1) ?? this.#lastRun;
    for (const call of this.#held) this.#resumed.add(call);
    return this.#held.splice(0);
  }

  /** Whether the call comes after the checkpoint, and so waits for `end`. */
  holdsBack(call: Call, pass: (call: Call) => void): boolean {
    // A change of daylight saving, or a line with no stamp, can put a call before its log's start.
    if (call.orderMs < this.#resumedAtMs && !this.#resumed.has(call)) throw new CannotContinue(NOT_LATER);
    if (call.orderMs < this.#atMs && this.#held.length === 0) return false;
    if (this.#held.push(call) > MAX_HELD) {
      this.#atMs = Infinity;
      this.#held.splice(0).forEach(pass);
    }
    return true;
  }

  /** Saves the checkpoint, and gives the calls that come after it. */
  end(copies: Copies): Call[] {
    const { paths = 0, events = 0 } = this.#replay?.size() ?? {};
    if (this.#atMs === Infinity) this.#keeper.forgo('too many of its lines are stamped in its last second');
    else if (paths > Math.max(WORTHWHILE.freePaths, events / WORTHWHILE.eventsPerPath))
      this.#keeper.forgo('it has so many live files for its events that to continue would save little');
    else {
      copies.forgetBefore(this.#atMs - MEMORY_MS);
      this.#keeper.save(this.#stateWith(copies));
    }
    return this.#held;
  }

  #stateWith(copies: Copies): Carried {
    return {
      carry: (tape: Tape) => {
        this.#lastRun = tape.value(SPAN, this.#lastRun);
        tape.list(CALL, this.#held);
        copies.carry(tape);
        this.#replay?.carry(tape);
      },
    };
  }
}
