/** Puts batches in their log's order: within a run of the filter, and then from one split to the next. */
import type { Header } from '../../readers/sift/format.ts';
import type { Batch } from './batches.ts';

/** Batches with nothing missing between them. */
export interface Chain {
  batches: [Batch, ...Batch[]];
  /** Whether the sift wrote a batch just before the first, or just after the last, that the case lacks. */
  lacksEarlier: boolean;
  lacksLater: boolean;
}

const sieveOf = ({ asked, input }: Header) => JSON.stringify([asked, input]);

/** A batch follows the one that `leadsTo` what it `follows`. Null is the start or the end of a file. */
function follows({ header }: Batch): string | null {
  return header && (header.after ?? (header.split?.[0] ? `${sieveOf(header)} ${header.split[0]}` : null));
}

function leadsTo({ id, header }: Batch): string | null {
  if (!header?.isLast) return id;
  const [start = 0, length = null] = header.split ?? [];
  return length === null ? null : `${sieveOf(header)} ${start + length}`;
}

export function chainsOf(batches: Batch[]): Chain[] {
  const followers = Map.groupBy(batches, follows);
  const ends = new Set(batches.map(leadsTo));
  const isLed = (batch: Batch) => follows(batch) !== null && ends.has(follows(batch));
  const free = new Set(batches);
  const chains: Chain[] = [];
  // Two sifts of a log that grew between them begin alike and then fork, so a led batch may still begin a chain.
  const byPlace = (a: Batch, b: Batch) =>
    (a.header?.split?.[0] ?? 0) - (b.header?.split?.[0] ?? 0) || (a.header?.line ?? 0) - (b.header?.line ?? 0);
  for (const first of batches.toSorted(byPlace)) {
    if (!free.delete(first)) continue;
    const chain: Chain['batches'] = [first];
    let last = first;
    for (
      let key, next;
      (key = leadsTo(last)) !== null && (next = followers.get(key)?.find((each) => free.has(each)));
    ) {
      free.delete(next);
      chain.push((last = next));
    }
    chains.push({
      batches: chain,
      lacksEarlier: follows(first) !== null && !isLed(first),
      lacksLater: last.header?.isLast === false,
    });
  }
  return joinedByTime(chains);
}

/**
 * Runs that were not told their split are joined where one starts in the millisecond that another ends. Apart, they
 * would pass for overlapping copies, and two equal lines on either side of the cut for one.
 */
function joinedByTime(chains: Chain[]): Chain[] {
  const joined: Chain[] = [];
  const runs = chains.flatMap((chain) => {
    const { header } = chain.batches[0];
    const spells = chain.batches.flatMap((batch) => batch.header?.spells ?? []);
    const [from, to] = [spells[0]?.[2], spells.at(-1)?.[3]];
    if (from && to && header?.split === null && header.after === null && !chain.lacksLater)
      return { chain, from: sieveOf(header) + from, to: sieveOf(header) + to };
    joined.push(chain);
    return [];
  });
  const compare = (a: string, b: string) => Number(a > b) - Number(a < b);
  const byEnd = new Map<string, Chain>();
  for (const { chain, from, to } of runs.sort((a, b) => compare(a.from, b.from) || compare(a.to, b.to))) {
    const earlier = byEnd.get(from);
    if (earlier) earlier.batches.push(...chain.batches);
    else joined.push(chain);
    byEnd.delete(from);
    byEnd.set(to, earlier ?? chain);
  }
  return joined;
}
