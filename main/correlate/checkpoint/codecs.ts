/** The parts from which a type's codec is put together. */
import { listOf, pair, type Cell, type Codec, type Tape } from './tape.ts';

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

const UNSAVED = new WeakSet<object>();

/** For a field that has one value wherever a checkpoint is kept, or that can start again from it. */
export function always<Value>(value: NoInfer<Value>): Codec<Value> {
  const codec = { put() {}, get: () => value };
  UNSAVED.add(codec);
  return codec;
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
  save: (value: Value, tape: Tape) => Saved,
  restore: (saved: Saved, tape: Tape) => Value,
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

/** One bit says whether each has changed. */
const MAX_FIELDS = 30;

/** A codec for every field, so that a field cannot be added to a type without saying how it is carried. */
export type Fields<Value> = {
  [Key in keyof Required<Value> as Value[Key] extends (...args: never) => unknown ? never : Key]: Codec<Value[Key]>;
};

/**
 * For an object that has one owner. Most fields are as in the last object of the kind, and only the others are saved.
 * Give `make` for an object of a class.
 */
export function record<Value>(fields: NoInfer<Fields<Value>>, make = () => ({}) as NoInfer<Value>): Codec<Value> {
  const all = Object.entries(fields as Record<string, Codec<unknown>>).map(([key, codec]) => ({
    key: key as keyof Value,
    codec,
  }));
  const saved = all.filter(({ codec }) => !UNSAVED.has(codec));
  const unsaved = all.filter(({ codec }) => UNSAVED.has(codec));
  if (saved.length > MAX_FIELDS) throw new Error(`A record has ${MAX_FIELDS} fields at most.`);
  const noneYet = (): unknown[] => saved.map(() => NaN);
  return {
    put(tape, value) {
      const last = tape.memoryOf(saved, noneYet);
      let [changed, index] = [0, 0];
      for (const { key } of saved) {
        const field = value[key];
        if (field !== last[index] || (typeof field === 'object' && field !== null)) changed |= 1 << index;
        last[index++] = field;
      }
      tape.put(changed);
      for (index = 0; changed > 0; changed >>= 1, index++) if (changed & 1) saved[index]?.codec.put(tape, last[index]);
    },
    get(tape) {
      const [last, value] = [tape.memoryOf(saved, noneYet), make()];
      let [changed, index] = [Number(tape.get()), 0];
      for (const { key, codec } of saved) {
        if (changed & 1) last[index] = codec.get(tape);
        value[key] = last[index++] as Value[keyof Value];
        changed >>= 1;
      }
      for (const { key, codec } of unsaved) value[key] = codec.get(tape) as Value[keyof Value];
      return value;
    },
  };
}

export interface Shared<Value> extends Codec<Value> {
  /** Those that have been saved or restored so far. */
  seen: (tape: Tape) => Value[];
  isSaved: (tape: Tape, value: Value) => boolean;
}

/** For an object that many may hold, and that holds none of its own kind. It is saved once, and comes back as one. */
export function shared<Value extends object>(codec: Codec<Value>): Shared<Value> {
  const noneYet = () => ({ objects: [] as Value[], numbers: new Map<Value, number>() });
  return {
    put(tape, value) {
      const { objects, numbers } = tape.memoryOf(noneYet, noneYet);
      const number = numbers.get(value);
      tape.put(number ?? null);
      if (number !== undefined) return;
      numbers.set(value, objects.push(value) - 1);
      codec.put(tape, value);
    },
    get(tape) {
      const [{ objects }, number] = [tape.memoryOf(noneYet, noneYet), tape.get()];
      if (number === null) objects.push(codec.get(tape));
      return objects.at(Number(number ?? -1)) as Value;
    },
    seen: (tape) => tape.memoryOf(noneYet, noneYet).objects,
    isSaved: (tape, value) => tape.memoryOf(noneYet, noneYet).numbers.has(value),
  };
}
