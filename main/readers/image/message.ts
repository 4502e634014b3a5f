import { Damage } from './damage.ts';

export const VARINT = 0;
export const FIXED64 = 1;
export const SIZED = 2;
const FIXED32 = 5;
export const MAX_VARINT_BYTES = 10;
/** A varint of this many bytes cannot pass 2^53. */
export const SAFE_VARINT_BYTES = 7;

/**
 * A protobuf message whose fields are read by number. A field that is malformed, or needed and absent, is `Damage`.
 * An image has tens of millions, and protobufjs would make an object of every number in them.
 */
export class Message {
  readonly #buffer: Buffer;
  /** For each field: its tag, and where its value starts and ends. */
  readonly #fields: number[] = [];

  constructor(buffer: Buffer, start = 0, end = buffer.length) {
    this.#buffer = buffer;
    for (let at = start; at < end;) {
      let from = endOfVarint(buffer, at, end);
      const tag = numberIn(buffer, at, from);
      const wireType = tag & 7;
      if (wireType === FIXED64) at = from + 8;
      else if (wireType === FIXED32) at = from + 4;
      else if (wireType === VARINT || wireType === SIZED) at = endOfVarint(buffer, from, end);
      else throw malformed();
      if (wireType === SIZED) {
        const size = numberIn(buffer, from, at);
        from = at;
        at += size;
      }
      if (at < from || at > end) throw malformed();
      this.#fields.push(tag, from, at);
    }
  }

  has(field: number): boolean {
    for (let at = 0; at < this.#fields.length; at += 3) if ((this.#fields[at] ?? 0) >>> 3 === field) return true;
    return false;
  }

  /** A signed 64-bit number, rounded if it passes 2^53. */
  number(field: number): number {
    const at = this.#need(field, VARINT);
    return numberIn(this.#buffer, this.#start(at), this.#end(at));
  }

  bigint(field: number): bigint {
    const at = this.#need(field, VARINT);
    const [start, end] = [this.#start(at), this.#end(at)];
    return end - start > SAFE_VARINT_BYTES
      ? bigintIn(this.#buffer, start, end)
      : BigInt(numberIn(this.#buffer, start, end));
  }

  /** A packed list of numbers. */
  numbers(field: number): number[] {
    const numbers = [];
    for (let at = -3; (at = this.#find(field, SIZED, at + 3)) >= 0;) {
      for (let start = this.#start(at), end; start < this.#end(at); start = end) {
        end = endOfVarint(this.#buffer, start, this.#end(at));
        numbers.push(numberIn(this.#buffer, start, end));
      }
    }
    return numbers;
  }

  /** Up to six bytes of a fixed64, counted from its low end. */
  partOfFixed64(field: number, offset: number, length: number): number {
    return this.#buffer.readUIntLE(this.#start(this.#need(field, FIXED64)) + offset, length);
  }

  fixed32(field: number): number {
    return this.#buffer.readUInt32LE(this.#start(this.#need(field, FIXED32)));
  }

  /** Empty if the field is absent. */
  bytes(field: number): Buffer {
    const at = this.#find(field, SIZED);
    return at < 0 ? Buffer.alloc(0) : this.#buffer.subarray(this.#start(at), this.#end(at));
  }

  /** Empty if the field is absent. */
  text(field: number): string {
    const at = this.#find(field, SIZED);
    return at < 0 ? '' : this.#buffer.toString('utf8', this.#start(at), this.#end(at));
  }

  message(field: number): Message {
    return this.#nested(this.#need(field, SIZED));
  }

  messages(field: number): Message[] {
    const messages = [];
    for (let at = -3; (at = this.#find(field, SIZED, at + 3)) >= 0;) messages.push(this.#nested(at));
    return messages;
  }

  #find(field: number, wireType: number, from = 0): number {
    const tag = 8 * field + wireType;
    for (let at = from; at < this.#fields.length; at += 3) if (this.#fields[at] === tag) return at;
    return -1;
  }

  #need(field: number, wireType: number): number {
    const at = this.#find(field, wireType);
    if (at < 0) throw new Damage('the record lacks a field that Hadoop always writes');
    return at;
  }

  #start(at: number): number {
    return this.#fields[at + 1] ?? 0;
  }

  #end(at: number): number {
    return this.#fields[at + 2] ?? 0;
  }

  #nested(at: number): Message {
    return new Message(this.#buffer, this.#start(at), this.#end(at));
  }
}

function endOfVarint(buffer: Buffer, start: number, limit: number): number {
  for (let at = start; at < limit && at < start + MAX_VARINT_BYTES;) if ((buffer[at++] ?? 0) < 128) return at;
  throw malformed();
}

function numberIn(buffer: Buffer, start: number, end: number): number {
  if (end - start === 1) return buffer[start] ?? 0;
  if (end - start > SAFE_VARINT_BYTES) return Number(bigintIn(buffer, start, end));
  let value = 0;
  for (let at = end - 1; at >= start; at--) value = 128 * value + ((buffer[at] ?? 0) & 127);
  return value;
}

function bigintIn(buffer: Buffer, start: number, end: number): bigint {
  const split = start + SAFE_VARINT_BYTES;
  const high = BigInt(numberIn(buffer, split, end)) << BigInt(7 * SAFE_VARINT_BYTES);
  return BigInt.asIntN(64, high | BigInt(numberIn(buffer, start, split)));
}

function malformed(): Damage {
  return new Damage('the record is not valid protobuf');
}
