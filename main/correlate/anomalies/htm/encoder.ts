/** Turns a value into a run of set bits, so that near values share bits and far ones do not. */
const LEVELS = 130;
const SET_BITS = 21;

export const INPUT_BITS = LEVELS + SET_BITS - 1;

/** `position` runs from 0 to 1 over the values that are expected. One outside is taken for the nearer end. */
export function encode(position: number): number[] {
  const level = Math.round(Math.min(Math.max(position, 0), 1) * (LEVELS - 1));
  const bits = [];
  for (let bit = 0; bit < SET_BITS; bit++) bits.push(level + bit);
  return bits;
}
