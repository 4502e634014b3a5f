import type { Edit } from '../../readers/edits/edit.ts';
import type { Reader } from '../../readers/reader.ts';
import { OTHER_HOST, SAME_PROCESS, type Witnesses } from '../clock/witnesses.ts';
import { SegmentShape } from '../integrity/segment-shape.ts';
import type { Source } from '../source.ts';

export interface EditsSurvey {
  source: Source;
  reader: Reader<Edit>;
  firstTxid: number;
  lastTxid: number;
  shape: SegmentShape;
  /** Some of its transactions, by id, to tell a copy of the same journal from another journal. */
  samples: Map<number, string>;
  /** The clients that have a task attempt's id in their names, by the transaction in which they opened a file. */
  taskClients: Map<number, string>;
}

const FIRST_SAMPLES = 32;
const SAMPLE_EVERY = 256;

/** Counts a segment and offers its times as witnesses. Null if it has no transactions. */
export function surveyEdits(
  source: Source,
  reader: Reader<Edit>,
  witnesses: Witnesses,
  hasDaemonLogs: boolean,
): EditsSurvey | null {
  const survey: EditsSurvey = {
    source,
    reader,
    firstTxid: Infinity,
    lastTxid: 0,
    shape: new SegmentShape(source),
    samples: new Map(),
    taskClients: new Map(),
  };
  for (const edit of source.read(reader)) {
    const { txid, opcode, timeMs, change } = edit;
    survey.shape.add(edit);
    if (source.records++ < FIRST_SAMPLES || txid % SAMPLE_EVERY === 0) {
      if (change.kind !== 'housekeeping') survey.samples.set(txid, `${opcode} ${timeMs} ${change.path}`);
    }
    if ('clientName' in change && change.clientName.includes('_attempt_'))
      survey.taskClients.set(txid, change.clientName);
    survey.firstTxid = Math.min(survey.firstTxid, txid);
    survey.lastTxid = Math.max(survey.lastTxid, txid);
    if (timeMs === null || change.kind === 'housekeeping') continue;
    source.saw(timeMs);
    // Only a daemon logs the close of a file.
    if (change.kind === 'close' && !hasDaemonLogs) continue;
    const witness = {
      timeMs,
      lag: SAME_PROCESS,
      source,
      owner: 'owner' in change ? (change.owner ?? undefined) : undefined,
    };
    witnesses.add(`${change.kind} ${change.path}`, witness);
    const lastBlock = change.kind === 'close' ? change.blocks.at(-1) : undefined;
    if (lastBlock) witnesses.add(`written ${lastBlock.id}`, { ...witness, lag: OTHER_HOST });
  }
  if (source.firstMs !== null) source.timeBasis = 'absolute';
  return source.records > 0 ? survey : null;
}
