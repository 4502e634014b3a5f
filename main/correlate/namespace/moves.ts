/** A rename gives every file below it a new path, and each path is a row of the case. */
import { counted } from '../counted.ts';
import type { Ids } from '../facts.ts';
import type { Moment, Node } from './tree.ts';

/**
 * A rename that carried a folder, kept for the files below it that the logs have yet to mention. All the folders that it
 * carried share it, as far as they share the earlier ones.
 */
export interface Move {
  /** The renamed folder's paths. */
  from: string;
  to: string;
  /** Null for a rename's target being corrected, which gave nothing a new path. */
  eventId: number | null;
  when: Moment;
  generation: number;
  earlier: Move | null;
}

/** Gives a function that adds this move to a folder's. */
export function moveAdder(move: Omit<Move, 'earlier'>): (folder: Node) => void {
  const byEarlier = new Map<Move | null, Move>();
  return (folder) => {
    const earlier = folder.lastMove?.generation === move.generation ? folder.lastMove : null;
    if (!earlier && move.eventId === null) return;
    folder.lastMove = byEarlier.get(earlier) ?? { ...move, earlier };
    byEarlier.set(earlier, folder.lastMove);
  };
}

const FREE_PATHS = 10_000_000;
const PATHS_PER_FILE_OR_EVENT = 10;

/** A few lines that rename one large folder again and again would otherwise fill the disk. */
export function refuseRunaway(ids: Ids, folder: string): void {
  if (ids.hold <= FREE_PATHS + PATHS_PER_FILE_OR_EVENT * (ids.file + ids.event)) return;
  throw new Error(
    `Large folders are renamed so often in these logs, most lately to ${JSON.stringify(folder)}, that ` +
      `${counted(ids.file, 'file')} have had ${counted(ids.hold, 'path')}. The limit is ${counted(FREE_PATHS, 'path')}, ` +
      `and ${PATHS_PER_FILE_OR_EVENT} more for each file and event. Make a case of each shorter span of the logs.`,
  );
}
