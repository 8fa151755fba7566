import { isObject } from "../../../../shared/src/objects";
import { ConversationBuilder } from "../builder";
import { answerTo, roleNamed, toolCall, withRole } from "../content";
import type { Usage } from "../conversation";
import type { ListFormat } from "../format";
import { asList, asObject, asText, objectsIn, valueAt, type JsonObject, type JsonPath } from "../json/values";
import { LinearThread, modelOf, preambleOf } from "../lists";
import type { Answer, Dialect, Part } from "../message";
import { usageBesideCache, type Warn } from "../usage";

const MEDIA = ["image", "document", "video", "audio"];
const BLOCKS = ["text", "toolUse", "toolResult", "reasoningContent", ...MEDIA];

/** Amazon Bedrock's Converse messages, which Strands agents keep too. A block has no `type`: its one key says what it is. */
export const converse: ListFormat = {
  name: "converse",
  detect: ({ items }) =>
    items.some(
      ({ role, content }) =>
        role && objectsIn(content).some((block) => !block.type && BLOCKS.some((key) => key in block)),
    ),
  read(list) {
    const { holder, response } = list;
    const builder = new ConversationBuilder("converse", converseDialect);
    const tools = objectsIn(valueAt(holder, "toolConfig", "tools")).flatMap(({ toolSpec }) => toolSpec ?? []);
    builder.preamble = preambleOf({ system: holder.system_prompt, tools, ...holder });
    const thread = new LinearThread(builder);
    const model = asText(holder.modelId) ?? modelOf(list);
    const answer = valueAt(response, "output", "message");
    for (const item of isObject(answer) ? [...list.items, { ...answer, usage: response.usage }] : list.items) {
      const { role, content, metadata, usage = valueAt(metadata, "usage") } = item;
      if (roleNamed(role))
        thread.add(builder.message({ role, content }), { model, usage: usageOf(usage, builder.warn) });
      else builder.noteUnknown(role);
    }
    if (response.error && !answer) thread.addFailure(model);
    return builder;
  },
};

const converseDialect: Dialect = {
  framework: "converse",
  describe({ role, content }) {
    const parts: Part[] =
      typeof content === "string"
        ? [{ kind: "text", text: content, path: ["content"] }]
        : asList(content).flatMap((block, index) => blockParts(asObject(block), ["content", index]));
    return withRole(roleNamed(role) ?? "user", parts);
  },
};

function blockParts(block: JsonObject, path: JsonPath): Part[] {
  const { text, toolUse, toolResult, reasoningContent, cachePoint } = block;
  if (typeof text === "string") return [{ kind: "text", text, path: [...path, "text"] }];
  if (isObject(toolUse)) return [toolCall(toolUse.toolUseId, toolUse.name, toolUse.input)];
  if (isObject(toolResult)) {
    const answer = { ...answerTo(toolResult.toolUseId), path: [...path, "toolResult", "content"] };
    const parts = asList(toolResult.content).map((each, at) =>
      resultPart(asObject(each), [...answer.path, at], answer),
    );
    return parts.some(({ kind }) => kind === "result") ? parts : [...parts, { kind: "result", text: "", answer }];
  }
  if (reasoningContent)
    return [{ kind: "text", text: asText(valueAt(reasoningContent, "reasoningText", "text")) ?? "" }];
  if (MEDIA.some((key) => key in block)) return [{ kind: "media", text: "", path }];
  return cachePoint ? [] : [{ kind: "text", text: JSON.stringify(block) }];
}

function resultPart(block: JsonObject, path: JsonPath, answer: Answer): Part {
  if (typeof block.text === "string") return { kind: "result", text: block.text, path: [...path, "text"], answer };
  if (MEDIA.some((key) => key in block)) return { kind: "media", text: "", path };
  if (typeof block.json !== "object") return { kind: "result", text: JSON.stringify(block.json ?? block), answer };
  return { kind: "result", text: JSON.stringify(block.json), path: [...path, "json"], structured: true, answer };
}

/** Bedrock's input leaves the cache out. Strands passes on other providers' figures, whose total shows that theirs has it. */
function usageOf(value: unknown, warn: Warn): Usage | undefined {
  const { inputTokens: input, outputTokens: output, totalTokens, ...cache } = asObject(value);
  const figures = { input, output, cacheRead: cache.cacheReadInputTokens, cacheWrite: cache.cacheWriteInputTokens };
  const usage = usageBesideCache(figures, warn);
  const hasCache =
    usage && typeof input === "number" && totalTokens === input + (usage.output ?? 0) && 2 * input >= usage.input;
  return hasCache && !usage.cacheWrite ? { ...usage, input } : usage;
}
