/**
 * Times the workbench's answers through the built server, each beside the same question as plain SQL over the public
 * views. `node test/bench/workbench.ts CASE` runs it alone, on a case made from workload.ts.
 */
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { chromium } from '@playwright/test';
import Sqlite from 'better-sqlite3';
import { PATHS_PER_PAGE } from '../../main/analysis/search.ts';
import findBrowser, { launchOptions } from '../e2e/support/browser.ts';
import { serve } from '../e2e/support/workbench.ts';
import { largeGraphRoute } from '../support/graph.ts';
import { median } from './median.ts';
import { check } from './targets.ts';

const MAX_ANSWER_MS = 200;
const MAX_GRAPH_MS = 1000;
const GRAPH_NODES = 500;
const ROUNDS = 9;

const NO_FILTER = { scope: {}, facets: {}, hide: false };
const LANES = { user: 'user', host: 'coalesce(host, client_ip)', file: 'file_id' };

export async function timed(work) {
  const start = performance.now();
  const answer = await work();
  return { ms: performance.now() - start, answer };
}

export function apiAt(address: string) {
  const { origin, hash } = new URL(address);
  // The server would close a kept connection unnoticed, while the peer's SQL holds this thread.
  const headers = { Connection: 'close', Authorization: `Bearer ${hash.replace('#token=', '')}` };
  return async (channel, input) => {
    const response = await fetch(`${origin}/api/${channel}`, { method: 'POST', headers, body: JSON.stringify(input) });
    const reply = await response.json();
    if (!reply.ok) throw new Error(`${channel}: ${reply.message}`);
    return reply.value;
  };
}

/** No round repeats the server's last question, which it may remember. The peer's answer must be the same. */
async function compare({ ours, peer, prepare = async () => {}, limit = MAX_ANSWER_MS }) {
  const [ourTimes, peerTimes] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    await prepare();
    const own = await timed(() => ours(round));
    ourTimes.push(own.ms);
    // The peer takes minutes for a zoom.
    if (round > 0) continue;
    const other = await timed(() => peer(round));
    peerTimes.push(other.ms);
    assert.deepEqual(own.answer, other.answer);
  }
  const tenths = (ms: number) => Number(ms.toFixed(1));
  return {
    'median ms': tenths(median(ourTimes)),
    'slowest ms': tenths(Math.max(...ourTimes)),
    'at most': limit,
    'plain SQL ms': tenths(median(peerTimes)),
  };
}

/** A part of a path, until a page of matches is full or none are left. */
function search(ask, all) {
  const textOf = (round: number) => `table_${(100 + 37 * round) % 300}/dt=`;
  return {
    async ours(round) {
      const paths = [];
      for (let after; after !== null && paths.length < PATHS_PER_PAGE;) {
        const { hits, next } = await ask('search.find', { text: textOf(round), after });
        paths.push(...hits.map((hit) => hit.path));
        after = next;
      }
      return paths.slice(0, PATHS_PER_PAGE);
    },
    peer: (round) =>
      all(
        `SELECT path FROM file_paths WHERE instr(lower(path), @text)
         UNION SELECT path FROM events WHERE instr(lower(path), @text) ORDER BY path LIMIT ${PATHS_PER_PAGE}`,
        { text: textOf(round) },
      ).map((row) => row.path),
  };
}

/** From the path of one of the busiest files to its story. */
function history(ask, all) {
  const busiest = all(
    `SELECT file_id, f.path FROM (SELECT file_id FROM events WHERE file_id NOTNULL GROUP BY 1 ORDER BY count(*) DESC
     LIMIT ${ROUNDS}) JOIN files f USING (file_id)`,
  );
  return {
    async ours(round) {
      const { holders } = await ask('paths.lookUp', { path: busiest[round].path });
      const { moments } = await ask('story.page', { of: { fileId: holders.at(-1).file_id }, offset: 0 });
      return moments.flatMap((moment) => moment.event_ids);
    },
    peer: (round) =>
      all(
        `SELECT * FROM file_history WHERE op NOT IN ('stat', 'list') AND file_id = (
           SELECT file_id FROM file_paths WHERE path = ? ORDER BY from_ms DESC LIMIT 1) ORDER BY event_id`,
        busiest[round].path,
      ).map((row) => row.event_id),
  };
}

