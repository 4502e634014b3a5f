import { cell } from '../../correlate/checkpoint/codecs.ts';
import { pair, Restoring, type Tape } from '../../correlate/checkpoint/tape.ts';
import { COPYING } from '../../correlate/paths.ts';

/** The last context at a checkpoint, and those that could still get events. */
export interface Resumed {
  lastContextId: number;
  open: number[];
}

/** Notes where the later steps must look, as rows go by. To index or search for these would slow every ingest. */
export class Bookmarks {
  /** The holds whose paths may have an attempt's id in them. */
  readonly attemptHolds: number[] = [];
  /** The holds of the shell's temporary name. */
  readonly copyingHolds: number[] = [];
  /** The holds of DistCp's list of what to copy. */
  readonly copyListHolds: number[] = [];
  /** The holds of MapReduce's list of splits. */
  readonly splitFileHolds: number[] = [];
  /** Set in a case that is being continued. */
  resumed: Resumed | null = null;
  /** The first and last event of each caller context, side by side. */
  #ends = new Uint32Array(1 << 10);

  noteHold(holdId: number, path: string): void {
    if (path.endsWith(COPYING)) this.copyingHolds.push(holdId);
    else if (path.endsWith('/fileList.seq')) this.copyListHolds.push(holdId);
    else if (path.endsWith('/job.split')) this.splitFileHolds.push(holdId);
    else if (path.includes('attempt_')) this.attemptHolds.push(holdId);
  }

  noteContext(contextId: number, eventId: number): void {
    const at = 2 * contextId;
    if (at >= this.#ends.length) {
      const longer = new Uint32Array(2 * at);
      longer.set(this.#ends);
      this.#ends = longer;
    }
    if (eventId < (this.#ends[at] || Infinity)) this.#ends[at] = eventId;
    if (eventId > (this.#ends[at + 1] ?? 0)) this.#ends[at + 1] = eventId;
  }

  firstEventOf(contextId: number): number {
    return this.#ends[2 * contextId] ?? 0;
  }

  lastEventOf(contextId: number): number {
    return this.#ends[2 * contextId + 1] ?? 0;
  }

  /** Only the `open` contexts can have more events. The ends of the others are in their claims. */
  carry(tape: Tape, lastContextId: number, open: number[]): void {
    if (tape instanceof Restoring) this.resumed = { lastContextId, open };
    for (const holds of [this.attemptHolds, this.copyingHolds, this.copyListHolds, this.splitFileHolds])
      tape.list(cell(), holds);
    for (const id of open) {
      const ends = tape.value<[number, number]>(pair(cell(), cell()), [this.firstEventOf(id), this.lastEventOf(id)]);
      for (const eventId of ends) this.noteContext(id, eventId);
    }
  }
}
