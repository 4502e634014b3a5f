import { siftNotice } from '../../analysis/sift/passes.ts';
import { filesMeant, isRemaining, Taint } from '../../analysis/taint/taint.ts';
import type { Handlers } from './handlers.ts';

const MAX_FILES = 20_000;
const MAX_READS = 1000;

export const taintHandlers: Handlers<'taint'> = {
  'taint.trace'({ fileId, direction, possible }, { db }) {
    const taint = new Taint(db, filesMeant(db, [fileId]), direction, possible);
    const files = [...taint.files()];
    const reached = files.filter(({ depth }) => depth > 0);
    const readers = direction === 'forward' ? taint.readers() : [];
    return {
      files: files.slice(0, MAX_FILES),
      readers: readers.slice(0, MAX_READS),
      reads: direction === 'forward' ? [...taint.reads().take(MAX_READS)] : [],
      notices: siftNotice(db),
      counts: {
        files: reached.length,
        remaining: reached.filter(isRemaining).length,
        readers: readers.length,
        reads: readers.reduce((sum, { reads }) => sum + reads, 0),
        doubted: taint.doubted,
      },
    };
  },
};
