/** One file met on the walk: on disk, or inside an archive or a compressed file. */
export interface Found {
  /**
   * Where it was found, from the input's own name down, with `/` between the parts on every platform:
   * `bundle/master/hdfs-audit.log`, `logs.tar.gz/master/edits.zip/VERSION`. What is inside a compressed file has
   * that file's name.
   */
  name: string;
  /** An archive or compressed file on disk. Its own bytes come first, and then each file in it. */
  container: boolean;
  /** Read it to the end before asking for the next file. It never throws: what stops it goes to `damage`. */
  content: AsyncIterable<Buffer>;
  /** Whether its pieces come straight from the disk, so that nothing else refers to them. */
  isFromDisk?: boolean;
}

/** Something that could not be unpacked or opened. What came out before it is kept. */
export interface Damage {
  /** The `name` of the file that was cut short or refused, or of the archive. */
  name: string;
  /** How many of that file's bytes were read. */
  offset: number;
  reason: string;
}
