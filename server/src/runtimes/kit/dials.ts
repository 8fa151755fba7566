import { sameSettings } from "../../../../shared/src/settingsTree";
import type { Dial, DialSite } from "../runtime";

/** The prompt sizes at which compacting is tried. */
export const COMPACTION_SIZES = [60, 70, 80, 90, 100, 110, 120, 130, 140, 150, 170, 200, 240, 300, 400, 500, 700].map(
  (size) => 1000 * size,
);

export const SHELL_OUTPUT = { key: "shell_chars", noun: "shell output", unit: "characters" } as const;
export const TOOL_OUTPUT = { key: "output_chars", noun: "tool output", unit: "characters" } as const;

/** A key whose value is the size, in steps of `unit`. Those under `env` are text. */
export function sizeDial(key: string, sizes: number[], unit = 1): Dial {
  return {
    path: () => key.split("."),
    sizes,
    valueFor: (size) => (key.startsWith("env.") ? String : Number)(Math.round(size / unit)),
    sizeOf: (value) => Math.round(unit * Number(value)) || undefined,
  };
}

/** Whether the value for a size would be wrong for a model with another window. */
export function dependsOnWindow(dial: Dial, size: number, site: DialSite): boolean {
  return !sameSettings(dial.valueFor(size, site), dial.valueFor(size, { ...site, window: 2 * site.window }));
}
