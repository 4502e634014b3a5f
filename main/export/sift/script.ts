import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { RESOURCES } from '../../case/resources.ts';
import { asciiJson, type Plan } from './plan.ts';

/** `resources/sift.py` with a plan in it, so that no option has to pass through a job's quoting. */
export function scriptOf(plan: Plan): string {
  const template = readFileSync(resolve(RESOURCES, 'sift.py'), 'utf8').replaceAll('\r\n', '\n');
  const json = asciiJson(plan, 2).replaceAll("'", '\\u0027');
  return template.replace('PLAN = None', () => `PLAN = json.loads(r'''${json}''')`);
}
