import { ANOMALY_SCHEMA } from '../anomalies/schema.ts';
import { FINDING_SCHEMA } from '../findings/schema.ts';
import { ATTRIBUTION_SCHEMA } from './attribution/schema.ts';
import { DATASET_SCHEMA } from './datasets/schema.ts';
import { IDENTITY_SCHEMA } from './identity/schema.ts';
import { JOB_SCHEMA } from './jobs/schema.ts';
import { LINEAGE_SCHEMA } from './lineage/schema.ts';
import { METRIC_SCHEMA } from './metrics/schema.ts';
import { PROCESS_SCHEMA } from './processes/schema.ts';
import { SIFT_SCHEMA } from './sift/schema.ts';

/** The tables, indexes and views of the steps that follow the replay. */
export const JOINED_SCHEMA =
  SIFT_SCHEMA +
  JOB_SCHEMA +
  PROCESS_SCHEMA +
  ATTRIBUTION_SCHEMA +
  LINEAGE_SCHEMA +
  DATASET_SCHEMA +
  METRIC_SCHEMA +
  IDENTITY_SCHEMA +
  ANOMALY_SCHEMA +
  FINDING_SCHEMA;