/** The lanes, the table's first page and the facets, all three, for a share of the case's span. */
function zoom(ask, all, axis, { fromMs, toMs }, share: number) {
  const spanOf = (round: number) => {
    const length = Math.floor((toMs - fromMs) * share) - ROUNDS;
    const start = fromMs + Math.floor(((toMs - fromMs - length) * round) / ROUNDS);
    return { fromMs: start, toMs: start + length };
  };
  const kinds = Object.keys(LANES);
  const sum = (rows) => rows.reduce((total, row) => total + row.events, 0);
  return {
    async ours(round) {
      const window = { filter: NO_FILTER, axis, span: spanOf(round) };
      const [{ lanes }, { rows }, { facets }] = await Promise.all([
        ask('timeline.lanes', { ...window, by: kinds[round % kinds.length], lanes: 12, buckets: 400 }),
        ask('timeline.rows', { ...window, offset: 0, limit: 100 }),
        ask('timeline.facets', window),
      ]);
      const reads = facets.op.values.filter(({ value }) => value === 'read');
      return [sum(lanes), rows.map((row) => row.event_id), sum(reads)];
    },
    peer(round) {
      const inSpan = (columns, rest) =>
        all(`SELECT ${columns} FROM events WHERE time_ms >= @fromMs AND time_ms < @toMs ${rest}`, spanOf(round));
      const bucket = 'CAST((time_ms - @fromMs) * 400 / (@toMs - @fromMs) AS INTEGER)';
      const cells = inSpan(`${LANES[kinds[round % kinds.length]]}, ${bucket}, count(*) AS events`, 'GROUP BY 1, 2');
      const rows = inSpan('*', 'ORDER BY time_ms, event_id LIMIT 100');
      const facets = inSpan(
        'op, outcome, user, host, client_ip, mode, count(*) AS events',
        'GROUP BY 1, 2, 3, 4, 5, 6',
      );
      return [sum(cells), rows.map((row) => row.event_id), sum(facets.filter(({ op }) => op === 'read'))];
    },
  };
}

/** From the change of address to the frame after the drawing, in a page loaded afresh. The peer only fetches rows. */
function graph(page, ask, all, address: string, casePath: string) {
  const route = largeGraphRoute(casePath, GRAPH_NODES);
  return {
    limit: MAX_GRAPH_MS,
    async prepare() {
      await page.goto('about:blank');
      await page.goto(address);
      await page.getByRole('searchbox').waitFor();
      // Waits out the opening view's requests, which the server takes in turn.
      await page.goto(new URL('#/graph', address).href);
      await page.getByRole('heading', { name: 'Provenance graph' }).waitFor();
      await ask('timeline.extents', { filter: NO_FILTER });
    },
    ours: () =>
      page.evaluate(
        async ([hash, least]) => {
          location.hash = hash;
          const isDrawn = () => document.querySelectorAll('[aria-label=Nodes] [role=button]').length >= least;
          const frame = () => new Promise(requestAnimationFrame);
          for (const end = performance.now() + 60_000; !isDrawn(); await frame()) {
            if (performance.now() > end) throw new Error('The graph was not drawn.');
          }
          await frame();
          return least;
        },
        [`#/${route}`, GRAPH_NODES],
      ),
    peer: () =>
      all(
        `SELECT * FROM events WHERE op = 'read' AND user = (SELECT user FROM events WHERE op = 'read' LIMIT 1)
         ORDER BY event_id LIMIT ${GRAPH_NODES}`,
      ).length,
  };
}

export async function benchWorkbench(casePath: string) {
  await using cleanup = new AsyncDisposableStack();
  const db = cleanup.adopt(new Sqlite(casePath, { readonly: true }), (opened) => void opened.close());
  const all = (sql, ...values) => db.prepare(sql).all(...values);
  const server = cleanup.adopt(await serve(casePath), async ({ stop, data }) => {
    await stop();
    rmSync(data, { recursive: true, force: true });
  });
  const ask = apiAt(server.url);

  await ask('search.find', { text: 'the first search starts the digest of paths' });
  const opening = await timed(() => ask('timeline.extents', { filter: NO_FILTER }));
  const axis = opening.answer.wall.events > 0 ? 'wall' : 'absolute';
  const { caseSpan } = opening.answer[axis];
  const results = {
    search: await compare(search(ask, all)),
    history: await compare(history(ask, all)),
    'zoom, the whole case': await compare(zoom(ask, all, axis, caseSpan, 1)),
    'zoom, a thousandth': await compare(zoom(ask, all, axis, caseSpan, 0.001)),
  };

  await findBrowser();
  const browser = cleanup.adopt(await chromium.launch(launchOptions()), (started) => started.close());
  const page = await browser.newPage();
  results[`graph of ${GRAPH_NODES} nodes, drawn`] = await compare(graph(page, ask, all, server.url, casePath));

  console.log(`\nThe workbench, over ${ROUNDS} rounds (one for plain SQL, which has no server to cross):`);
  console.table(results);
  console.log(`The timeline first reads the case's events, once: ${(opening.ms / 1000).toFixed(1)} s.`);
  for (const [name, row] of Object.entries(results)) check(`${name}, ms`, row['median ms'], row['at most']);
}

if (import.meta.main) await benchWorkbench(process.argv[2]);
