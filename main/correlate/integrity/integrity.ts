import { auditLog } from '../../readers/audit/audit-log.ts';
import { binaryEdits } from '../../readers/edits/binary.ts';
import type { Loss } from '../../readers/reader.ts';
import type { Replayed } from '../correlate.ts';
import type { Source } from '../source.ts';
import { auditBackwards, editsBackwards } from './backwards.ts';
import { failedEdits, failedImages } from './checksums.ts';
import type { Concern } from './concerns.ts';
import { editGaps } from './edit-gaps.ts';
import { forgeableLines } from './forgeable.ts';
import { differingImages } from './image-copies.ts';
import type { LoggedCalls } from './unpaired.ts';

/** What the checks need of the written case. */
export interface Written extends LoggedCalls {
  /** In the order of the bytes. */
  lossesOf: (source: Source) => Iterable<Loss>;
}

/** The checks that wait for the end of the replay. */
export function* laterConcerns(replayed: Replayed, written: Written): Generator<Concern> {
  const { sources, survey, services, calibrations, checks } = replayed;
  for (const source of sources.filter(({ unread }) => unread > 0)) {
    if (source.reader === binaryEdits) yield* failedEdits(source, written.lossesOf(source));
    else if (source.format === auditLog.format) yield* forgeableLines(source, written.lossesOf(source));
  }
  for (const log of survey.sifted) yield* forgeableLines(log, log.losses);
  yield* failedImages(sources, survey.digests);

  for (const service of services) {
    const isOurs = ({ source }: { source: Source }) => service.sources.has(source);
    const [segments, images] = [survey.edits.filter(isOurs), survey.images.filter(isOurs)];
    // With several name services, a folder may mix their files.
    const folders = new Set(
      services.length === 1 ? [...segments, ...images].flatMap(({ source }) => source.folders) : [],
    );
    const beside = sources.filter((source) => !source.reader && source.folders.some((folder) => folders.has(folder)));
    yield* editGaps(segments, images, beside);
    yield* differingImages(images);
  }
  for (const segment of survey.edits) yield* editsBackwards(segment);
  for (const audit of survey.audits) {
    const clock = calibrations.get(audit.source)?.clock;
    if (clock) yield* auditBackwards(audit, clock);
  }
  for (const each of checks) yield* each.concerns(written);
}
