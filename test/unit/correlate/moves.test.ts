import { expect, test } from 'vitest';
import { Ids } from '../../../main/correlate/facts.ts';
import { Namespace } from '../../../main/correlate/namespace/namespace.ts';
import { caseOf } from '../../support/cases.ts';
import { auditLine, T0 } from '../../support/generated.ts';
import { scratchFolders } from '../../support/paths.ts';

const scratch = scratchFolders();

test('a file that is first named late has had each path that its folders gave it', async () => {
  const rename = (src: string, dst: string) => ['rename (options=[NONE])', src, { dst }];
  const calls = [
    ['open', '/a/b/c/seen'],
    rename('/a/b', '/a/longer'),
    rename('/a', '/z'),
    // A plain rename to what the next line shows to be a folder.
    ['rename', '/z/longer', { dst: '/y' }],
    ['open', '/y/longer/c/seen'],
    rename('/y/longer/c', '/c'),
    ['open', '/c/d/unseen'],
  ];
  const audit = calls.map(([cmd, src, more], index) => auditLine(T0 + 1000 * index, cmd, src, more)).join('');
  const { column } = await caseOf(scratch, { audit }, 'UTC');
  const paths = `SELECT p.path FROM file_paths p JOIN files f USING (file_id) WHERE f.path = '/c/d/unseen' ORDER BY from_ms`;
  expect(column(paths)).toEqual([
    '/a/b/c/d/unseen',
    '/a/longer/c/d/unseen',
    '/z/longer/c/d/unseen',
    '/y/longer/c/d/unseen',
    '/c/d/unseen',
  ]);
});

test('renames that would give the files paths without end are refused at the stated limit', () => {
  const ids = new Ids();
  const ns = new Namespace({ hold() {} }, ids, { nameservice: null, zoneUnknown: false }, () => {});
  for (let part = 0; part < 98; part++) ns.prove(ns.tree.at(`/d0/part${part}`), 'file');
  const folder = ns.prove(ns.tree.at('/d0'), 'directory');
  const rename = () => ns.move(folder, `/d${++ids.event}`, ids.event, false);
  // The 100 files allow 1,000 paths more, each rename allows 10, and each takes 99.
  ids.hold = 10_000_000;
  for (let count = 0; count < 11; count++) rename();
  expect(rename).toThrow(/most lately to "\/d12", that 100 files .* The limit is 10,000,000 paths.* shorter span/);
});
