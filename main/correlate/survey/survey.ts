import { auditLog } from '../../readers/audit/audit-log.ts';
import type { HostEntry, Setting } from '../../readers/config/entry.ts';
import type { ImageDigest } from '../../readers/image/digest.ts';
import type { Reader } from '../../readers/reader.ts';
import { READERS } from '../../readers/registry.ts';
import { Witnesses } from '../clock/witnesses.ts';
import type { Facts } from '../facts.ts';
import { gatewaySurveyor, type GatewayLog } from '../gateways/logs.ts';
import type { Concerns } from '../integrity/concerns.ts';
import type { SiftedLog } from '../sift/sifted-log.ts';
import { siftedLogsIn, surveySifted } from '../sift/survey.ts';
import { readBy, type Source } from '../source.ts';
import { surveyAudit, type AuditSurvey } from './audit.ts';
import { surveyDaemon, type DaemonSurvey } from './daemons.ts';
import { surveyEdits, type EditsSurvey } from './edits.ts';
import { imageSurveyor, type ImageSurvey } from './images.ts';
import { surveyManifests } from './manifests.ts';
import { surveyRequests, type RequestsSurvey } from './requests.ts';

/** A first pass over the evidence: what each source is, what it spans, and which lines have a witness. */
export interface Survey {
  hosts: HostEntry[];
  /** The hosts that `collect.sh` was run on. */
  collected: string[];
  settings: { source: Source; values: Map<string, string> }[];
  images: ImageSurvey[];
  digests: (ImageDigest & { source: Source })[];
  edits: EditsSurvey[];
  requests: RequestsSurvey[];
  daemons: DaemonSurvey[];
  audits: AuditSurvey[];
  /** Each is among the audits too. */
  sifted: SiftedLog[];
  gateways: GatewayLog[];
}

export function surveyAll(
  sources: Source[],
  hopeful: boolean,
  facts: Facts,
  concerns: Concerns,
  onSurveyed: (source: Source) => void,
  surveyedBefore: (source: Source) => AuditSurvey | undefined,
): Survey {
  const each = <Item, Result>(
    readers: readonly Reader<Item>[],
    survey: (source: Source, reader: Reader<Item>) => Result | null,
  ) =>
    readBy(sources, readers).flatMap(([source, reader]) => {
      const result = survey(source, reader);
      onSurveyed(source);
      return result === null ? [] : [result];
    });

  const collected = surveyManifests(sources, concerns);
  // The sources that know absolute time come before those that need it.
  const witnesses = new Witnesses();
  const hosts = each(READERS.hosts, readWhole).flat();
  const settings = each(READERS.settings, (source, reader: Reader<Setting>) => ({
    source,
    values: new Map(readWhole(source, reader).map(({ name, value }) => [name, value])),
  }));
  const images = each(READERS.image, imageSurveyor());
  const digests = each(READERS.digests, (source, reader) =>
    readWhole(source, reader).map((digest) => ({ ...digest, source })),
  ).flat();
  const hasDaemonLogs = readBy(sources, READERS.daemon).length > 0;
  const edits = each(READERS.edits, (source, reader) => surveyEdits(source, reader, witnesses, hasDaemonLogs));
  const requests = each(READERS.requests, (source, reader) => surveyRequests(source, reader, witnesses));
  const daemons = each(READERS.daemon, (source, reader) => surveyDaemon(source, reader, witnesses));
  const audits = sources
    .filter(({ format }) => format === auditLog.format)
    .map((source) => {
      const audit = surveyedBefore(source) ?? surveyAudit(source, witnesses, hopeful);
      onSurveyed(source);
      return audit;
    });
  const parts = each(READERS.sifted, (source) => source);
  const sifted = siftedLogsIn(parts, facts, concerns);
  for (const log of sifted) audits.push(surveySifted(log, witnesses));
  const gateways = each(READERS.gateways, gatewaySurveyor());
  return { hosts, collected, settings, images, digests, edits, requests, daemons, audits, sifted, gateways };
}

function readWhole<Item>(source: Source, reader: Reader<Item>): Item[] {
  const items = [...source.read(reader)];
  source.records = items.length;
  return items;
}
