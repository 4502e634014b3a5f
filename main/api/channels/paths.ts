import type { Holder } from '../../case/queries/history.ts';
import { id, path, takes } from './signature.ts';

export type { Holder };

export const pathChannels = {
  /** Gives the page of holders that has `fileId` on it, or else the last page. */
  'paths.lookUp': takes({ path, fileId: id.optional() }).gives<PathReport>(),
};

export interface PathReport {
  /** As the case spells it. Null when it has no such path, or the path led to a file by its inode. */
  path: string | null;
  /** One page of the files that held the path, oldest first. */
  holders: Holder[];
  holderCount: number;
  /** How many holders come before the page. */
  skipped: number;
  /** The holders just before and after the page. */
  earlierFileId: number | null;
  laterFileId: number | null;
  /** Some events named the path while no file is known to have held it. */
  hasUnheldEvents: boolean;
  /** Other paths that may have been meant, when no file held this one. */
  similar: string[];
  /** Set if a sift may have left out reads of the chosen file, or with no such file, of the path. */
  siftNotice: string | null;
}
