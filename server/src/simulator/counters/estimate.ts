import { remembered } from "../../remembered";
import { countChars } from "../../text/counting";
import type { Preamble } from "../../recordings/conversation";
import { wholeFloats } from "../../recordings/json/values";
import type { Message } from "../../recordings/message";
import { charactersLeftOut } from "../../recordings/media";
import type { Scale } from "./counter";

const CHARS_PER_TOKEN = 4;
const SEPARATOR = ", ".length;

/** Harnest's: a quarter of the length of `[messages, system, tools, settings, context_metadata]` as Python writes it. */
export const estimateScale: Scale = {
  // A list's brackets are as long as the separator that its last item lacks.
  message: remembered(({ raw }: Message) => (pythonJsonLength(raw) + SEPARATOR) / CHARS_PER_TOKEN),
  part: ({ text }) => text.length,
  preamble: remembered(({ system, tools, settings, metadata }: Preamble) => ({
    tools: tools.length > 0 ? pythonJsonLength(tools) / CHARS_PER_TOKEN : 0,
    system: system === null ? 0 : pythonJsonLength(system) / CHARS_PER_TOKEN,
    total: (pythonJsonLength([system, tools, settings, metadata]) + SEPARATOR) / CHARS_PER_TOKEN,
  })),
};

/** The length of `json.dumps(value, ensure_ascii=False)`. */
export function pythonJsonLength(value: unknown): number {
  if (typeof value === "string") return countChars(JSON.stringify(value)) + charactersLeftOut(value);
  if (typeof value === "number") return pythonNumber(value).length;
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null).length;
  const items = Array.isArray(value)
    ? value.map(pythonJsonLength)
    : Object.entries(value)
        .filter(([, item]) => item !== undefined)
        .map(([key, item]) => pythonJsonLength(key) + ": ".length + pythonJsonLength(item));
  const floats = ".0".length * (wholeFloats.get(value) ?? 0);
  return items.reduce((sum, length) => sum + length, floats) + SEPARATOR * Math.max(1, items.length);
}

function pythonNumber(value: number): string {
  return value !== 0 && Math.abs(value) < 1e-4 ? value.toExponential().replace(/e-(\d)$/, "e-0$1") : String(value);
}
