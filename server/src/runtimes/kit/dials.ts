import type { Dial } from "../rules/context";

/** The prompt sizes at which compacting is tried. */
export const COMPACTION_SIZES = [60, 70, 80, 90, 100, 110, 120, 130, 140, 150, 170, 200, 240, 300, 400, 500, 700].map(
  (size) => 1000 * size,
);

/** A key whose value is the size, in steps of `unit`. */
export function sizeDial(key: string, values: unknown[], unit = 1): Dial {
  return { path: () => key.split("."), values: () => values, sizeOf: (value) => unit * Number(value) || undefined };
}
