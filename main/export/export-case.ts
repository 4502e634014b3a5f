import { randomUUID } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { basename, join } from 'node:path';
import { recordInCustody } from '../case/change.ts';
import { openCase } from '../case/open.ts';
import { checkVacancy, Destination, sha256Of } from './destination.ts';
import type { Format } from './format.ts';
import { type FormatName, FORMATS } from './formats.ts';
import { type Extent, scopeOf } from './scope.ts';
import { Times } from './times.ts';

export interface ExportOrder {
  casePath: string;
  format: FormatName;
  out: string;
  /** See `Place`. */
  tag?: string;
  extent: Extent;
  /** For stamps whose zone the case does not know. */
  zone?: string | undefined;
  reveal?: boolean | undefined;
  signingKey?: string | undefined;
  /** Whether an ordinary file at `out` may be lost. */
  replace?: boolean | undefined;
}

export interface Exported {
  /** What it is an export of. */
  title: string;
  notices: string[];
}

/** Nothing arrives at `out` unless it is whole and the custody log has recorded it. */
export async function exportCase(order: ExportOrder): Promise<Exported> {
  const { casePath, format, zone, reveal = false } = order;
  using destination = new Destination({ tag: randomUUID(), ...order });
  const exported = await writeDraft(order, destination);

  const { draft } = destination;
  const { manifest = '' }: Format = FORMATS[format];
  const sha256 = await sha256Of(join(draft, manifest));
  const name = basename(destination.path);
  recordInCustody(casePath, {
    action: 'export',
    summary: `Exported ${exported.title} as ${format} to ${name}${reveal ? ', with secrets revealed' : ''}.`,
    detail: { format, name, sha256, zone, reveal, of: order.extent.of },
  });
  destination.publish();
  return exported;
}

async function writeDraft(order: ExportOrder, { path, folder, draft }: Destination): Promise<Exported> {
  const { casePath, zone, reveal = false, replace = false } = order;
  const format = FORMATS[order.format];
  const db = openCase(casePath);
  try {
    await checkVacancy(db, path, { replace, isFolder: 'manifest' in format });
    db.exec('BEGIN');
    const subject = {
      db,
      casePath,
      scope: await scopeOf(db, order.extent),
      times: new Times(zone, format.needsUtc),
      reveal,
      exportedMs: Date.now(),
      scratch: mkdtempSync(join(folder, 'scratch-')),
      notices: [],
      signingKey: order.signingKey,
    };
    const write = await format.load();
    await write(subject, draft);
    return { title: subject.scope.title, notices: subject.notices };
  } finally {
    // After a failure a query may still be open, and a plain close would refuse and so hide the cause.
    db.unsafeMode().close();
  }
}
