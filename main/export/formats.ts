/** Every format of export. A format's code is loaded only when it is used. */
import { BAG } from './bag/layout.ts';
import { CHECKSUMS, type Format } from './format.ts';

export const FORMATS = {
  report: {
    title: 'Report',
    purpose: 'One HTML file to read or print, with findings, stories and citations',
    extension: '.html',
    needsUtc: false,
    load: async () => (await import('./report/write-report.ts')).writeReport,
  },
  csv: {
    title: 'CSV',
    purpose: 'A row for each event, for a spreadsheet',
    extension: '.csv',
    needsUtc: false,
    load: async () => (await import('./csv.ts')).writeCsv,
  },
  timesketch: {
    title: 'Timesketch',
    purpose: 'A timeline, as JSON lines; or as CSV, if the name ends in .csv',
    extension: '.jsonl',
    needsUtc: true,
    load: async () => (await import('./timesketch.ts')).writeTimesketch,
  },
  'prov-json': {
    title: 'PROV-JSON',
    purpose: 'The W3C provenance graph, with each version of each file',
    extension: '.prov.json',
    needsUtc: false,
    load: async () => (await import('./prov/json.ts')).writeProvJson,
  },
  'prov-n': {
    title: 'PROV-N',
    purpose: `The same graph, in PROV's own notation`,
    extension: '.provn',
    needsUtc: false,
    load: async () => (await import('./prov/notation.ts')).writeProvN,
  },
  'case-uco': {
    title: 'CASE/UCO',
    purpose: 'Evidence, files, accounts and actions as forensic JSON-LD',
    extension: '.case.json',
    needsUtc: true,
    load: async () => (await import('./case-uco.ts')).writeCaseUco,
  },
  openlineage: {
    title: 'OpenLineage',
    purpose: 'Run events for jobs and for changes to files, for a data catalogue',
    extension: '.openlineage.jsonl',
    needsUtc: true,
    load: async () => (await import('./openlineage.ts')).writeOpenLineage,
  },
  parquet: {
    title: 'Parquet',
    purpose: 'A folder with every view by day, and the DDL for Hive, Impala and Spark SQL',
    extension: '-parquet',
    needsUtc: false,
    manifest: CHECKSUMS,
    load: async () => (await import('./parquet/write-parquet.ts')).writeParquet,
  },
  bag: {
    title: 'Evidence bag',
    purpose: 'A BagIt folder with the report, the custody log and all the evidence, unmasked',
    extension: '-bag',
    needsUtc: false,
    manifest: BAG.tagManifest,
    load: async () => (await import('./bag/write-bag.ts')).writeBag,
  },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];
