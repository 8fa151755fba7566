import * as z from "zod";
import { getOrMake } from "../../../../shared/src/collections";
import { formatNumber, listed } from "../../../../shared/src/format";
import { isObject } from "../../../../shared/src/objects";
import type { Tier } from "../../../../shared/src/tiers";
import type { Conversation } from "../../recordings/conversation";
import { childSpans, endOfString, parseContainer } from "../../recordings/json/scan";
import { asObject, leavesOf, valueAt } from "../../recordings/json/values";
import { argumentsOf, rewrite, toolOf, type Message, type ResultPart } from "../../recordings/message";
import { offsetAfterBytes, offsetAfterChars, offsetAfterLines } from "../../text/counting";
import { globMatcher } from "../../text/globs";
import { flag, limit, setting } from "../settings";
import { TIER_SETTINGS } from "../tiers";
import { editing, type Stage } from "./stage";
import { toolsIn } from "./toolSelection";

const toolLimitSchema = z.strictObject({
  max_rows: limit("Keep this many entries of a JSON array, or of the longest array directly in a JSON object."),
  max_lines: limit("Keep this many lines of the text or, in JSON, of each string."),
  max_chars: limit("Keep this many characters of the text or, in JSON, of each string."),
  max_bytes: limit("Keep this many UTF-8 bytes of the text or, in JSON, of each string."),
  hard: flag("True: the limit holds even for a call with the argument `full: true`.", false),
});

const settings = {
  tool_limits: setting(
    z.record(z.string().min(1).max(1000), toolLimitSchema.nullable().describe("This tool's limits. Null lifts them.")),
    "Limits on tool results, by tool name or glob.",
  ),
};

export const toolLimits: Stage<typeof settings, "runtime"> = {
  name: "tool_limits",
  group: "Tool limits",
  owner: "runtime",
  settings,
  open({ tool_limits: written }, { measured, tier }) {
    if (!written && !tier) return undefined;
    const limitOf = limitLookup(written ?? {}, tier);
    return {
      ...editing(measured.sharedEdit(["tool_limits", tier, written], (message) => limitToolResults(message, limitOf))),
      *warnings() {
        const tools = toolsIn(measured.conversation);
        const idle = Object.keys(written ?? {}).filter((name) => !tools.some(limitLookup({ [name]: {} })));
        if (idle.length > 0) yield `No tool in the recording matches ${listed(idle)} in tool_limits.`;
        yield* onLargeResults(measured.conversation, limitOf);
      },
    };
  },
};

interface ToolLimit extends z.infer<typeof toolLimitSchema> {
  /** A string above this size is worth a warning, even if it is not cut. */
  warnAboveBytes?: number;
}

type LimitLookup = (tool: string) => ToolLimit | undefined;

/** The OLAV runtime's. */
function tierLimits(tier: Tier): Map<string, ToolLimit> {
  return new Map<string, ToolLimit>([
    ["execute_sql", { max_rows: TIER_SETTINGS[tier].sqlRows, hard: true }],
    ["search_logs", { max_rows: 500, hard: true }],
    ["api_request", { max_rows: 50 }],
    ["diff_configs", { max_lines: 40 }],
    ["execute_cli_parallel", { max_chars: 4000 }],
    ["execute_skill_script", { max_bytes: 524_288, hard: true, warnAboveBytes: 50 * 1024 }],
  ]);
}

function* onLargeResults({ calls }: Conversation, limitOf: LimitLookup): Generator<string> {
  const watched = calls.filter(({ toolCalls }) => toolCalls.some(({ name }) => limitOf(name)?.warnAboveBytes));
  for (const part of watched.flatMap(({ results }) => results).flatMap(({ parts }) => parts)) {
    const most = part.kind === "result" && limitOf(toolOf(part.answer))?.warnAboveBytes;
    if (!most) continue;
    const streams = leavesOf(parseContainer(part.text) ?? part.text);
    if (streams.some(([, stream]) => typeof stream === "string" && Buffer.byteLength(stream) > most)) {
      yield `${toolOf(part.answer)} returned a stream above ${formatNumber(most / 1024)} KB.`;
    }
  }
}

/** Key by key, a tool's exact name beats a glob, a later glob an earlier one, and any of them the tier. */
function limitLookup(written: Record<string, ToolLimit | null>, tier?: Tier): LimitLookup {
  const ofTier = tier ? tierLimits(tier) : undefined;
  const entries = Object.entries(written).map(([name, limit]) => ({
    name,
    limit,
    matches: globMatcher(name, { bash: true }),
  }));
  const known = new Map<string, ToolLimit | undefined>();
  const resolve: LimitLookup = (tool) =>
    [
      ...entries.filter(({ name, matches }) => name !== tool && matches(tool)),
      ...entries.filter(({ name }) => name === tool),
    ].reduce((merged, { limit }) => (limit ? { ...merged, ...limit } : undefined), ofTier?.get(tool));
  return (tool) => getOrMake(known, tool, () => resolve(tool));
}

