/** The parts from which a type's codec is put together. */
import { listOf, pair, type Cell, type Codec, type Restoring, type Saving } from './tape.ts';

/** For a text, a flag, a finite number or null. */
export function cell<Value extends Cell>(): Codec<Value> {
  return CELL as unknown as Codec<Value>;
}

const CELL: Codec<Cell> = { put: (tape, value) => tape.put(value), get: (tape) => tape.get() };

/** For a number that may be infinite or NaN, which JSON lacks. */
export const ANY_NUMBER: Codec<number> = {
  put: (tape, value) => tape.put(Number.isFinite(value) ? value : String(value)),
  get: (tape) => Number(tape.get()),
};

/** For a field that is only a cache, or that has one value wherever a checkpoint is kept. */
export function always<const Value>(value: Value): Codec<Value> {
  return { put() {}, get: () => value };
}

/** For a field that only spares a look-up. It comes back null. */
export function forgotten<Value>(): Codec<Value | null> {
  return { put() {}, get: () => null };
}

function unless<Value, None extends null | undefined>(none: None, codec: Codec<Value>): Codec<Value | None> {
  return {
    put(tape, value) {
      tape.put(value === none ? 0 : 1);
      if (value !== none) codec.put(tape, value as Value);
    },
    get: (tape) => (tape.get() ? codec.get(tape) : none),
  };
}

export const nullable = <Value>(codec: Codec<Value>) => unless(null, codec);
export const optional = <Value>(codec: Codec<Value>) => unless(undefined, codec);

/** Carries a value in another form. */
export function converted<Value, Saved>(
  codec: Codec<Saved>,
  save: (value: Value, tape: Saving) => Saved,
  restore: (saved: Saved, tape: Restoring) => Value,
): Codec<Value> {
  return { put: (tape, value) => codec.put(tape, save(value, tape)), get: (tape) => restore(codec.get(tape), tape) };
}

export function mapOf<Key, Value>(keys: Codec<Key>, values: Codec<Value>): Codec<Map<Key, Value>> {
  return converted(
    listOf(pair(keys, values)),
    (map) => [...map],
    (entries) => new Map(entries),
  );
}

export function setOf<Item>(codec: Codec<Item>): Codec<Set<Item>> {
  return converted(
    listOf(codec),
    (set) => [...set],
    (items) => new Set(items),
  );
}

/** A codec for every field, so that a field cannot be added to a type without saying how it is carried. */
export type Fields<Value> = {
  [Key in keyof Required<Value> as Value[Key] extends (...args: never) => unknown ? never : Key]: Codec<Value[Key]>;
};

function fieldwise<Value>(fields: Fields<Value>) {
  const keys = Object.keys(fields) as (keyof Value)[];
  const codecs: Codec<Value[keyof Value]>[] = Object.values(fields);
  return {
    put: (tape: Saving, value: Value) => {
      for (let index = 0; index < keys.length; index++) codecs[index]?.put(tape, value[keys[index] as keyof Value]);
    },
    fill: (tape: Restoring, value: Value) => {
      for (const [index, codec] of codecs.entries()) value[keys[index] as keyof Value] = codec.get(tape);
      return value;
    },
  };
}

const blank = <Value>() => ({}) as Value;

/** For a plain object that has one owner. */
export function record<Value>(fields: NoInfer<Fields<Value>>): Codec<Value> {
  const { put, fill } = fieldwise<Value>(fields);
  return { put, get: (tape) => fill(tape, blank()) };
}

/** For an object that many may hold. It is saved once, and comes back as one. Its fields may lead back to it. */
export function shared<Value extends object>(
  fields: () => NoInfer<Fields<Value>>,
  make: () => Value = blank,
): Codec<Value> {
  let parts: ReturnType<typeof fieldwise<Value>> | undefined;
  const partsOf = () => (parts ??= fieldwise<Value>(fields()));
  const codec: Codec<Value> = {
    put(tape, value) {
      const numbers = tape.numbersOf(codec);
      const number = numbers.get(value);
      tape.put(number ?? null);
      if (number !== undefined) return;
      numbers.set(value, numbers.size);
      tape.later(() => partsOf().put(tape, value));
    },
    get(tape) {
      const [objects, number] = [tape.seen(codec), tape.get()];
      if (number !== null) return objects[Number(number)] as Value;
      const value = make();
      objects.push(value);
      tape.later(() => partsOf().fill(tape, value));
      return value;
    },
  };
  return codec;
}
