import { diffArrays } from "diff";
import { formatNumber } from "../../../shared/src/format";
import type { Preamble } from "../recordings/conversation";
import { toolOf, type Message, type Part } from "../recordings/message";
import { systemText } from "./counters/tokens";
import type { Request } from "./request";

/** Compact JSON is one line. Folded, it shows just where it was cut. */
const FOLD = /[^]{1,120}/gu;

/**
 * All the text that the model reads of a request, with a mark on each line that the reductions took or added. The
 * replay knows which message became which, so this takes linear time where a diff of the two texts would give up.
 */
export function requestDiff(before: Request, after: Request): string {
  const blocks = Array.from(fatesOf(before, after), ({ heading, original, kept }) => [
    `@@ ${heading} @@`,
    ...marked(linesOf(original), linesOf(kept)),
  ]);
  return `${[preambleBlocks(before.preamble, after.preamble), ...blocks].flat().join("\n")}\n`;
}

/** What became of one message. */
interface Fate {
  heading: string;
  original?: Message;
  kept?: Message;
}

export function* fatesOf(before: Request, after: Request): Generator<Fate> {
  const originals = before.history.messages();
  const fateOf = (index: number | undefined, kept: Message | undefined): Fate => {
    const original = index === undefined ? undefined : originals[index];
    const place = index === undefined ? "new message" : `message ${formatNumber(index + 1)}`;
    const fate = kept ? (original && original !== kept ? " (cut)" : "") : " (dropped)";
    return { heading: `${place}: ${speaker((original ?? kept)!)}${fate}`, original, kept };
  };
  const indexes = new Map<object, number>();
  for (const [index, message] of originals.entries()) {
    for (const key of [message, ...message.parts]) indexes.set(key, index);
  }
  let next = 0;
  for (const message of after.history.messages()) {
    const keys = [message, ...message.parts.map((part) => part.origin ?? part)];
    const index = keys.map((key) => indexes.get(key) ?? -1).find((found) => found >= next);
    while (next < (index ?? 0)) yield fateOf(next++, undefined);
    yield fateOf(index, message);
    if (index !== undefined) next++;
  }
  while (next < originals.length) yield fateOf(next++, undefined);
}

function preambleBlocks(before: Preamble, after: Preamble): string[] {
  const sections: Record<string, (preamble: Preamble) => string[]> = {
    tools: ({ tools }) => tools.flatMap((tool) => folded(JSON.stringify(tool))),
    "system prompt": ({ system }) => folded(systemText(system)),
  };
  return Object.entries(sections).flatMap(([title, linesIn]) => {
    const lines = marked(linesIn(before), linesIn(after));
    return lines.length > 0 ? [`@@ ${title} @@`, ...lines] : [];
  });
}

function speaker({ role, parts }: Message): string {
  const tools = new Set(parts.flatMap((part) => (part.kind === "result" ? toolOf(part.answer) : [])));
  return tools.size > 0 ? `result of ${[...tools].join(", ").replace(/\s/g, " ")}` : role;
}

function linesOf(message: Message | undefined): string[] {
  const shown = ({ kind, text }: Part): string => (kind === "media" ? "[media]" : kind === "call" ? `→ ${text}` : text);
  return message?.parts.flatMap((part) => folded(shown(part))) ?? [];
}

function folded(text: string): string[] {
  return text === "" ? [] : text.split(/\r\n?|\n/).flatMap((line) => line.match(FOLD) ?? "");
}

function marked(before: string[], after: string[]): string[] {
  return diffArrays(before, after).flatMap(({ added, removed, value }) =>
    value.map((line) => `${added ? "+" : removed ? "-" : " "}${line}`),
  );
}
