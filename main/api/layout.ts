import { join, resolve } from 'node:path';
import { RESOURCES } from '../case/resources.ts';

/** Spoor's own folder. This file lies two levels below it both as source (main/api) and when built (out/main). */
export const APP_FOLDER = resolve(import.meta.dirname, '../..');

export const SAMPLE_EVIDENCE = join(RESOURCES, 'sample/payroll');
export const PAGE_FOLDER = join(APP_FOLDER, 'out/renderer');
export const PRELOAD_SCRIPT = join(APP_FOLDER, 'out/preload/index.cjs');
