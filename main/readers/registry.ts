import type { Bytes } from '../evidence/bytes.ts';
import { auditLog } from './audit/audit-log.ts';
import { collectionManifest } from './config/collection.ts';
import { hostsFile } from './config/hosts.ts';
import { siteXml } from './config/site.ts';
import { versionFile } from './config/version.ts';
import { datanodeLog } from './daemon/datanode.ts';
import { namenodeLog } from './daemon/namenode.ts';
import { binaryEdits } from './edits/binary.ts';
import { xmlEdits } from './edits/xml.ts';
import { GATEWAY_READERS } from './gateways/readers.ts';
import { IDENTITY_READERS } from './identity/readers.ts';
import { binaryImage } from './image/binary.ts';
import { delimitedImage } from './image/delimited.ts';
import { imageDigest } from './image/digest.ts';
import { xmlImage } from './image/xml.ts';
import { METRIC_READERS } from './metrics/readers.ts';
import { HEAD_BYTES, type Reader } from './reader.ts';
import { siftedLog } from './sift/sifted-log.ts';
import { QUERY_READERS } from './sql/lineage-log.ts';
import { SYSCALL_READERS } from './syscalls/readers.ts';
import { jettyLog } from './web/jetty.ts';
import { YARN_READERS } from './yarn/readers.ts';

/** Every format, by what its records are. The first reader that recognises a file reads it. */
export const READERS = {
  manifests: [collectionManifest],
  sifted: [siftedLog],
  ...YARN_READERS,
  ...GATEWAY_READERS,
  ...SYSCALL_READERS,
  image: [binaryImage, xmlImage, delimitedImage],
  edits: [binaryEdits, xmlEdits],
  daemon: [namenodeLog, datanodeLog],
  audit: [auditLog],
  requests: [jettyLog],
  queries: QUERY_READERS,
  settings: [siteXml, versionFile],
  digests: [imageDigest],
  hosts: [hostsFile],
  ...IDENTITY_READERS,
  metrics: METRIC_READERS,
} as const;

/** These know a file by its first bytes, and spare the others from reading a binary head as text. */
const BINARY = [binaryImage, binaryEdits];
const ALL: readonly Reader<unknown>[] = Object.values(READERS).flat();

export const KNOWN_LOGS = [...new Set(ALL.flatMap(({ gives }) => gives ?? []))];

export function recognise(head: Buffer): Reader<unknown> | undefined {
  return [...BINARY, ...ALL].find((reader) => reader.recognise(head));
}

export function recogniseWhole(bytes: Bytes): Reader<unknown> | undefined {
  const head = bytes.read(0, HEAD_BYTES);
  return recognise(head) ?? ALL.find((reader) => reader.recogniseWhole?.(head, bytes));
}

export function readerOf(format: string): Reader<unknown> | undefined {
  return ALL.find((reader) => reader.format === format);
}
