/** Turns each audit line into an event, or gives it to the edit that it made. */
import type { Reading } from '../../readers/audit/record.ts';
import { CALL } from '../checkpoint/calls.ts';
import { cell } from '../checkpoint/codecs.ts';
import type { Tape } from '../checkpoint/tape.ts';
import { HOUR } from '../clock/zones.ts';
import { Queue } from '../collections.ts';
import type { Facts, Ids } from '../facts.ts';
import { needsEdit } from '../integrity/needs-edit.ts';
import type { Unpaired } from '../integrity/unpaired.ts';
import type { TrackedFile } from '../namespace/files.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { exactly, type Moment, type Node } from '../namespace/tree.ts';
import { isAtOrBelow } from '../paths.ts';
import { applyCall, applyOutsideTree } from './apply-call.ts';
import type { Call } from './call.ts';
import { RACE_MS } from './contest.ts';
import type { EditReplay } from './edit-replay.ts';
import { effectOn, type Effect, type Events } from './events.ts';
import { isAccessTime, PROMPT_MS, type Step } from './pairing.ts';
import { bestReadings, existsAt, inodeParts, resolved, subjectOf, tidy } from './targets.ts';

export class CallReplay {
  readonly #ns: Namespace;
  readonly #edits: EditReplay;
  readonly #events: Events;
  readonly #facts: Facts;
  readonly #ids: Ids;
  /** Whether this timeline's times are stamps as written, so that such a time can be stated on it. */
  readonly #isWall: boolean;
  readonly #unpaired: Unpaired | null;
  /** The paths that an undecided create may have made. */
  readonly #perhapsMade = new Set<string>();
  /** Reads of an empty path. The line of a change waits for the journal's sync, so it may be just behind them. */
  readonly #early = new Queue<Call>();

  constructor(
    ns: Namespace,
    edits: EditReplay,
    events: Events,
    facts: Facts,
    ids: Ids,
    isWall: boolean,
    unpaired: Unpaired | null,
  ) {
    this.#ns = ns;
    this.#edits = edits;
    this.#events = events;
    this.#facts = facts;
    this.#ids = ids;
    this.#isWall = isWall;
    this.#unpaired = unpaired;
  }

