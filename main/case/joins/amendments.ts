import type { Database } from 'better-sqlite3';
import type { Actor, Errand } from '../../correlate/facts.ts';
import type { Actors } from '../../correlate/operations/actors.ts';

export type ActorChange = Partial<Omit<Actor, 'id'>>;

export interface Extent {
  endMs?: number | null;
  bytesAsked?: number | null;
  bytesServed?: number | null;
}

/** Changes to events that the replay has written. */
export class Amendments {
  readonly #actors: Actors;
  readonly #actorOf;
  readonly #noteActor;
  readonly #setActor;
  readonly #setExtent;
  readonly #setErrand;
  readonly #setTimeDoubt;
  readonly #dropCandidates;

  constructor(db: Database, actors: Actors) {
    this.#actors = actors;
    this.#actorOf = db.prepare<[number], Omit<Actor, 'id'>>(`
      SELECT user, real_user AS realUser, ugi, logged_ip AS loggedIp, client_ip AS clientIp, host, mode,
        origin_confidence AS originConfidence
      FROM event JOIN actor USING (actor_id) WHERE event_id = ?`);
    this.#noteActor = db.prepare<[number]>(
      'INSERT OR IGNORE INTO replayed_actor SELECT event_id, actor_id FROM event WHERE event_id = ?',
    );
    this.#setActor = db.prepare<[number, number]>('UPDATE event SET actor_id = ? WHERE event_id = ?');
    this.#setExtent = db.prepare<[number, ...(number | null)[]]>(`
      INSERT INTO event_extra (event_id, end_ms, bytes_asked, bytes_served) VALUES (?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET end_ms = coalesce(excluded.end_ms, end_ms),
        bytes_asked = coalesce(excluded.bytes_asked, bytes_asked),
        bytes_served = coalesce(excluded.bytes_served, bytes_served)`);
    this.#setErrand = db.prepare<[number, Errand]>(`
      INSERT INTO event_extra (event_id, perhaps_only) VALUES (?, ?)
      ON CONFLICT DO UPDATE SET perhaps_only = excluded.perhaps_only WHERE bytes_asked IS NULL AND bytes_served IS NULL`);
    this.#setTimeDoubt = db.prepare<[number, number]>(
      'INSERT INTO event_extra (event_id, time_doubt_ms) VALUES (?, ?)',
    );
    this.#dropCandidates = db.prepare<[number, string]>('DELETE FROM candidate WHERE event_id = ? AND field = ?');
  }

  /** A new address brings its own host. Change an event's actor only once between flushes. */
  actor(eventId: number, change: ActorChange): void {
    const before = this.#actorOf.get(eventId);
    if (!before) throw new Error(`Event ${eventId} has not been written.`);
    const host = change.clientIp === undefined || change.clientIp === before.clientIp ? before.host : null;
    this.#noteActor.run(eventId);
    this.#setActor.run(this.#actors.of({ ...before, host, ...change }).id, eventId);
  }

  /** What is left out, or null, stays as it was. */
  extent(eventId: number, { endMs = null, bytesAsked = null, bytesServed = null }: Extent): void {
    this.#setExtent.run(eventId, endMs, bytesAsked, bytesServed);
  }

  /** A read whose bytes are known to have been asked for or served stays unmarked. */
  perhapsOnly(eventId: number, errand: Errand): void {
    this.#setErrand.run(eventId, errand);
  }

  /** For a new event whose log has whole seconds. */
  timeDoubt(eventId: number, doubtMs: number): void {
    this.#setTimeDoubt.run(eventId, doubtMs);
  }

  /** For a doubt that has been settled. */
  dropCandidates(eventId: number, field: string): void {
    this.#dropCandidates.run(eventId, field);
  }
}
