import { Replicas } from './blocks.ts';
import type { Checkpoint } from './checkpoint/checkpoint.ts';
import { noteDoubts, noteUnusedCorrection, type Calibration } from './clock/calibrate.ts';
import type { Clock } from './clock/clock.ts';
import { findClocks } from './clock/clocks.ts';
import { Ids, placeOf, type Facts } from './facts.ts';
import { Gateways } from './gateways/gateways.ts';
import type { Stations } from './gateways/stations.ts';
import { Hosts, ownIpOf } from './hosts.ts';
import { UserNames } from './identity/names.ts';
import { Concerns } from './integrity/concerns.ts';
import type { ReplayChecks } from './integrity/replay-checks.ts';
import { Actors } from './operations/actors.ts';
import type { Call } from './operations/call.ts';
import { Events } from './operations/events.ts';
import { Requests, type Request } from './webhdfs/requests.ts';
import { replay, type Allocation, type Extras, type Shared } from './replay.ts';
import { findServices, type Service } from './services.ts';
import { SiftedLog } from './sift/sifted-log.ts';
import { distinctSources, type Exhibit, type Source } from './source.ts';
import { factsOf, type DaemonSurvey } from './survey/daemons.ts';
import { surveyAll, type Survey } from './survey/survey.ts';
import { timelinesOf, type Timeline } from './timelines.ts';

export type CorrelationProgress = (phase: 'surveying' | 'correlating', done: number, total: number) => void;

/** What the replay of HDFS's own logs leaves for the steps that join other logs to it. */
export interface Replayed {
  sources: Source[];
  survey: Survey;
  hosts: Hosts;
  names: UserNames;
  calibrations: Map<Source, Calibration>;
  services: Service[];
  facts: Facts;
  ids: Ids;
  actors: Actors;
  stations: Stations;
  concerns: Concerns;
  /** One for each timeline. */
  checks: ReplayChecks[];
}

interface DaemonLog {
  log: DaemonSurvey;
  clock: Clock;
}

const CALLS_PER_REPORT = 1 << 14;

/**
 * Replays HDFS's own logs. The result depends on the bytes, and not on their order or number of copies.
 * If `hopeful`, it saves a pass over long audit logs by taking them to be in order, and throws `OutOfOrder` if one is not.
 */
