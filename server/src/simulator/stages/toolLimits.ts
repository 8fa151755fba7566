import picomatch from "picomatch";
import { formatNumber } from "../../../../shared/src/format";
import { isObject } from "../../../../shared/src/objects";
import { offsetAfterBytes, offsetAfterChars, offsetAfterLines } from "../../text/counting";
import type { AgentRules } from "../agentRules";
import { childSpans, endOfString, parseContainer } from "../../recordings/json/scan";
import { asObject, valueAt } from "../../recordings/json/values";
import { argumentsOf, rewrite, toolOf, type Message, type ResultPart } from "../../recordings/message";
import type { ToolLimit } from "../policy";
import { tierToolLimits, type ResolvedToolLimit } from "../tiers";

export type LimitLookup = (tool: string) => ResolvedToolLimit | undefined;

/** Key by key, a tool's exact name beats a glob, a later glob an earlier one, and any of them the tier. */
export function toolLimitLookup({ tier, tool_limits: written }: AgentRules["toolLimits"]): LimitLookup {
  const ofTier = tier ? tierToolLimits(tier) : undefined;
  const entries = Object.entries(written ?? {}).map(([name, limit]) => ({
    name,
    limit,
    matches: picomatch(name, { bash: true, dot: true }),
  }));
  const known = new Map<string, ResolvedToolLimit | undefined>();
  const resolve: LimitLookup = (tool) =>
    [
      ...entries.filter(({ name, matches }) => name !== tool && matches(tool)),
      ...entries.filter(({ name }) => name === tool),
    ].reduce((merged, { limit }) => (limit ? { ...merged, ...limit } : undefined), ofTier?.get(tool));
  return (tool) => (known.has(tool) ? known : known.set(tool, resolve(tool))).get(tool);
}

export function limitToolResults(message: Message, limitOf: LimitLookup): Message {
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
