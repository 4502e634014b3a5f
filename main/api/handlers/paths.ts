import { siftNoticeOf } from '../../analysis/sift/passes.ts';
import { unheldStory } from '../../analysis/story.ts';
import { describeFiles, locate } from '../../case/queries/history.ts';
import { similarPaths } from '../../case/queries/paths.ts';
import type { Handlers } from './handlers.ts';

export const HOLDERS_PER_PAGE = 50;

export const pathHandlers: Handlers<'paths'> = {
  'paths.lookUp'({ path, fileId }, { db }) {
    const located = locate(db, { path });
    const { fileIds } = located;

    // Pages are counted from the latest holder, so that the page shown first is a full one.
    const position = fileId === undefined ? -1 : fileIds.indexOf(fileId);
    const laterCount = position < 0 ? 0 : fileIds.length - 1 - position;
    const end = fileIds.length - (laterCount - (laterCount % HOLDERS_PER_PAGE));
    const start = Math.max(0, end - HOLDERS_PER_PAGE);

    return {
      path: located.path,
      holders: [...describeFiles(db, fileIds.slice(start, end))],
      holderCount: fileIds.length,
      skipped: start,
      earlierFileId: fileIds[start - 1] ?? null,
      laterFileId: fileIds[end] ?? null,
      hasUnheldEvents: unheldStory(db, located).some(() => true),
      similar: fileIds.length === 0 ? similarPaths(db, path) : [],
      siftNotice: siftNoticeOf(db, fileIds.at(position)),
    };
  },
};
