/** Replays one timeline of one name service, from its first record to its last. */
import type { Replicas } from './blocks.ts';
import { cell } from './checkpoint/codecs.ts';
import type { Seam } from './checkpoint/seam.ts';
import { ORDER_SLACK_MS } from './clock/stamps.ts';
import type { Facts, Ids } from './facts.ts';
import type { Gateways } from './gateways/gateways.ts';
import { mayLeaveEdit, writeStatement } from './gateways/statements.ts';
import type { Statement } from './gateways/verdicts.ts';
import type { Hosts } from './hosts.ts';
import type { Concerns } from './integrity/concerns.ts';
import { ReplayChecks } from './integrity/replay-checks.ts';
import { Namespace } from './namespace/namespace.ts';
import type { Node } from './namespace/tree.ts';
import type { Call } from './operations/call.ts';
import { CallReplay } from './operations/call-replay.ts';
import { mergeCalls } from './operations/call-stream.ts';
import { opOfRequest } from './operations/commands.ts';
import { EditReplay } from './operations/edit-replay.ts';
import { effectOn, type Events } from './operations/events.ts';
import { journalOf } from './operations/journal.ts';
import { PROMPT_MS } from './operations/pairing.ts';
import { Relays } from './webhdfs/relays.ts';
import type { Request, Requests } from './webhdfs/requests.ts';
import { StepEvents } from './operations/step-events.ts';
import { resolved } from './operations/targets.ts';
import { Watch, type Span } from './operations/watch.ts';
import type { Source } from './source.ts';
import type { Timeline } from './timelines.ts';

/** What all of a case's replays share. */
export interface Shared {
  facts: Facts;
  ids: Ids;
  hosts: Hosts;
  events: Events;
  replicas: Replicas;
  gateways: Gateways;
  concerns: Concerns;
  onCall: (call: Call) => void;
}

/** A NameNode's line that gives a block to the file at a path. */
export interface Allocation {
  timeMs: number;
  blockId: bigint;
  path: string;
}

/** What a name service's other logs add to a timeline. */
export interface Extras {
  nameservice: string | null;
  inPool: (pool: string | null) => boolean;
  requests: Requests;
  /** In time order. */
  allocations: Allocation[];
}

/** Something that happened at a time, and needs the namespace as it then stood. */
interface Aside {
  timeMs: number;
  run(): void;
}

