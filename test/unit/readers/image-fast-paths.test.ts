import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import protobuf from 'protobufjs/minimal.js';
import { expect, test, vi } from 'vitest';
import { binaryImage } from '../../../main/readers/image/binary.ts';
import { Column, SteadyColumn } from '../../../main/readers/image/column.ts';
import { Message } from '../../../main/readers/image/message.ts';
import { Records } from '../../../main/readers/image/records.ts';
import { FIXTURES } from '../../support/paths.ts';
import { readAll } from '../../support/read.ts';

const seeded = { seed: 1, numRuns: 50 };

test.each([Column, SteadyColumn])('a $name holds what a Map holds, as its pages widen', async (Kind) => {
  const edges = fc.constantFrom(0, 255, 256, 65_535, 65_536, 2 ** 32 - 1, 2 ** 32, -1, 0.5);
  const writes = fc.array(
    fc.tuple(fc.oneof(fc.nat(300), fc.nat(50_000)), fc.oneof(edges, fc.nat(300), fc.maxSafeInteger())),
    {
      maxLength: 40,
      size: 'max',
    },
  );
  await fc.assert(
    fc.property(writes, (pairs) => {
      const [column, model] = [new Kind(), new Map(pairs)];
      for (const [row, value] of pairs) column.set(row, value);
      for (const row of pairs.flatMap(([each]) => [each, each + 1])) expect(column.get(row)).toBe(model.get(row) ?? 0);
    }),
    seeded,
  );
});

test('a message gives back the numbers of every length that protobufjs wrote', async () => {
  const numbers = fc
    .tuple(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(0n, 63n))
    .map(([bits, shift]) => bits >> shift);
  const long = (value: bigint) => ({
    low: Number(BigInt.asIntN(32, value)),
    high: Number(value >> 32n),
    unsigned: false,
  });
  await fc.assert(
    fc.property(fc.array(numbers, { minLength: 1 }), fc.integer({ min: 2, max: 5000 }), (values, field) => {
      const writer = new protobuf.Writer()
        .uint32(8 * field)
        .int64(long(values[0]))
        .uint32(8 + 2)
        .fork();
      for (const value of values) writer.int64(long(value));
      const bytes = Buffer.from(writer.ldelim().finish());
      const message = new Message(bytes);
      expect([message.bigint(field), message.number(field)]).toEqual([values[0], Number(values[0])]);
      expect(message.numbers(1)).toEqual(values.map(Number));
      expect(() => new Message(bytes, 0, bytes.length - 1)).toThrow('not valid protobuf');
    }),
    seeded,
  );
});

test.each([
  'namespace/current/fsimage_0000000000000000428',
  'incident-2.10/bundle/master1/srv/hadoop/name/current/fsimage_0000000000000000581',
])('the single pass reads %s as the general one does, whole or damaged', async (name) => {
  const whole = readFileSync(join(FIXTURES, 'recorded', name));
  using singlePass = vi.spyOn(Records.prototype, 'nextIf');
  const inodes = readAll(binaryImage, whole).records.filter(({ kind }) => kind === 'inode');
  expect(singlePass.mock.results.filter(({ value }) => value).length).toBeGreaterThan(inodes.length / 2);

  const places = fc.noBias(fc.integer({ min: inodes[0].offset, max: inodes.at(-1).offset }));
  await fc.assert(
    fc.property(fc.array(fc.tuple(places, fc.nat(255)), { maxLength: 30, size: 'max' }), (changes) => {
      const bytes = Buffer.from(whole);
      for (const [at, byte] of changes) bytes[at] = byte;
      singlePass.mockReset();
      const { records, losses } = readAll(binaryImage, bytes);
      singlePass.mockReturnValue(undefined);
      const general = readAll(binaryImage, bytes);
      expect([records, losses]).toEqual([general.records, general.losses]);
    }),
    seeded,
  );
});
