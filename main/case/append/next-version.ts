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

/** For a change that adds evidence. */
export async function extend(work: Work): Promise<{ built: string; way: Way }> {
  const { workshop, room, report, change } = work;
  if (!hasContent(workshop.casePath)) return { built: await rebuild(work), way: { is: 'made' } };
  const known = knownObstacle(workshop);
  if (known !== null) return { built: await rebuild(work), way: { is: 'rebuilt', because: known } };

  const copy = workshop.copyCase('continued', (bytes) => room.requireToContinue(bytes));
  {
    using kept = closing(openForBuilding(copy));
    await logged(kept.db, change);
  }
  const because = await continueCase(copy, report);
  if (because === null) return { built: copy, way: { is: 'continued' } };

  room.requireToRebuild(statSync(copy).size);
  using kept = closing(startFromKeptTables(workshop.newFile('kept'), copy));
  rmSync(copy);
  return { built: await derived(kept.db, work), way: { is: 'rebuilt', because } };
}

/** For any change. It gives the path of what it built. */
export async function rebuild(work: Work): Promise<string> {
  const { workshop, room, change } = work;
  room.requireToRebuild();
  using kept = closing(startFromKeptTables(workshop.newFile('kept'), workshop.casePath));
  await logged(kept.db, change);
  return await derived(kept.db, work);
}

/** What shows, before the new evidence is read, that the case cannot be continued. */
function knownObstacle({ casePath, isTrusted }: Workshop): string | null {
  if (isOutdated(casePath)) return 'an older Spoor made it';
  if (!isTrusted) return 'it was made or changed elsewhere, and has not been verified here';
  return readCase(casePath, obstacleOf);
}

async function logged(kept: Database, change: Change): Promise<void> {
  kept.exec('BEGIN');
  const before = keptRows(kept, LOGGED_TABLES);
  const act = await change(kept);
  appendEntry(kept, { ...act, detail: { rows: changesBetween(before, keptRows(kept, LOGGED_TABLES)) } });
  kept.exec('COMMIT');
}

async function derived(kept: Database, { workshop, report }: Work): Promise<string> {
  const built = workshop.newFile('built');
  await derive(kept, built, report);
  return built;
}

function closing(db: Database) {
  return { db, [Symbol.dispose]: () => void db.close() };
}
