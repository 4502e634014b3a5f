/** What a metric's name says: which way is better, whether it only counts up, and what else tells the same. */
import { wordsOf } from '../../readers/metrics/header.ts';
import type { Better } from './entropy.ts';

export interface Meaning {
  better: Better;
  /** Metrics of one aspect tell the same thing. Only the one of lowest rank counts, or that thing would weigh double. */
  aspect: number;
  rank: number;
}

const USED = '(?:use|usage|used|util|utili[sz]ation)';
const MEMORY = '(?:mem|memory|ram)';
const DISK = '(?:disk|disk space|fs|filesystem)';
const HDFS = '(?:hdfs|dfs|(?:.+ )?capacity)';
/** The measurement, or whatever else leads a name that is plain by its end. */
const ANY = '(?:.+ )?';

const lower = (words: string) => ({ better: 'lower' as const, pattern: new RegExp(`^(?:${words})$`) });
const higher = (words: string) => ({ ...lower(words), better: 'higher' as const });

/**
 * Throughput and counts of tasks are not here: much may be a flood or a good day, and none may be an outage.
 * Nor is free memory, which a healthy Linux host fills with its cache. A bare `cpu`, `mem` or `disk` is its use.
 */
const ASPECTS = [
  [
    higher('cpu (?:usage )?(?:idle|free)'),
    lower(`cpu(?: ${USED}| busy| usage active)?`),
    lower('cpu (?:usage )?(?:user|system)'),
  ],
  [lower('(?:cpu )?(?:usage )?io ?wait')],
  [lower('(?:cpu )?(?:usage )?steal')],
  [
    lower('(?:system |cpu )?load(?: ?avg)?(?: ?1m?)?'),
    lower('(?:system )?load(?: ?avg)? ?5m?'),
    lower('(?:system )?load(?: ?avg)? ?15m?'),
  ],
  [
    lower(`${MEMORY} ${USED}|used ${MEMORY}`),
    higher(`${MEMORY}(?: mem)? available|available ${MEMORY}`),
    lower(MEMORY),
  ],
  [lower(`swap ${USED}`), higher('swap free'), lower('swap')],
  [lower('swap (?:in|out)')],
  [lower(`${DISK} ${USED}`), higher(`${DISK} (?:free|avail|available)`), lower('disk')],
  [lower('disk inodes used'), higher('disk inodes free')],
  [lower('(?:diskio|disk) io (?:time|util)'), lower('diskio weighted io time')],
  [lower(`${ANY}(?:await|io await)`)],
  [lower(`${ANY}(?:err|errs|errors?|drop|drops|dropped)(?: (?:in|out|rate|count))?`)],
  [lower(`${ANY}(?:latency|delay|rtt|response time)|ping(?: response)?`)],
  [lower(`${ANY}packet loss`)],
  [lower(`${ANY}(?:temp|temperature|temp input)`)],
  [lower('processes (?:blocked|zombies)')],
  [lower(`${HDFS} ${USED}`), higher(`${HDFS} (?:remaining|free)`), lower('hdfs')],
  [lower(`${ANY}heap(?: memory usage)? ${USED}(?: m)?`)],
  [lower(`${ANY}gc time`)],
  [lower(`${ANY}(?:missing|corrupt|under ?replicated) blocks`)],
  [lower(`${ANY}(?:rpc (?:queue|processing) time(?: time)?|call queue length)`)],
  [
    higher(`${ANY}(?:live|active) (?:data ?)?nodes|node count`),
    lower(`${ANY}(?:dead|lost|unhealthy) (?:data ?)?nodes`),
  ],
].map((ways) =>
  // A table's names are kept in lower case, which runs `MissingBlocks` together.
  ways.map(({ better, pattern }) => ({ better, pattern: new RegExp(pattern.source.replace(/(?<!\+) (?!\?)/g, ' ?')) })),
);

const COUNTER =
  /^net (?:bytes|packets|err|drop) |^diskio (?!iops in progress|io util|io await|io svctm)|^swap (?:in|out)$|^cpu time |^kernel (?:interrupts|context switches|processes forked)|\b(?:errs?|errors|drops|dropped)(?: count)?$|gc ?(?:time|count)|(?:seconds|bytes|errs|errors|drop|packets) total$/;
const SHARE = /\b(?:percent|percentage|pct|perc)\b/;
/** Units, and the words that a dashboard or an exporter adds. */
const NOISE = new RegExp(
  `${SHARE.source}|\\b(?:mean|avg|average|median|last|ms|millis|seconds|sec|s|bytes|[kmgt]i?b|c|celsius|num|total$|value$)\\b|^node (?!count)`,
  'g',
);

/** Null where the name does not say which way is better. */
export function meaningOf(metric: string): Meaning | null {
  const words = wordsOf(metric.replaceAll('%', ' percent '));
  const isShare = SHARE.test(words);
  // `mem total` is a size, and `cpu seconds total` a sum over every state.
  if (words.endsWith(' total') && !/(?:errs|errors|drop) total$/.test(words)) return null;
  const bare = words.replace(NOISE, '').replace(/ +/g, ' ').trim();
  for (const [aspect, ways] of ASPECTS.entries()) {
    const rank = ways.findIndex(({ pattern }) => pattern.test(bare) || (isShare && pattern.test(`${bare} used`)));
    const better = ways[rank]?.better;
    if (better) return { better, aspect, rank: ways.length === 1 ? 0 : 2 * rank + Number(!isShare) };
  }
  return null;
}

export function isNamedAsCounter(metric: string): boolean {
  return COUNTER.test(wordsOf(metric));
}
