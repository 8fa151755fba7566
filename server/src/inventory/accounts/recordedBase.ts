import { sumOf } from "../../../../shared/src/collections";
import type { Workspace } from "../../project/workspace";
import { measuredFor, sentPartsOf, toolsByName } from "../../runtimes/kit/base";
import { MAIN_PROMPT, type MeasuredPart } from "../../runtimes/runtime";
import { measuredIn } from "../item";
import type { Reader } from "../readers/readers";
import { listedFor } from "./base";

/**
 * A reader's parts, at the sizes of a request that it sent under its present settings. What those settings keep out of
 * the request keeps its measured size, so a change of settings still shows.
 */
export function recordedParts(
  workspace: Workspace,
  reader: Reader,
  request: { system: string; tools: readonly unknown[] },
): MeasuredPart[] {
  const { runtime, tokenizer } = reader;
  const { sections, alsoUsedAs = {} } = runtime.base!;
  const sent = sentPartsOf(runtime, reader, listedFor(workspace, reader)).map(({ part }) => part);
  const tools = new Map(toolsByName(request.tools).filter(([name]) => !name.startsWith("mcp__")));
  const sized = (part: Omit<MeasuredPart, "tokens">, text: string): MeasuredPart => {
    const inside = sent.filter(({ name }) => sections[name]?.within === part.name);
    const beside = (part.beside && measuredIn(part.beside, tokenizer)) ?? 0;
    const size = tokenizer.count(text) + beside - sumOf(inside, ({ tokens }) => measuredIn(tokens, tokenizer) ?? 0);
    return { kind: part.kind, name: part.name, tokens: { o200k_base: 0, [tokenizer.name]: Math.max(0, size) } };
  };
  const measured = measuredFor(runtime, reader);
  const isKnown = (name: string): boolean => measured.some((part) => part.name === name);
  const known = measured.flatMap((part) => {
    if (part.name === MAIN_PROMPT) return sent.includes(part) && request.system ? sized(part, request.system) : part;
    if (part.kind !== "tool") return part;
    const json = tools.get(part.name);
    // A part of several tools was measured with the guidance on them, which a recording does not tell apart.
    const isGroup = (alsoUsedAs[part.name] ?? []).filter((name) => !isKnown(name) && tools.delete(name)).length > 0;
    tools.delete(part.name);
    if (isGroup) return part;
    return json ? sized(part, json) : sent.includes(part) ? [] : part;
  });
  return [...known, ...Array.from(tools, ([name, json]) => sized({ kind: "tool", name }, json))];
}