  take(call: Call): void {
    while ((this.#early.first?.orderMs ?? Infinity) < call.orderMs - RACE_MS) this.#replayEarly();
    this.#replay(call, true);
    if (this.#early.first && existsAt(this.#ns, this.#early.first.record.src ?? '')) this.#replayEarly();
  }

  finish(): void {
    while (this.#early.first) this.#replayEarly();
  }

  carry(tape: Tape): void {
    tape.set(cell(), this.#perhapsMade);
    tape.queue(CALL, this.#early);
  }

  #replayEarly(): void {
    const call = this.#early.shift();
    if (call) this.#replay(call, false);
  }

  #replay(call: Call, mayWait: boolean): void {
    const { record } = call;
    const hasEdits = !this.#edits.isIdle;
    if (hasEdits) this.#edits.advanceTo(call.orderMs, call);
    let reading: Reading = record;
    if (record.doubt) {
      const readings = bestReadings(call, (each) => this.#isConfirmed(call, each));
      if (readings.length > 1) return this.#writeUndecided(call, readings);
      reading = readings[0] ?? record;
    }
    if (hasEdits && this.#pair(call, reading)) return;

    const logged = subjectOf(call.meaning, reading);
    const isRead = hasEdits && record.cmd.name === 'open' && record.allowed !== false && logged !== null;
    const accessTime = isRead ? this.#catchUpFor(call, logged) : undefined;
    const ns = this.#ns;
    const when = this.#momentOf(call);
    if (hasEdits) this.#edits.prepareFor(call, when);
    ns.when = when;

    const path = logged === null ? null : resolved(ns, logged);
    const at = path === null ? null : ns.tree.locate(path, path === record.src ? record.srcToken : null);
    const isLost = at !== null && call.meaning.op === 'read' && record.allowed !== false && ns.isAbsent(at);
    const departed = isLost
      ? ns.departures.from(at.path, call.orderMs - (ns.run === null ? RACE_MS : PROMPT_MS))
      : null;
    if (isLost && !departed && mayWait && ns.run === null) return this.#early.push(call);

    const id = ++this.#ids.event;
    let effect: Effect;
    if (!at) effect = applyOutsideTree(ns, call, reading, path);
    else if (departed) effect = effectOn(ns.tree.looseHoldId(at.path, departed.fileId), 'done', 'inferred');
    else effect = (hasEdits ? this.#raced(call, at, id) : undefined) ?? applyCall(ns, call, reading, at, id);
    if (path !== logged) effect.detail ??= `logged as ${logged}`;
    this.#facts.event(this.#events.ofCall(id, call, effect));
    if (accessTime) this.#facts.citation(id, accessTime.place, 'access-time');
    if (hasEdits && at && call.meaning.edit && record.allowed !== false) {
      this.#unpaired?.seeEditless(call, id, at.path, needsEdit(ns, this.#edits.wholeSinceMs, call, at, effect));
    }
  }

  #momentOf({ timeMs, timeBasis, orderMs }: Call): Moment {
    if (timeBasis !== 'wall' || this.#isWall) return exactly(timeMs);
    // Its offset from UTC may be out by a change of daylight saving.
    return { ms: null, earliestMs: orderMs - HOUR, latestMs: orderMs + HOUR };
  }

  #isConfirmed(call: Call, reading: Reading): boolean {
    if (this.#candidates(call, reading).length > 0) return true;
    const path = subjectOf(call.meaning, reading);
    // That a file is there already is no sign that a create meant it.
    return path !== null && call.meaning.op !== 'create' && (this.#perhapsMade.has(path) || existsAt(this.#ns, path));
  }

  /** The line reads in several ways, and the namespace favours none. */
  #writeUndecided(call: Call, readings: Reading[]): void {
    const id = ++this.#ids.event;
    const { allowed } = call.record;
    this.#facts.event(this.#events.ofCall(id, call, effectOn(null, allowed === false ? 'refused' : null, 'ambiguous')));
    for (const path of new Set(readings.flatMap((reading) => subjectOf(call.meaning, reading) ?? []))) {
      this.#facts.candidate(id, 'path', path);
      if (call.meaning.op === 'create' && this.#ns.run === null) this.#perhapsMade.add(path);
      const file = this.#ns.tree.locate(path)?.file;
      if (file) this.#facts.candidate(id, 'file_id', file.fileId);
    }
  }

  #candidates({ record, meaning, orderMs }: Call, reading: Reading): Step[] {
    const logged = subjectOf(meaning, reading);
    if (meaning.edit === null || logged === null || record.allowed === false) return [];
    const { pairing, recent } = this.#edits;
    const target = reading.dst === null ? null : tidy(resolved(this.#ns, reading.dst));
    const dst = target === null || inodeParts(target) ? null : target;
    const find = (path: string) => (meaning.edit ? pairing.candidates(meaning.edit, path, dst, orderMs) : []);
    const found = find(tidy(resolved(this.#ns, logged)));
    if (found.length > 0 || !logged.startsWith('/.reserved/')) return found;

    // The edit may have the path as the client gave it, or may already have moved the inode that the line names.
    const parts = inodeParts(logged);
    const moved = recent
      .newestFirst()
      .find(
        ({ claim, change, applied }) =>
          !claim && change.kind === meaning.edit && parts?.rest === '' && applied?.node?.file.inode === parts.inode,
      );
    return find(moved?.change.path ?? logged);
  }

  /** Whether the call made an edit. Its event is then written with that edit's. */
  #pair(call: Call, reading: Reading): boolean {
    const candidates = this.#candidates(call, reading);
    const step =
      candidates.length > 0 ? this.#edits.pairing.claim(candidates, call, reading, ++this.#ids.event) : undefined;
    if (!step) return false;
    this.#edits.applyThrough(step);
    const logged = subjectOf(call.meaning, reading);
    if (step.applied && logged?.startsWith('/.reserved/')) step.applied.detail ??= `logged as ${logged}`;
    return true;
  }

  /** Applies the edits of this very millisecond if the read needs them, and takes the access time that it left. */
  #catchUpFor({ orderMs }: Call, logged: string): Step | undefined {
    const path = tidy(resolved(this.#ns, logged));
    for (const step of this.#edits.dueAt(orderMs)) {
      const { change } = step;
      const arrival = change.kind === 'rename' ? change.dst : change.kind === 'create' ? change.path : null;
      if (arrival !== null && isAtOrBelow(path, arrival)) this.#edits.applyThrough(step);
    }
    const { pairing } = this.#edits;
    const step = pairing
      .candidates('set_times', path, null, orderMs)
      .find(({ change }) => isAccessTime(change, orderMs));
    if (!step) return undefined;
    pairing.withdraw(step);
    step.absorbed = true;
    return step;
  }

  /** A line is stamped after its call, so an edit with an earlier time may still have come later. */
  #raced(call: Call, at: Node, id: number): Effect | undefined {
    const { record, meaning, orderMs } = call;
    if (record.allowed === false) return undefined;

    if (meaning.edit) {
      const contested = this.#edits.pairing.challenge(meaning.edit, at.path, call)?.applied?.node;
      return contested ? this.#among(id, at.path, null, [contested.file]) : undefined;
    }
    if (meaning.op !== 'read' || !at.file || orderMs - (at.hold?.fromMs ?? -Infinity) > RACE_MS) return undefined;
    for (const { applied, claim, latestMs } of this.#edits.recent.newestFirst()) {
      if (orderMs - latestMs > RACE_MS) break;
      if (applied?.node === at && applied.replaced && !claim)
        return this.#among(id, at.path, 'done', [applied.replaced, at.file]);
    }
    return undefined;
  }

  #among(id: number, path: string, outcome: Effect['outcome'], files: TrackedFile[]): Effect {
    for (const { fileId } of files) this.#facts.candidate(id, 'file_id', fileId);
    return effectOn(this.#ns.tree.looseHoldId(path), outcome, 'ambiguous');
  }
}
