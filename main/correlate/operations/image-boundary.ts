import type { LoadedImage } from '../namespace/loaded-image.ts';
import { parentOf } from '../paths.ts';
import type { Call } from './call.ts';
import { changesNames } from './commands.ts';
import type { ImageEntry } from './journal.ts';
import { subjectOf, tidy } from './targets.ts';

/** How long after an image's last change the audit line of that change, or of one just before it, may be stamped. */
const LAG_MS = 1000;

/** With no edits to lead up to an image, tells the last audit lines that it holds from the first that it does not. */
export class ImageBoundary {
  readonly #image: LoadedImage;
  readonly #entry: ImageEntry;
  readonly #changed = new Set<string>();

  constructor(entry: ImageEntry) {
    this.#entry = entry;
    this.#image = entry.image.load();
  }

  /** Whether a call at or after the image's last change is to be replayed before the image. */
  isAtOrBefore(timeMs: number, call: Call | null): boolean {
    if (timeMs > this.#entry.latestMs + LAG_MS) return false;
    const subject = call && subjectOf(call.meaning, call.record);
    if (!subject || call.record.allowed === false) return true;
    const { op } = call.meaning;
    if (!changesNames(op)) return true;

    const path = tidy(subject);
    const mtimeAt = (each: string) => this.#image.mtimeAt(this.#image.rowAt(each));
    const ownMs = mtimeAt(path);
    const isFresh = (mtimeMs = 0) => mtimeMs + this.#entry.shiftMs >= timeMs - LAG_MS;
    if (op === 'mkdir') return ownMs !== undefined;
    if (op !== 'create') return ownMs === undefined && isFresh(mtimeAt(parentOf(path)));
    // A second create of the path overwrites the one that the image has.
    return isFresh(ownMs) && this.#changed.size < this.#changed.add(path).size;
  }
}
