import { auditLog } from '../../readers/audit/audit-log.ts';
import type { DaemonFact, DaemonMessage } from '../../readers/daemon/message.ts';
import type { Loss, Reader } from '../../readers/reader.ts';
import { Stamps } from '../clock/stamps.ts';
import { Matcher, type Match, type Witnesses } from '../clock/witnesses.ts';
import type { Source } from '../source.ts';

export interface DaemonSurvey {
  source: Source;
  stamps: Stamps;
  matches: Match[];
  /** Those that say something of a host, a block or a request. */
  messages: DaemonMessage[];
  hasLogins: boolean;
}

export function factsOf<Kind extends DaemonFact['kind']>(log: DaemonSurvey, kind: Kind) {
  return log.messages.filter(
    (message): message is DaemonMessage & { fact: Extract<DaemonFact, { kind: Kind }> } => message.fact.kind === kind,
  );
}

/** Reads a NameNode's or DataNode's log. If audit lines are mixed in, it is the audit reader that counts the file. */
export function surveyDaemon(source: Source, reader: Reader<DaemonMessage>, witnesses: Witnesses): DaemonSurvey {
  const stamps = new Stamps();
  const matcher = new Matcher(witnesses);
  const messages: DaemonMessage[] = [];
  const losses: Loss[] = [];
  const tally = { otherLines: 0, lose: (loss: Loss) => void losses.push(loss) };
  let records = 0;
  let hasLogins = false;
  for (const message of source.read(reader, tally)) {
    const { stamp, fact, offset } = message;
    records++;
    stamps.add(stamp.wallMs, offset);
    if (fact.kind === 'audit') source.format = auditLog.format;
    else if (fact.kind === 'login') hasLogins = true;
    else if (fact.kind === 'file_closed') matcher.see(`close ${fact.path}`, stamp.wallMs, offset);
    else if (fact.kind !== 'other') messages.push(message);
    if (fact.kind === 'replica_written') matcher.see(`written ${fact.blockId}`, stamp.wallMs, offset);
  }
  if (source.format === reader.format) {
    source.records = records;
    source.otherLines = tally.otherLines;
    for (const loss of losses) source.lose(loss);
  }
  return { source, stamps, matches: matcher.matches, messages, hasLogins };
}
