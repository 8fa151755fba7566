import type { Prompt } from "../agent";
import type { Evaluator } from "../source/evaluator";
import { Gaps } from "../source/gaps";
import { descriptionLocator } from "../source/locate";
import { spanOfLiteral } from "../source/stringLiteral";
import {
  argumentOf,
  asText,
  given,
  join,
  lastNameOf,
  pathOf,
  plainText,
  type Text,
  type Value,
} from "../source/values";
import type { AgentForm } from "./form";

/** Library calls that only wrap a text, or a list of messages. */
const WRAPS_TEXT = /^(SystemMessage|from_?template|from_?messages|ChatPromptTemplate)$/i;
export const SYSTEM_ROLE = /^(system|developer)$/;
const MAX_NESTING = 6;

/** The prompt among an agent's options, and what of it the source does not tell. */
export function readPrompt(
  options: [key: string, value: Value][],
  { placeholders }: AgentForm,
  evaluator: Evaluator,
): { prompt?: Prompt; unresolved: string[] } {
  const parts = options
    .flatMap(([key, value]) => (key === "messages" ? systemMessagesIn(value) : [value]))
    .flatMap((value) => textsIn(value, evaluator, MAX_NESTING));
  const gaps = new Gaps();
  const known = parts.filter((part) => gaps.text(part)!.text);
  const whole = join(known, plainText("\n\n"));
  const slots = [...new Set(placeholders && whole.text.match(placeholders))];
  if (slots.length > 0) gaps.add(`what fills ${slots.slice(0, 5).join(", ")}${slots.length > 5 ? " and others" : ""}`);
  const text = placeholders ? whole.text.replace(placeholders, "") : whole.text;
  const home = text.trim() && homeOf(whole);
  const unresolved = gaps.phrases;
  if (!home) return { unresolved };
  return { prompt: { text, ...home, unresolved, locate: descriptionLocator(text, whole, home.source) }, unresolved };
}

function textsIn(value: Value | undefined, evaluator: Evaluator, depth: number): Text[] {
  if (!value || !given(value)) return [];
  const inner = (each: Value | undefined): Text[] => textsIn(each, evaluator, depth - 1);
  if (depth === 0) return [asText(value)];
  if (value.kind === "function") return inner(evaluator.resultOf(value) ?? asText(value));
  if (value.kind === "list") return evaluator.itemsOf(value)!.flatMap(inner);
  const content = value.kind === "record" && (value.entries.get("content") ?? value.entries.get("text"));
  if (content) return inner(content);
  const name = lastNameOf(value) ?? "";
  if (value.kind !== "call" || !WRAPS_TEXT.test(name)) return [asText(value)];
  const first = argumentOf(value, "content") ?? asText(value);
  return /messages$|^Chat/i.test(name) ? systemMessagesIn(first).flatMap(inner) : inner(first);
}

/** A message is an object with a role, a pair that starts with one, or of a class that is named for its role. */
export function systemMessagesIn(messages: Value): Value[] {
  return (messages.kind === "list" ? messages.items : []).flatMap((message) => {
    if (message.kind === "call") return /\bSystemMessage/.test(pathOf(message) ?? "") ? message : [];
    const [role, content] =
      message.kind === "record" ? [message.entries.get("role"), message] : message.kind === "list" ? message.items : [];
    return role?.kind === "text" && SYSTEM_ROLE.test(role.text) && content ? content : [];
  });
}

/** The longest literal, with those that are written as one expression with it. */
function homeOf({ pieces }: Text): Pick<Prompt, "source" | "span"> | undefined {
  const spans = pieces.map(({ literal }) => spanOfLiteral(literal));
  const lengths = spans.map(({ start, end }) => end - start);
  const longest = lengths.indexOf(Math.max(...lengths));
  const source = pieces[longest]?.source;
  if (!source) return undefined;
  const span = { ...spans[longest]! };
  const adjoins = (start: number, end: number): boolean =>
    start <= end && end - start < 200 && /^[^=\n]*\n?[^=\n]*$/.test(source.text.slice(start, end));
  const own = spans.filter((_span, index) => pieces[index]!.source === source).sort((a, b) => a.start - b.start);
  for (const { start, end } of own) if (adjoins(span.end, start)) span.end = end;
  for (const { start, end } of own.reverse()) if (adjoins(end, span.start)) span.start = start;
  return { source, span };
}