export function replay(timeline: Timeline, extras: Extras, shared: Shared, seam?: Seam): ReplayChecks {
  const { facts, ids, events, replicas, gateways } = shared;
  const { requests, inPool } = extras;
  const ns = new Namespace(
    facts,
    ids,
    { nameservice: extras.nameservice, zoneUnknown: timeline.kind === 'wall' },
    (file) => replicas.settleFile(file, inPool),
  );
  if (timeline.images.keys().some(({ hasSnapshots }) => hasSnapshots)) ns.snapshots.expectOlder();

  const looseBlocks = new Map<bigint, { fileId: number }>();
  const releaseBlock = (id: bigint, file: { fileId: number }) => void looseBlocks.set(id, file);
  const watch = new Watch(timeline.audits);
  const checks = new ReplayChecks(timeline, watch, shared.concerns);
  const journal = journalOf(timeline.edits, timeline.images, checks.editCopies);
  const stepEvents = new StepEvents(facts, events, ns.tree, requests);
  const edits = new EditReplay(journal, { ns, facts, releaseBlock }, ids, watch, {
    step(step) {
      stepEvents.write(step);
      checks.unpaired?.seeStep(step);
      ns.packUnused(nodesOfSteps);
    },
    image: (image) => checks.seeImage(ns, image),
  });
  const nodesOfSteps = (): Iterable<Node> =>
    edits.recent.oldestFirst().flatMap(({ applied }) => (applied?.node ? [applied.node] : []));
  const calls = new CallReplay(ns, edits, events, facts, ids, timeline.kind === 'wall', checks.unpaired);

  const isWatched = (timeMs: number) => watch.covers(timeMs);
  const journalled = spanOf(timeline.edits);
  const isJournalled = (timeMs: number) => covers(journalled, timeMs);
  const allocate = ({ timeMs, blockId, path }: Allocation): Aside => ({
    timeMs,
    run() {
      const file = ns.tree.locate(resolved(ns, path))?.file;
      if (file && !looseBlocks.has(blockId)) releaseBlock(blockId, file);
    },
  });
  /** Jetty cuts a time to the second, so the file must have had the path all through it. */
  const ask = (request: Request, timeMs: number): Aside => ({
    timeMs,
    run() {
      const path = resolved(ns, request.call.path);
      const at = ns.tree.locate(path);
      const hold = at?.file && isJournalled(timeMs) ? ns.tree.holdOf(at) : null;
      const isSteady = hold !== null && (hold.fromMs ?? hold.sureFromMs ?? -Infinity) < request.timeMs;
      const effect = isSteady
        ? effectOn(hold.id, null, 'inferred')
        : effectOn(ns.tree.looseHoldId(path), null, 'recorded');
      if (request.call.dst !== null) effect.dstHoldId = ns.tree.looseHoldId(request.call.dst);
      facts.event(events.ofRequest(++ids.event, request, opOfRequest(request.call.op), effect));
    },
  });
  const unheard = requests.all.filter(
    ({ timeMs, call, dataNode }) => !dataNode && !isWatched(timeMs) && (call.op === 'OPEN' || !isJournalled(timeMs)),
  );
  const tell = (statement: Statement): Aside => ({
    timeMs: statement.orderMs,
    run() {
      const isFollowed = isWatched(statement.orderMs) || isJournalled(statement.orderMs);
      writeStatement(++ids.event, statement, isFollowed, { ns, facts, actors: events.actors });
    },
  });
  const untold = gateways
    .statementsOn(timeline)
    .filter((each) => isWatched(each.orderMs) || !isJournalled(each.orderMs) || !mayLeaveEdit(each));
  const asides: Aside[] = [
    ...watch.holes.map((hole) => ({ timeMs: hole.toMs - ORDER_SLACK_MS, run: () => edits.crossHole(hole) })),
    ...extras.allocations.filter(({ timeMs }) => isWatched(timeMs)).map(allocate),
    ...unheard.map((request) => ask(request, request.timeMs + 1000)),
    ...untold.map(tell),
  ].sort((a, b) => a.timeMs - b.timeMs);
  let asidesRun = 0;
  const runAsidesBefore = (timeMs: number) => {
    for (let aside; (aside = asides[asidesRun]) && aside.timeMs < timeMs; asidesRun++) {
      edits.advanceTo(aside.timeMs, null);
      aside.run();
    }
  };

  const relays = new Relays(shared.hosts, requests, (call) => {
    runAsidesBefore(call.orderMs);
    calls.take(call);
    ns.packUnused(nodesOfSteps);
  });
  const take = (call: Call) => {
    shared.onCall(call);
    checks.seeCall(call);
    if (gateways.explain(call)) relays.take(call);
  };
  seam?.watch({
    size: () => ({ paths: ns.tree.root.count() + ns.lost.size + ns.retained.size, events: ids.event }),
    carry(tape) {
      for (const part of [ids, shared.hosts, gateways.stations, events.actors, ns, checks, relays, calls])
        part.carry(tape);
      facts.carry(tape, ids);
      asidesRun = tape.value(cell(), asidesRun);
    },
  });
  mergeCalls(timeline.audits, take, { auditCopies: checks.auditCopies, seam });
  relays.finish();
  calls.finish();
  runAsidesBefore(Infinity);
  edits.advanceTo(Infinity, null);
  ns.finish();
  for (const [id, { fileId }] of looseBlocks) replicas.settleBlock(id, fileId, inPool, null);
  return checks;
}

function spanOf(logs: { source: Source }[]): Span | null {
  const span = { fromMs: Infinity, toMs: -Infinity };
  for (const { source } of logs) {
    span.fromMs = Math.min(span.fromMs, source.firstMs ?? Infinity);
    span.toMs = Math.max(span.toMs, source.lastMs ?? -Infinity);
  }
  return span.fromMs <= span.toMs ? span : null;
}

function covers(span: Span | null, timeMs: number): boolean {
  return span !== null && span.fromMs - PROMPT_MS <= timeMs && timeMs <= span.toMs + PROMPT_MS;
}
