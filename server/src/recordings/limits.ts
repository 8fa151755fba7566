import { getHeapStatistics } from "node:v8";
import { formatNumber } from "../../../shared/src/format";
import { InputError } from "../errors";

const MIB = 1024 * 1024;

export const MAX_FILE_BYTES = 4096 * MIB;
/** One line of JSONL, or a whole JSON file. Both are parsed in one piece. */
export const MAX_RECORD_BYTES = 256 * MIB;
export const MAX_RECORD_VALUES = 10_000_000;
export const MAX_NESTING = 200;
export const MAX_MESSAGES = 1_000_000;

const FULLEST_HEAP = 0.7;

export const PAST_LIMIT = {
  file: `it is larger than the limit of ${MAX_FILE_BYTES / MIB / 1024} GiB`,
  line: `it is longer than the limit of ${MAX_RECORD_BYTES / MIB} MiB for one line`,
  document: `it is larger than the limit of ${MAX_RECORD_BYTES / MIB} MiB for a JSON file; JSONL may be larger`,
  values: `it holds more than the limit of ${formatNumber(MAX_RECORD_VALUES)} JSON values in one piece`,
  nesting: `it is nested deeper than the limit of ${MAX_NESTING} levels`,
  messages: `a conversation has more than the limit of ${formatNumber(MAX_MESSAGES)} messages`,
};

/** Refuses while there is still room to, since running out of heap ends the process. */
export function ensureMemory(bytesWanted = 0): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used + bytesWanted <= FULLEST_HEAP * limit) return;
  throw new InputError(
    `it needs more than the limit of ${formatNumber(limit / MIB)} MiB of memory; NODE_OPTIONS=--max-old-space-size raises that`,
  );
}
