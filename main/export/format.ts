import type { Database } from 'better-sqlite3';
import type { Scope } from './scope.ts';
import type { Times } from './times.ts';

/** What a format is given to write about. */
export interface Subject {
  /** Inside one read transaction. */
  db: Database;
  casePath: string;
  scope: Scope;
  times: Times;
  /** Whether secrets are left as they are. */
  reveal: boolean;
  /** The only thing that may differ between two exports of one case. */
  exportedMs: number;
  /** The path of the examiner's private key, for a format that can be signed. */
  signingKey?: string | undefined;
  /** A private folder for working files, removed afterwards. */
  scratch: string;
  /** A format adds a sentence here for whatever it had to leave out. */
  notices: string[];
}

/** Makes a file or a folder at `draft`, where nothing is yet. It takes the export's name only once it is whole. */
export type Writer = (subject: Subject, draft: string) => void | Promise<void>;

export const CHECKSUMS = 'SHA256SUMS';

export interface Format {
  title: string;
  /** What it holds or who reads it, in a line. */
  purpose: string;
  /** Ends a suggested name. */
  extension: string;
  /** Whether it has no way to say that a time's zone is unknown. */
  needsUtc: boolean;
  /** For a folder: the file in it whose hash covers all the rest. */
  manifest?: string;
  load(): Promise<Writer>;
}