function limitToolResults(message: Message, limitOf: LimitLookup): Message {
  if (message.role !== "tool") return message;
  return rewrite(message, (part) => {
    if (part.kind !== "result") return undefined;
    const limit = limitOf(toolOf(part.answer));
    if (!limit || (!limit.hard && asksForAll(part))) return undefined;
    return part.structured ? capData(valueAt(message.raw, ...part.path!), part.text, limit) : capText(part.text, limit);
  });
}

function asksForAll({ answer }: ResultPart): boolean {
  return answer.call !== undefined && asObject(argumentsOf(answer.call)).full === true;
}

function capText(text: string, limit: ToolLimit): string | undefined {
  const capped = cap(text, limit);
  return capped && `${capped.text}\n[${capped.note}]`;
}

function capData(data: unknown, json: string, limit: ToolLimit): unknown {
  // ADK wraps a tool's plain text like this.
  if (isObject(data) && typeof data.result === "string" && Object.keys(data).length === 1) {
    const result = capText(data.result, limit);
    return result === undefined ? undefined : { result };
  }
  const capped = cap(json, limit);
  if (!capped) return undefined;
  const kept: unknown = JSON.parse(capped.text);
  return isObject(kept) ? { ...kept, truncation_note: capped.note } : [kept, capped.note].flat();
}

/** JSON is cut as text, so that what stays keeps its layout and digits, and the saving is only what went. */
function cap(original: string, limit: ToolLimit): { text: string; note: string } | undefined {
  const json = parseContainer(original);
  const cuts = new Set<string>();
  const capped = (value: string): string => capString(value, limit, cuts);
  const text = json ? capJsonStrings(capRows(original, limit.max_rows, cuts), capped) : capped(original);
  if (cuts.size === 0) return undefined;
  const advice = limit.hard
    ? "Narrow the request to see the rest."
    : asObject(json).next
      ? "Follow `next` for the rest."
      : "Re-run with full=True for the rest.";
  return { text, note: `Truncated to ${[...cuts].join(" and ")}. ${advice}` };
}

function capRows(json: string, most: number | null | undefined, cuts: Set<string>): string {
  if (!most) return json;
  const open = json.search(/\S/);
  const arrays =
    json[open] === "[" ? [open] : childSpans(json, open).flatMap(({ start }) => (json[start] === "[" ? start : []));
  const rows = arrays.map((start) => childSpans(json, start)).reduce((a, b) => (b.length > a.length ? b : a), []);
  if (rows.length <= most) return json;
  cuts.add(`${formatNumber(most)} of ${formatNumber(rows.length)} rows`);
  return json.slice(0, rows[most - 1]!.end) + json.slice(rows.at(-1)!.end);
}

const KEY_END = /\s*:/y;

function capJsonStrings(json: string, capped: (value: string) => string): string {
  let [result, copied] = ["", 0];
  for (let start = json.indexOf('"'); start >= 0;) {
    const end = (KEY_END.lastIndex = endOfString(json, start));
    if (!KEY_END.test(json)) {
      const value = JSON.parse(json.slice(start, end)) as string;
      const kept = capped(value);
      if (kept !== value) [result, copied] = [result + json.slice(copied, start) + JSON.stringify(kept), end];
    }
    start = json.indexOf('"', end);
  }
  return result + json.slice(copied);
}

const STRING_LIMITS = [
  { key: "max_lines", unit: "lines", end: endOfLines },
  { key: "max_chars", unit: "characters", end: offsetAfterChars },
  { key: "max_bytes", unit: "bytes", end: endOfBytes },
] as const;

function capString(value: string, limit: ToolLimit, cuts: Set<string>): string {
  let kept = value;
  for (const { key, unit, end } of STRING_LIMITS) {
    const most = limit[key];
    const length = most ? end(kept, most) : kept.length;
    if (length < kept.length) cuts.add(`${formatNumber(most!)} ${unit}`);
    kept = kept.slice(0, length);
  }
  return kept;
}

/** The newline before the cut goes too, since the note brings its own. */
function endOfLines(text: string, count: number): number {
  const end = offsetAfterLines(text, count);
  return end < text.length ? end - 1 : end;
}

function endOfBytes(text: string, count: number): number {
  return Buffer.byteLength(text) <= count ? text.length : offsetAfterBytes(text, count);
}
