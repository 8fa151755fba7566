import type { Dial } from "../rules/context";

/** The prompt sizes at which compacting is tried. */
export const COMPACTION_SIZES = [60, 70, 80, 90, 100, 110, 120, 130, 140, 150, 170, 200, 240, 300, 400, 500, 700].map(
  (size) => 1000 * size,
);

/** A key whose value is the size, in steps of `unit`. Those under `env` are text. */
export function sizeDial(key: string, sizes: number[], unit = 1): Dial {
  return {
    path: () => key.split("."),
    sizes,
    valueFor: (size) => (key.startsWith("env.") ? String : Number)(Math.round(size / unit)),
    sizeOf: (value) => Math.round(unit * Number(value)) || undefined,
  };
}
