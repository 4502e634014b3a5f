/** How a call is carried, with the log that it came from. */
import type { AuditRecord, Context, Reading } from '../../readers/audit/record.ts';
import type { Place } from '../facts.ts';
import type { Call, Origin } from '../operations/call.ts';
import type { Source } from '../source.ts';
import { always, cell, converted, nullable, optional, record, shared, type Fields } from './codecs.ts';
import { listOf, type Codec, type Tape } from './tape.ts';

const noLogs = () => ({ sources: [] as Source[], places: new Map<number, number>() });
const logsOn = (tape: Tape) => tape.memoryOf(noLogs, noLogs);

/**
 * Call before anything that holds a source is carried. A source's id depends on the names of all the others, so it is
 * carried as its place among the replayed logs.
 */
export function introduceLog(tape: Tape, source: Source): void {
  const { sources, places } = logsOn(tape);
  places.set(source.id, sources.push(source) - 1);
}

function known<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error('A checkpoint names a source that was not replayed.');
  return value;
}

const placeOf = (sourceId: number, tape: Tape) => known(logsOn(tape).places.get(sourceId));
const sourceAt = (place: number, tape: Tape) => known(logsOn(tape).sources[place]);

export const SOURCE: Codec<Source> = converted(cell<number>(), ({ id }, tape) => placeOf(id, tape), sourceAt);
export const SOURCE_ID: Codec<number> = converted(cell<number>(), placeOf, (place, tape) => sourceAt(place, tape).id);

export const PLACE = record<Place>({ sourceId: SOURCE_ID, line: cell(), offset: cell(), length: cell() });

/** Its memo is its row's number, which a later event with the same token must get too. */
export const CONTEXT = shared(record<Context>({ text: cell(), routedIp: cell(), memo: cell() as Codec<unknown> }));

const READING: Fields<Reading> = {
  src: cell(),
  dst: cell(),
  perm: nullable(record({ owner: cell(), group: cell(), mode: cell() })),
  proto: cell(),
  context: nullable(CONTEXT),
};

const RECORD = record<AuditRecord>({
  line: cell(),
  offset: cell(),
  length: cell(),
  wallMs: cell(),
  offsetMs: cell(),
  allowed: cell(),
  ugi: record({ text: cell(), user: cell(), realUser: cell() }),
  address: record({ ip: cell(), host: cell() }),
  cmd: record({ name: cell(), options: cell(), memo: always(null) }),
  srcToken: always(null),
  ...READING,
  doubt: nullable(record({ splits: listOf(record(READING)), spellings: listOf(record(READING)) })),
});

const ORIGIN = record<Origin>({
  clientIp: cell(),
  host: optional(cell()),
  mode: cell(),
  grade: cell(),
  candidates: listOf(cell()),
  citations: listOf(record({ place: PLACE, rule: cell() })),
  range: nullable(record({ offset: cell(), length: cell() })),
  isRelayed: optional(cell()),
});

export const CALL = shared(
  record<Call>({
    record: RECORD,
    source: SOURCE,
    orderMs: cell(),
    timeMs: cell(),
    timeBasis: cell(),
    meaning: record({ op: cell(), edit: cell() }),
    origin: nullable(ORIGIN),
    mayBeUpload: cell(),
  }),
);
