import { isObject } from "../../../../shared/src/objects";
import { ConversationBuilder } from "../builder";
import { answerTo, resultParts, toolCall } from "../content";
import type { Usage } from "../conversation";
import type { ListFormat } from "../format";
import { asList, asObject, asText, asTime, objectsIn, valueAt, type JsonObject, type JsonPath } from "../json/values";
import { LinearThread, preambleOf } from "../lists";
import type { Dialect, Part, Role } from "../message";
import { usageWithCache, type Warn } from "../usage";

/** What Pydantic AI's `all_messages_json()` writes: requests and responses, each a list of parts. */
export const pydanticAi: ListFormat = {
  name: "pydantic-ai",
  detect: ({ items }) => items.some(({ parts }) => objectsIn(parts).some((part) => "part_kind" in part)),
  read({ items, holder }) {
    const builder = new ConversationBuilder("pydantic-ai", pydanticDialect);
    builder.preamble = preambleOf(holder);
    const thread = new LinearThread(builder);
    for (const [index, item] of items.entries()) {
      const { kind, parts, instructions } = item;
      if (kind === "response") thread.add(builder.message({ kind, parts }), callFacts(item, builder.warn));
      else if (kind !== "request") builder.noteUnknown(kind);
      else {
        if (asText(instructions) && instructions !== builder.preamble.system) {
          builder.preamble = { ...builder.preamble, system: instructions };
        }
        // One request may hold the system prompt, results and the user's words, which policies treat differently.
        const typed = startsRun(item, items[index - 1]);
        for (const part of objectsIn(parts)) {
          thread.add(builder.message({ kind, parts: [part] }), {}, typed && part.part_kind === "user-prompt");
        }
      }
    }
    return builder;
  },
};

/** A tool may send a file or more text as a user prompt beside its result. That is no human's turn. */
function startsRun(request: JsonObject, before: JsonObject = {}): boolean {
  const results = objectsIn(request.parts).filter((part) => roleOfPart(part) === "tool");
  if (results.length === 0) return true;
  if (request.run_id && before.run_id && request.run_id !== before.run_id) return true;
  return results.some(({ tool_name: tool }) => asText(tool)?.startsWith("final_result"));
}

function callFacts(response: JsonObject, warn: Warn): { id?: string; model?: string; time?: number; usage?: Usage } {
  const usage = asObject(response.usage);
  const figures = {
    input: usage.input_tokens ?? usage.request_tokens,
    cacheRead: usage.cache_read_tokens,
    cacheWrite: usage.cache_write_tokens,
    output: usage.output_tokens ?? usage.response_tokens,
    reasoning: valueAt(usage, "details", "reasoning_tokens"),
  };
  const { provider_response_id: id, model_name: model, timestamp } = response;
  return { id: asText(id), model: asText(model), time: asTime(timestamp), usage: usageWithCache(figures, warn) };
}

const pydanticDialect: Dialect = {
  framework: "pydantic-ai",
  describe: ({ kind, parts }) => ({
    role: kind === "response" ? "assistant" : roleOfPart(asObject(asList(parts)[0])),
    parts: asList(parts).flatMap((part, index) => describePart(asObject(part), ["parts", index, "content"])),
  }),
};

function roleOfPart({ part_kind: kind, tool_name: tool }: JsonObject): Role {
  if (kind === "system-prompt" || kind === "instruction") return "system";
  return tool && /tool-return$|^retry-prompt$/.test(asText(kind) ?? "") ? "tool" : "user";
}

function describePart(part: JsonObject, path: JsonPath): Part[] {
  const { part_kind: kind, tool_call_id: id, tool_name: tool, content } = part;
  if (asText(kind)?.endsWith("tool-call")) return [toolCall(id, tool, part.args)];
  if (roleOfPart(part) === "tool") return resultParts(content, path, answerTo(id, tool));
  return Array.isArray(content)
    ? content.flatMap((each, at) => textOrMedia(each, [...path, at]))
    : textOrMedia(content, path);
}

function textOrMedia(content: unknown, path: JsonPath): Part[] {
  if (typeof content === "string") return [{ kind: "text", text: content, path }];
  if (!isObject(content) || content.kind === "cache-point") return [];
  if (content.kind === "text-content") return textOrMedia(content.content, [...path, "content"]);
  return [content.kind ? { kind: "media", text: "", path } : { kind: "text", text: JSON.stringify(content) }];
}
