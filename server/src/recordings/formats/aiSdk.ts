import { isObject } from "../../../../shared/src/objects";
import { ConversationBuilder } from "../builder";
import { answerTo, contentParts, resultParts, roleNamed, toolCall } from "../content";
import type { Usage } from "../conversation";
import type { ListFormat, MessageList } from "../format";
import { asObject, asText, objectsIn, valueAt, type JsonObject, type JsonPath } from "../json/values";
import { LinearThread, modelOf, preambleOf } from "../lists";
import type { Dialect, Part } from "../message";
import { providerUsage, usageWithCache, type Warn } from "../usage";

/** The model messages of Vercel's AI SDK, from version 4. A list with no tool call is the same in Chat Completions. */
export const aiSdk: ListFormat = {
  name: "ai-sdk",
  detect: ({ items }) =>
    items.some(({ content }) => objectsIn(content).some(({ type }) => type === "tool-call" || type === "tool-result")),
  read: (list) => readModelMessages("ai-sdk", list),
};

export function readModelMessages(format: string, list: MessageList): ConversationBuilder {
  const builder = new ConversationBuilder(format, aiSdkDialect);
  builder.preamble = preambleOf(list.holder);
  const thread = new LinearThread(builder);
  for (const { role, content, usage, model } of [...list.items, ...objectsIn(list.response.messages)]) {
    if (!roleNamed(role)) builder.noteUnknown(role);
    else {
      const facts = { model: asText(model) ?? modelOf(list), usage: aiSdkUsage(usage, builder.warn) };
      thread.add(builder.message({ role, content }), facts);
    }
  }
  return builder;
}

export const aiSdkDialect: Dialect = {
  framework: "ai-sdk",
  describe: ({ role, content }) => ({
    role: roleNamed(role) ?? "user",
    parts: Array.isArray(content)
      ? content.flatMap((block, index) => blockParts(asObject(block), ["content", index]))
      : contentParts(content, ["content"]),
  }),
};

function blockParts(block: JsonObject, path: JsonPath): Part[] {
  const { type, toolCallId, toolName, output } = block;
  if (type === "tool-call") return [toolCall(toolCallId, toolName, block.input ?? block.args)];
  // An approval is between the SDK and the user.
  if (asText(type)?.startsWith("tool-approval-")) return [];
  if (type !== "tool-result") return contentParts(block, path);
  const isWrapped =
    isObject(output) && typeof output.type === "string" && ("value" in output || output.type === "execution-denied");
  const keys = isWrapped
    ? ["output", "value" in output ? "value" : "reason"]
    : ["output" in block ? "output" : "result"];
  return resultParts(valueAt(block, ...keys), [...path, ...keys], answerTo(toolCallId, toolName));
}

export function aiSdkUsage(value: unknown, warn: Warn): Usage | undefined {
  const usage = asObject(value);
  const figures = {
    input: usage.inputTokens,
    cacheRead: valueAt(usage, "inputTokenDetails", "cacheReadTokens") ?? usage.cachedInputTokens,
    cacheWrite: valueAt(usage, "inputTokenDetails", "cacheWriteTokens"),
    output: usage.outputTokens,
    reasoning: valueAt(usage, "outputTokenDetails", "reasoningTokens") ?? usage.reasoningTokens,
  };
  return usageWithCache(figures, warn) ?? providerUsage(usage, warn);
}
