import { CsvError, parse } from 'csv-parse/sync';

export const SEPARATORS = ['\t', ';', ',', '|'];

/** A line's cells, trimmed. Null if a quote is left open. */
export function cellsOf(text: string, separator: string): string[] | null {
  if (!text.includes('"')) return text.split(separator).map((cell) => cell.trim());
  try {
    const [cells = []] = parse(text, { delimiter: separator, relax_quotes: true, ltrim: true });
    return cells.map((cell) => cell.trim());
  } catch (error) {
    if (error instanceof CsvError) return null;
    throw error;
  }
}
