/** Follows lineage from some files, forwards or backwards, along the chains that time allows. */
import type { Database } from 'better-sqlite3';
import TinyQueue from 'tinyqueue';
import {
  areOnOneTimeline,
  emptyings,
  FlowSide,
  seenAsOf,
  type FlowInput,
  type FlowOutput,
} from '../../case/queries/flows.ts';
import type { Grade } from '../../case/queries/rows.ts';
import { entryOf } from '../../correlate/collections.ts';
import { weakest } from '../../correlate/grades.ts';

export type Direction = 'forward' | 'reverse';

/** A file, over the stretch of its events in which it held the data: from `first`, and up to and with `last`. */
export interface Reach {
  fileId: number;
  first: number;
  last: number;
  depth: number;
  /** The weakest grade on the chain. */
  confidence: Grade;
  /** The step that led here. Null for a file that the search began at. */
  step: { fromFileId: number; input: FlowInput; output: FlowOutput } | null;
}

export interface Spread {
  /** In the order found. A file that was emptied and filled again may have several. */
  reaches: Reach[];
  /** Whether it met an ambiguous step that it did not take. */
  hasDoubts: boolean;
}

/** A read that carries the data onward, or a write that brought it. `moment` puts them in order. */
type Lead = { moment: number; from: Reach } & ({ input: FlowInput } | { output: FlowOutput });

export function spread(db: Database, fileIds: number[], direction: Direction, takesDoubts: boolean): Spread {
  // Outside a transaction, each small query would lock and unlock the file.
  return db.transaction(() => new Search(db, direction, takesDoubts).from(fileIds))();
}

/** Leads are taken in order of time, so the first to reach anything is the one that reaches most of it. */
class Search {
  readonly #db: Database;
  readonly #inputs: FlowSide<'inputs'>;
  readonly #outputs: FlowSide<'outputs'>;
  readonly #isForward: boolean;
  readonly #takesDoubts: boolean;
  readonly #found: Spread = { reaches: [], hasDoubts: false };
  readonly #reachesOf = new Map<number, Reach[]>();
  readonly #emptyings = new Map<number, number[]>();
  readonly #leads = new TinyQueue<Lead>([], (a, b) => a.moment - b.moment);
  /** What is still to be reached in each flow. */
  readonly #outputsLeft = new Map<string, FlowOutput[]>();
  readonly #inputsLeft = new Map<string, FlowInput[]>();

  constructor(db: Database, direction: Direction, takesDoubts: boolean) {
    this.#db = db;
    this.#inputs = new FlowSide(db, 'inputs');
    this.#outputs = new FlowSide(db, 'outputs');
    this.#isForward = direction === 'forward';
    this.#takesDoubts = takesDoubts;
  }

  from(fileIds: number[]): Spread {
    for (const fileId of fileIds)
      this.#add({ fileId, first: 0, last: Infinity, depth: 0, confidence: 'recorded', step: null });
    for (let lead; (lead = this.#leads.pop());) {
      if ('input' in lead) this.#toOutputs(lead.from, lead.input);
      else this.#toInputs(lead.from, lead.output);
    }
    return this.#found;
  }

  #add(reach: Reach): void {
    const { fileId, first, last } = reach;
    const earlier = entryOf(this.#reachesOf, fileId, () => []);
    const isKnown = (eventId: number) => earlier.some((other) => other.first <= eventId && eventId <= other.last);
    if (isKnown(first) && isKnown(last)) return;
    const isNew = (eventId: number) => first <= eventId && eventId <= last && !isKnown(eventId);
    if (this.#isForward) {
      for (const input of this.#usable(this.#inputs.ofFile(fileId), (each) => isNew(seenAsOf(this.#db, each)))) {
        this.#leads.push({ moment: input.event_id ?? first, from: reach, input });
      }
    } else {
      for (const output of this.#usable(this.#outputs.ofFile(fileId), (each) => isNew(each.event_id))) {
        this.#leads.push({ moment: -output.event_id, from: reach, output });
      }
    }
    earlier.push(reach);
    this.#found.reaches.push(reach);
  }

  #toOutputs(from: Reach, input: FlowInput): void {
    const follows = (output: FlowOutput) => wentInto(input, output);
    for (const output of this.#take(this.#outputsLeft, input, () => this.#outputs.ofFlow(input), follows)) {
      // A file that was already open holds the data only once it has been read.
      const first = Math.max(output.event_id, this.#readOnTimelineOf(output, input) ?? 0);
      const emptied = this.#emptyingsOf(output.file_id).find((eventId) => eventId > first);
      this.#add({ fileId: output.file_id, first, last: emptied ?? Infinity, ...stepFrom(from, input, output) });
    }
  }

  #toInputs(from: Reach, output: FlowOutput): void {
    const precedes = (input: FlowInput) =>
      wentInto(input, output) && (this.#readOnTimelineOf(output, input) ?? 0) <= from.last;
    for (const input of this.#take(this.#inputsLeft, output, () => this.#inputs.ofFlow(output), precedes)) {
      const last = seenAsOf(this.#db, input);
      const emptied = this.#emptyingsOf(input.file_id).findLast((eventId) => eventId < last);
      this.#add({ fileId: input.file_id, first: emptied ?? 0, last, ...stepFrom(from, input, output) });
    }
  }

  /** A file may be reached by each of its thousands of appends. */
  #emptyingsOf(fileId: number): number[] {
    return entryOf(this.#emptyings, fileId, () => emptyings(this.#db, fileId));
  }

  #readOnTimelineOf(output: FlowOutput, input: FlowInput): number | null {
    const isLater = input.event_id !== null && input.event_id > output.event_id;
    return isLater && areOnOneTimeline(this.#db, input.file_id, output.file_id) ? input.event_id : null;
  }

  #take<Side extends FlowInput | FlowOutput>(
    left: Map<string, Side[]>,
    { scope, flow_id, user }: FlowInput | FlowOutput,
    load: () => Side[],
    fits: (side: Side) => boolean,
  ): Side[] {
    const key = JSON.stringify([scope, flow_id, user]);
    const { taken = [], kept = [] } = Object.groupBy(entryOf(left, key, load), (side) =>
      fits(side) ? 'taken' : 'kept',
    );
    left.set(key, kept);
    return this.#usable(taken, () => true);
  }

  #usable<Side extends FlowInput | FlowOutput>(sides: Side[], fits: (side: Side) => boolean): Side[] {
    const fitting = sides.filter(fits);
    const usable = this.#takesDoubts ? fitting : fitting.filter(({ confidence }) => confidence !== 'ambiguous');
    this.#found.hasDoubts ||= usable.length < fitting.length;
    return usable;
  }
}

export function wentInto(input: FlowInput, output: FlowOutput): boolean {
  return input.file_id !== output.file_id && (input.time_ms ?? 0) <= (output.end_ms ?? Infinity);
}

function stepFrom(from: Reach, input: FlowInput, output: FlowOutput) {
  const confidence = weakest(from.confidence, input.confidence, output.confidence);
  return { depth: from.depth + 1, confidence, step: { fromFileId: from.fileId, input, output } };
}
