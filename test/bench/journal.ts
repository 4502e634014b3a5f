/** Writes the binary edit log that a NameNode would have kept of some calls. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';

const LAYOUT = -66;
/** A standby has the log rolled this often. */
const SEGMENT_MS = 120_000;
const OP = {
  renameOld: 1,
  delete: 2,
  mkdir: 3,
  add: 0,
  close: 9,
  end: 23,
  start: 24,
  stamp: 31,
  allocate: 32,
  block: 33,
};
const CLIENT_ID = Buffer.alloc(16, 7);

export interface Call {
  user: string;
  ip: string;
  cmd: string;
  src: string;
  dst?: string;
  mode?: string;
  context?: string;
}

export class Journal {
  readonly #folder: string;
  readonly #bytes = Buffer.alloc(1 << 28);
  #at = 0;
  #txid = 5_000_000;
  #firstTxid = 0;
  #rollAtMs = 0;
  #inode = 2_000_000;
  #block = 1_080_000_000;

  constructor(folder: string) {
    mkdirSync((this.#folder = folder), { recursive: true });
  }

  add({ user, ip, cmd, src, dst, mode = '' }: Call, timeMs: number): void {
    if (timeMs >= this.#rollAtMs) this.#roll(timeMs);
    const bits = parseInt(mode.replace(/[a-z]/g, '1').replaceAll('-', '0'), 2);
    const ownership = () => this.#text(user).#text('hadoop').#short(bits);
    if (cmd === 'rename') this.#record(OP.renameOld, () => this.#string(src).#string(dst).#long(timeMs).#rpcIds());
    if (cmd === 'delete') this.#record(OP.delete, () => this.#string(src).#long(timeMs).#rpcIds());
    if (cmd === 'mkdirs') {
      this.#record(OP.mkdir, () => {
        this.#long(++this.#inode).#string(src).#long(timeMs).#long(timeMs);
        ownership().#int(0).#byte(0);
      });
    }
    if (cmd !== 'create') return;

    const state = (inode: number) =>
      this.#long(inode)
        .#string(src)
        .#short(3)
        .#long(timeMs)
        .#long(timeMs)
        .#long(1 << 27);
    this.#record(OP.add, () => {
      state(++this.#inode).#int(0);
      ownership().#int(0).#byte(0).#string(`DFSClient_NONMAPREDUCE_${this.#inode}_1`).#string(ip);
      this.#byte(1).#byte(0).#byte(0).#rpcIds();
    });
    const blocks = src.endsWith('/_SUCCESS') ? [] : [++this.#block];
    for (const block of blocks) {
      this.#record(OP.allocate, () => this.#long(block));
      this.#record(OP.stamp, () => this.#long(block));
      this.#record(OP.block, () => this.#string(src).#byte(1).#long(block).#byte(0).#byte(1).#rpcIds());
    }
    this.#record(OP.close, () => {
      state(0).#int(blocks.length);
      for (const block of blocks)
        this.#long(block)
          .#long(1e6 + ((block * 7919) % 9e7))
          .#long(1);
      ownership();
    });
  }

  close(): void {
    if (this.#at === 0) return;
    this.#record(OP.end, () => {});
    const [first, last] = [this.#firstTxid, this.#txid].map((txid) => String(txid).padStart(19, '0'));
    writeFileSync(join(this.#folder, `edits_${first}-${last}`), this.#bytes.subarray(0, this.#at));
    this.#at = 0;
  }

  #roll(timeMs: number): void {
    this.close();
    this.#rollAtMs = timeMs + SEGMENT_MS;
    this.#firstTxid = this.#txid + 1;
    this.#int(LAYOUT).#int(0);
    this.#record(OP.start, () => {});
  }

  #record(opcode: number, writeBody: () => unknown): void {
    const start = this.#at;
    this.#byte(opcode).#int(0).#long(++this.#txid);
    writeBody();
    this.#bytes.writeInt32BE(this.#at - start - 1, start + 1);
    this.#at = this.#bytes.writeUInt32BE(crc32(this.#bytes.subarray(start, this.#at)), this.#at);
  }

  #byte(value: number) {
    this.#at = this.#bytes.writeUInt8(value, this.#at);
    return this;
  }

  #short(value: number) {
    this.#at = this.#bytes.writeUInt16BE(value, this.#at);
    return this;
  }

  #int(value: number) {
    this.#at = this.#bytes.writeInt32BE(value, this.#at);
    return this;
  }

  #long(value: number) {
    return this.#int(Math.floor(value / 2 ** 32)).#int(value | 0);
  }

  #ascii(text: string) {
    this.#at += this.#bytes.write(text, this.#at, 'latin1');
    return this;
  }

  #string(text: string) {
    return this.#short(text.length).#ascii(text);
  }

  #text(text: string) {
    return this.#byte(text.length).#ascii(text);
  }

  #rpcIds() {
    this.#short(CLIENT_ID.length);
    this.#at += CLIENT_ID.copy(this.#bytes, this.#at);
    return this.#int(this.#txid | 0);
  }
}