export function correlate(
  exhibits: Exhibit[],
  facts: Facts,
  report: CorrelationProgress,
  hopeful: boolean,
  checkpoint: Checkpoint,
): Replayed {
  const sources = distinctSources(exhibits, facts);
  const toRead = sources.filter((source) => source.reader && !checkpoint.surveyOf(source));
  const total = toRead.reduce((sum, { bytes }) => sum + bytes.size, 0);
  let surveyed = 0;
  const concerns = new Concerns();
  const survey = surveyAll(
    sources,
    hopeful,
    facts,
    concerns,
    ({ bytes }) => report('surveying', (surveyed += bytes.size), total),
    (source) => checkpoint.surveyOf(source),
  );

  const hosts = new Hosts(survey, [...sources, ...survey.sifted]);
  const names = new UserNames(sources, survey);
  for (const { requests } of survey.gateways)
    for (const request of requests) request.user &&= names.shorten(request.user);
  const calibrations = findClocks(survey);
  const services = findServices(survey, hosts, calibrations);
  const withClock = <Log extends { source: Source }>(log: Log) => {
    const clock = calibrations.get(log.source)?.clock;
    return clock ? [{ log, clock }] : [];
  };
  const daemons = survey.daemons.flatMap(withClock);
  const replicas = new Replicas(facts, hosts, daemons);

  let [calls, replayed] = [0, 0];
  const onCall = ({ record }: Call) => {
    replayed += record.length;
    if (++calls % CALLS_PER_REPORT === 0) report('correlating', replayed, total);
  };
  const plans = new Map<Timeline, Extras>();
  for (const service of services) {
    const isOurs = ({ source }: { source: Source }) => service.sources.has(source);
    const audits = survey.audits
      .filter(isOurs)
      .flatMap(withClock)
      .map(({ log, clock }) => ({ ...log, clock, names: names.hasRules ? names : null }));
    const timelines = timelinesOf(audits, survey.edits.filter(isOurs), survey.images.filter(isOurs));
    const requests = requestsOf(service, survey, services.length === 1 ? daemons : []);
    if (requests.all.length > 0 && timelines[0]?.kind !== 'absolute') {
      timelines.unshift({ kind: 'absolute', audits: [], edits: [], images: new Map() });
    }
    // Block ids repeat from one pool to the next, so with several in play only a known pool joins.
    const isOnlyPool = services.length === 1 && replicas.pools.size <= 1;
    const inPool = (pool: string | null) =>
      pool === null ? isOnlyPool : pool === service.pool || (service.pool === null && isOnlyPool);
    for (const [index, timeline] of timelines.entries()) {
      const allocations = allocationsOf(
        timeline,
        daemons.filter(({ log }) => isOurs(log)),
      );
      const ownRequests = index === 0 && timeline.kind === 'absolute' ? requests : new Requests([], []);
      plans.set(timeline, { nameservice: service.label, inPool, requests: ownRequests, allocations });
    }
  }
  const gateways = new Gateways(survey, hosts, [...plans.keys()], calibrations);
  for (const timeline of gateways.ownTimelines) {
    plans.set(timeline, { nameservice: null, inPool: () => false, requests: new Requests([], []), allocations: [] });
  }
  const actors = new Actors(hosts);
  const events = new Events(facts, actors);
  const shared: Shared = { facts, ids: new Ids(), hosts, events, replicas, gateways, concerns, onCall };
  const seam = checkpoint.seamOf(sources, survey, plans, hopeful);
  const checks = Array.from(plans, ([timeline, extras]) => replay(timeline, extras, shared, seam));
  replicas.finish();
  return {
    sources,
    survey,
    hosts,
    names,
    calibrations,
    services,
    facts,
    ids: shared.ids,
    actors,
    stations: gateways.stations,
    concerns,
    checks,
  };
}

/** Writes what has been learned of each source, once every step has had its say. */
export function reportSources({ sources, survey, calibrations }: Replayed): void {
  for (const [source, { clock }] of calibrations) noteDoubts(source, clock);
  SiftedLog.reportToParts(survey.sifted);
  for (const source of sources) {
    noteUnusedCorrection(source);
    source.report();
  }
}

function requestsOf(service: Service, survey: Survey, daemons: DaemonLog[]): Requests {
  const jetty = survey.requests.filter(({ source }) => service.sources.has(source));
  const atDataNodes = daemons.map(({ log, clock }) => {
    const dataNode = { ip: ownIpOf(log) };
    return factsOf(log, 'web_request').flatMap((message): Request[] => {
      const timeMs = clock.absoluteMs(message.stamp, message.offset);
      const place = placeOf(log.source, message);
      return timeMs === null ? [] : [{ call: message.fact.call, timeMs, place, dataNode, taken: false }];
    });
  });
  const spans = jetty
    .filter(({ requests }) => requests.length > 0)
    .map(({ source }) => ({ fromMs: source.firstMs ?? Infinity, toMs: source.lastMs ?? -Infinity }));
  return new Requests([...jetty.map(({ requests }) => requests), ...atDataNodes], spans);
}

function allocationsOf({ kind }: Timeline, nameNodes: DaemonLog[]): Allocation[] {
  return nameNodes.flatMap(({ log, clock }) =>
    factsOf(log, 'block_allocated').flatMap(({ fact: { blockId, path }, stamp, offset }) => {
      const timeMs =
        kind === 'absolute'
          ? clock.absoluteMs(stamp, offset)
          : kind === 'wall' && clock.basis === 'wall'
            ? stamp.wallMs
            : null;
      return timeMs === null ? [] : [{ timeMs, blockId, path }];
    }),
  );
}
