import { z } from 'zod';
import type { Entitlement } from '../../analysis/exposure/standing.ts';
import type { ToldReader } from '../../analysis/exposure/words.ts';
import { type Field, MAX_SCHEMA_BYTES } from '../../readers/identity/field-schema.ts';
import { id, takes } from './signature.ts';

export type { Entitlement, ToldReader };

export const exposureChannels = {
  /** By each schema that the case keeps for the file or folder, or else by one on trial, which is not kept. */
  'exposure.ofFile': takes({
    fileId: id,
    trial: z.strictObject({ name: z.string().max(1000), text: z.string().max(MAX_SCHEMA_BYTES) }).optional(),
    possible: z.boolean().optional(),
  }).gives<{ reports: ExposureReport[]; describedPaths: string[] }>(),
};

export interface ExposureReport {
  /** The name of the schema's file. */
  source: string;
  fields: Field[];
  summary: string;
  /** The worst of them. */
  readers: ToldReader[];
  total: number;
  /** How many more files `possible` would add. */
  doubted: number;
  caveats: string[];
}
