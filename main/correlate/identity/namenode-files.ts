import type { Source } from '../source.ts';
import type { Survey } from '../survey/survey.ts';

/** It is the NameNode that shortens names and looks up groups, so its host's files count before any others. */
export function nearestToNameNodes<File extends { source: Source }>(files: File[], { audits, edits, images }: Survey) {
  const hosts = new Set([...audits, ...edits, ...images].flatMap(({ source }) => source.host ?? []));
  const own = files.filter(({ source }) => source.host !== null && hosts.has(source.host));
  return own.length > 0 ? own : files.filter(({ source }) => source.host === null || hosts.size === 0);
}
