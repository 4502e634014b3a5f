import { resolve } from 'node:path';

/**
 * This file lies two levels below Spoor's folder both as source (main/case) and when built (out/main). A desktop build
 * keeps the resources beside its archive.
 */
export const RESOURCES = resolve(import.meta.dirname, '../../resources').replace(
  /\bapp\.asar(?=[\\/]resources$)/,
  '$&.unpacked',
);

export const BUILT_IN_RULES = resolve(RESOURCES, 'rules');
