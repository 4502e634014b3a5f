/** When the whole log was busy, as the sift saw it. The kept lines alone would show silences that never were. */
import { parseStamp } from '../../readers/common/stamp.ts';
import type { Placed } from './restored-text.ts';

/** A pause this long ends a spell. No rule about silence or a missing log looks at a shorter one. */
export const PAUSE_MS = 10_000;

/** A stamp of the whole log, and where its line would be among the kept ones. */
export interface Sighting {
  /** As `surveyAudit` reads a stamp: less its own offset from UTC, if it has one. */
  stampMs: number;
  isAbsolute: boolean;
  position: number;
}

export type PlacedSpell = [first: Sighting, latest: Sighting];

export function spellsOf(batches: Placed[]): PlacedSpell[] {
  return batches.flatMap(({ batch: { header, starts, size }, start }) => {
    const sighting = (text: string, kept: number): Sighting | null => {
      const stamp = parseStamp(text.slice(0, 40));
      const position = start + (starts[kept] ?? size);
      return stamp && { stampMs: stamp.wallMs - (stamp.offsetMs ?? 0), isAbsolute: stamp.offsetMs !== null, position };
    };
    return (header?.spells ?? []).flatMap(([keptBefore, keptThrough, firstText, latestText]): PlacedSpell[] => {
      const [first, latest] = [sighting(firstText, keptBefore), sighting(latestText, keptThrough)];
      // A spell ends before the next kept line, which may be the first after a clock was set back.
      return first && latest ? [[first, { ...latest, position: Math.max(first.position, latest.position - 1) }]] : [];
    });
  });
}
