/** Scatters an integer over 32 bits, with the finaliser of MurmurHash3. */
function scatter(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** Gives a whole number below its bound. */
export type Draw = (bound: number) => number;

export function seededDraw(seed: number): Draw {
  let state = scatter(seed);
  return (bound) => scatter((state = (state + 0x9e3779b9) | 0)) % bound;
}
