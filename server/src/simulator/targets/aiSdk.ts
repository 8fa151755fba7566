import { sumOf } from "../../../../shared/src/collections";
import { argumentsOf, type Part } from "../../recordings/message";
import { CLEARED } from "../stages/clearToolResults";
import { BINDS_THINKING } from "../stages/outdatedThinking";
import { source, textList } from "./code";
import { sumOverMessages, type Target } from "./target";

/** Vercel's AI SDK 7. Its `pruneMessages` has no trigger and removes calls whole, so this writes the step itself. */
export const aiSdk: Target = {
  name: "ai-sdk",
  title: "AI SDK",
  carries: { clear_tool_results: {} },
  counting: {
    method: "a quarter of the messages' characters, without the system prompt and the tools",
    sizes: ["clear_tool_results.trigger_tokens"],
    count: sumOverMessages(({ parts }) => sumOf(parts, (part) => counted(part).length) / 4),
    usualShare: 0.71,
  },
  write({ clear_tool_results: clear }, notes) {
    const usage = "// generateText({ model, tools, prepareStep }), and the same for streamText and ToolLoopAgent.";
    if (!clear) return source("//", notes, [usage, "export const prepareStep = () => ({});"]);
    const { trigger_tokens: trigger, keep, inputs, exclude, sticky } = clear;
    return source("//", notes, [
      `const TRIGGER_TOKENS = ${trigger};
const KEEP = ${keep};
const CLEAR_INPUTS = ${inputs};
const EXCLUDE = ${textList(exclude)};
const STICKY = ${sticky};

${usage}
export function prepareStep({ model, messages, initialMessages = messages, responseMessages = [] }) {
  // This goes by the whole history, so a new run clears just what the last one did.
  const history = [...initialMessages, ...responseMessages];
  const results = [];
  const calls = new Map();
  const cleared = new Set();
  let [characters, passed] = [0, 0];
  const clearIfDue = () => {
    if (characters / 4 < TRIGGER_TOKENS) return;
    for (; passed < results.length - KEEP; passed++) {
      const result = results[passed];
      if (EXCLUDE.includes(result.toolName)) continue;
      cleared.add(result.toolCallId);
      for (const part of [result, calls.get(result.toolCallId) ?? {}]) characters += sizeOf(clear(part)) - sizeOf(part);
    }
  };
  const clear = (part) => {
    if (!cleared.has(part.toolCallId)) return part;
    if (part.type === "tool-result") return { ...part, output: { type: "text", value: "${CLEARED}" } };
    return part.type === "tool-call" && CLEAR_INPUTS ? { ...part, input: {} } : part;
  };
  for (const { role, content } of history.filter(({ role }) => role !== "system")) {
    if (STICKY && role === "assistant") clearIfDue();
    for (const part of typeof content === "string" ? [{ text: content }] : content) {
      characters += sizeOf(part);
      if (part.type === "tool-call") calls.set(part.toolCallId, part);
      if (part.type === "tool-result" && role === "tool") results.push(part);
    }
  }
  clearIfDue();
  return {
    messages: history.map((message) =>
      typeof message.content === "string" ? message : { ...message, content: message.content.map(clear) },
    ),
    // These models refuse a thinking block that follows an edit, unless they may drop it.
    ...(${BINDS_THINKING}.test(model?.modelId ?? model) && {
      providerOptions: { anthropic: { thinking: { blockBinding: { prefixMismatchBehavior: "drop_block" } } } },
    }),
  };
}

function sizeOf(part) {
  return (part.text ?? JSON.stringify(part.input ?? part.output) ?? "").length;
}`,
    ]);
  },
};

/** The text that the exported step counts for a part. */
function counted(part: Part): string {
  if (part.kind === "call") return JSON.stringify(argumentsOf(part) ?? {});
  return part.kind === "result" ? JSON.stringify({ type: "text", value: part.text }) : part.text;
}
