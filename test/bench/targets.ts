/** Says how a figure stands against its limit. A miss fails the benchmark, once the rest has run. */
export function check(what: string, figure: number, most: number): void {
  const isMet = figure <= most;
  console.log(`${isMet ? 'met   ' : 'MISSED'}  ${what}: ${Number(figure.toFixed(2))}, at most ${most}`);
  if (!isMet) process.exitCode = 1;
}
