/** Builds a case's next version in its workshop: from its checkpoint where that gives the same, or else afresh. */
import { rmSync, statSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import { changesBetween, keptRows, LOGGED_TABLES } from '../custody/kept-rows.ts';
import { type Act, appendEntry } from '../custody/log.ts';
import { derive } from '../derive.ts';
import { openForBuilding, startFromKeptTables } from '../kept.ts';
import { isOutdated, readCase } from '../open.ts';
import type { PhaseReporter } from '../progress.ts';
import type { Way } from '../summary.ts';
import { hasContent, type Workshop } from '../workshop.ts';
import { obstacleOf } from './checkpoint.ts';
import { continueCase } from './continue.ts';
import type { Room } from './room.ts';

/** Changes the kept tables, and says what it did. */
export type Change = (kept: Database) => Promise<Act> | Act;

export interface Work {
  workshop: Workshop;
  room: Room;
  report: PhaseReporter;
  change: Change;
}

interface Version {
  built: string;
  way: Way;
}

/** Rows go into a case's indexes more slowly than into a new one's. Below this it makes no odds. */
const LARGE_BYTES = 64 << 20;

/** For a change that adds evidence. */
export async function extend(work: Work): Promise<Version> {
  const { casePath, isTrusted } = work.workshop;
  if (!hasContent(casePath)) return { built: await rebuild(work), way: { is: 'made' } };
  if (isOutdated(casePath))
    return { built: await rebuild(work), way: { is: 'rebuilt', because: 'an older Spoor made it' } };
  const obstacle = isTrusted
    ? readCase(casePath, obstacleOf)
    : 'it was made or changed elsewhere, and has not been verified here';
  return obstacle === null ? fromCheckpoint(work) : afresh(work, obstacle);
}

async function fromCheckpoint(work: Work): Promise<Version> {
  const { workshop, room, report, change } = work;
  const copy = workshop.copyCase('copy', (bytes) => room.requireToContinue(bytes));
  const { isRepeat } = await changed(copy, change);
  if (isRepeat) return { built: copy, way: { is: 'unchanged' } };

  const oldBytes = readCase(workshop.casePath, evidenceBytes);
  const isOutweighed = readCase(copy, evidenceBytes) - oldBytes > Math.max(oldBytes, LARGE_BYTES);
  const because = isOutweighed ? 'the new evidence is larger than the old' : await continueCase(copy, report);
  if (because === null) return { built: copy, way: { is: 'continued' } };

  room.requireToRebuild(statSync(copy).size);
  using kept = closing(startFromKeptTables(workshop.newFile('kept'), copy));
  rmSync(copy);
  return { built: await derived(kept.db, work), way: { is: 'rebuilt', because } };
}

async function afresh(work: Work, because: string): Promise<Version> {
  const { workshop, room, change } = work;
  room.requireToRebuild();
  using kept = closing(startFromKeptTables(workshop.newFile('kept'), workshop.casePath));
  const { act, isRepeat } = await logged(kept.db, change);
  if (!isRepeat) return { built: await derived(kept.db, work), way: { is: 'rebuilt', because } };
  // A rebuild has room for a copy.
  const copy = workshop.copyCase('copy', () => {});
  await changed(copy, () => act);
  return { built: copy, way: { is: 'unchanged' } };
}

/** For any change. It gives the path of what it built. */
export async function rebuild(work: Work): Promise<string> {
  const { workshop, room, change } = work;
  room.requireToRebuild();
  using kept = closing(startFromKeptTables(workshop.newFile('kept'), workshop.casePath));
  await logged(kept.db, change);
  return await derived(kept.db, work);
}

function evidenceBytes(db: Database): number {
  return db.prepare<[], number>('SELECT total(bytes) FROM content').pluck().get() ?? 0;
}

async function changed(copy: string, change: Change) {
  using kept = closing(openForBuilding(copy));
  return await logged(kept.db, change);
}

/** Makes the change and its entry in the custody log. A repeat has changed no other row. */
async function logged(kept: Database, change: Change): Promise<{ act: Act; isRepeat: boolean }> {
  kept.exec('BEGIN');
  const before = keptRows(kept, LOGGED_TABLES);
  const act = await change(kept);
  const rows = changesBetween(before, keptRows(kept, LOGGED_TABLES));
  appendEntry(kept, { ...act, detail: { rows } });
  kept.exec('COMMIT');
  return { act, isRepeat: Object.keys(rows).length === 0 };
}

async function derived(kept: Database, { workshop, report }: Work): Promise<string> {
  const built = workshop.newFile('built');
  await derive(kept, built, report);
  return built;
}

function closing(db: Database) {
  return { db, [Symbol.dispose]: () => void db.close() };
}
