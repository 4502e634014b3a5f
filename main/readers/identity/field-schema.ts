/** A dataset's fields, each with the nine letters of a Unix permission. */
import { headText, textAt } from '../common/text.ts';
import { Refusal, type Reader } from '../reader.ts';

export const MAX_SCHEMA_BYTES = 1 << 20;

export interface Field {
  name: string;
  type: string | null;
  /** As `rw-r-----`: for the file's owner, its group and others. */
  acl: string;
}

export interface FieldSchema {
  /** The file or folder that it describes. */
  path: string | null;
  fields: Field[];
}

export const SCHEMA_EXAMPLE = '{"path": "/data/hr", "fields": [{"name": "salary", "type": "int", "acl": "rw-r-----"}]}';

/** Only a schema with a path is of use as evidence, since nothing else would say what it describes. */
export const fieldSchema: Reader<{ path: string; fields: Field[] }> = {
  format: 'field-schema',
  gives: null,

  recognise(head) {
    const text = headText(head);
    // One that was pasted with a comment or a fence above it is then refused for that.
    return /^[^{]{0,200}\{/.test(text) && /["“]fields["”]\s*:\s*\[\s*\{[^{}]*["“]acl["”]\s*:/i.test(text);
  },

  *read(bytes) {
    const { path, fields } = parseSchema(textAt(bytes, 0, Math.min(bytes.size, 2 * MAX_SCHEMA_BYTES + 4)));
    if (path === null)
      throw new Refusal(
        `It does not say which dataset it describes. Add a "path", as in ${SCHEMA_EXAMPLE}, ` +
          'or use it as it is with: spoor exposure CASE PATH --schema FILE',
      );
    yield { path, fields };
  },
};

/** A fault anywhere refuses it all: a field left out would be reported as safe. */
export function parseSchema(text: string): FieldSchema {
  if (text.length > MAX_SCHEMA_BYTES) throw new Refusal('A schema may be 1 MiB at most. Check that this file is one.');
  const { path = null, fields } = entriesOf(parseJson(text));
  if (!Array.isArray(fields) || fields.length === 0)
    throw new Refusal(`The schema has no list of "fields". Write it as ${SCHEMA_EXAMPLE}.`);
  if (path !== null && (typeof path !== 'string' || !/^\s*(?:\/|\w+:\/)/.test(path)))
    throw new Refusal(`The schema's "path" must be one HDFS path, from its first slash.`);
  const read = fields.map(fieldOf);
  const twice = Map.groupBy(read, ({ name }) => name)
    .values()
    .find((namesakes) => namesakes.length > 1);
  if (twice) throw new Refusal(`The schema has the field "${twice[0]?.name}" twice. Keep one.`);
  return { path: path?.trim() ?? null, fields: read };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (cause) {
    const why = /[“”]/.test(text) ? 'it has curly quotes' : cause instanceof Error ? cause.message : 'it is damaged';
    throw new Refusal(`The schema is not JSON: ${why}. Write it as ${SCHEMA_EXAMPLE}.`, { cause });
  }
}

/** Keys are taken in any letter case. */
function entriesOf(value: unknown): Partial<Record<string, unknown>> {
  return Object.fromEntries(Object.entries(value ?? {}).map(([key, each]) => [key.toLowerCase(), each]));
}

function fieldOf(value: unknown, index: number): Field {
  const { name, type, acl } = entriesOf(value);
  if (typeof name !== 'string' || name.trim() === '')
    throw new Refusal(`Field ${index + 1} has no "name". Give it one.`);
  const letters = typeof acl === 'string' || typeof acl === 'number' ? lettersOf(String(acl).trim()) : undefined;
  if (!letters) throw new Refusal(`The field "${name}" needs an "acl" such as "rw-r-----" or "640".`);
  return { name: name.trim(), type: typeof type === 'string' ? type : null, acl: letters };
}

/** From letters, which `ls` prints after a dash, or from octal. */
function lettersOf(acl: string): string | undefined {
  if (!/^0?[0-7]{3}$/.test(acl)) return /^-?((?:[r-][w-][x-]){3})$/.exec(acl.toLowerCase())?.[1];
  return 'rwxrwxrwx'.replace(/./g, (letter, place: number) => (parseInt(acl, 8) & (0o400 >> place) ? letter : '-'));
}
