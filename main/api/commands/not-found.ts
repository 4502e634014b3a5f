import type { Database } from 'better-sqlite3';
import { siftNotice } from '../../analysis/sift/passes.ts';
import { similarPaths } from '../../case/queries/paths.ts';
import { type Line, pathSpan } from '../text/line.ts';
import type { Setting } from './command.ts';

const SEARCH = `SELECT * FROM file_paths WHERE path LIKE '%word%'`;

/** A path that the case does not have. */
export class UnknownPath extends Error {
  /** The nearest paths that it does have, or how to find some. */
  readonly advice: Line[];

  constructor(db: Database, typed: string, setting: Setting) {
    super(`Nothing in this case has the path ${typed}.`);
    const similar = similarPaths(db, typed);
    this.advice =
      similar.length > 0
        ? ['Did you mean:', ...similar.map((path) => ['  ', pathSpan(path)])]
        : [`Browse with "${setting.spell('ls', '/')}", or search: ${setting.spell('query', SEARCH)}`];
    this.advice.push(...siftNotice(db));
  }
}
