export const MIB = 1024 * 1024;

/** docs/captures.md states these. */
export const LIMITS = {
  /** Characters in one YAML or JSON document, or one line of JSON. A list counts item by item. */
  document: 256 * MIB,
  /** Characters in a line of a log. */
  line: 4 * MIB,
  /** Characters of a line that are given to a pattern whose time grows faster than its input. */
  searchedLine: 2000,
  nesting: 200,
  /** Values that a YAML document may gain by its aliases. */
  aliasedValues: 1_000_000,
  /** Bytes of a stream, or of a zip inside an archive: both are held in memory. */
  heldBytes: 1024 * MIB,
  /** Characters that are kept of the writes in an audit log. */
  auditedWrites: 48 * MIB,
  /** Archives and compression, one inside another. */
  archiveDepth: 6,
  files: 1_000_000,
  /** Bytes unpacked for each byte read, once past `freeExpansion`. */
  expansion: 500,
  freeExpansion: 256 * MIB,
} as const;
