import { argumentsOf, type Part } from "../../recordings/message";
import { CLEARED, CLEAR_DEFAULTS } from "../stages/clearToolResults";
import { source, textList } from "./code";
import { sumOverMessages, type Target } from "./target";

/** Vercel's AI SDK. Its `pruneMessages` has no trigger and removes calls whole, so this writes the step itself. */
export const aiSdk: Target = {
  name: "ai-sdk",
  title: "AI SDK",
  carries: { clear_tool_results: { only: { sticky: false } } },
  counting: {
    method: "a quarter of the messages' characters, without the system prompt and the tools",
    sizes: [["clear_tool_results", "trigger_tokens"]],
    sameAs: [],
    count: sumOverMessages(({ parts }) => parts.reduce((sum, part) => sum + counted(part).length, 0) / 4),
    usualShare: 0.71,
  },
  remarks: ({ clear_tool_results: clear }) => [
    clear &&
      "This is for version 6. Version 7 keeps what prepareStep returns for the next step, so within one run it acts as sticky: true.",
  ],
  write({ clear_tool_results: written }, notes) {
    const usage = "// generateText({ model, tools, prepareStep }), and the same for streamText and ToolLoopAgent.";
    if (!written) return source("//", notes, [usage, "export const prepareStep = () => ({});"]);
    const { trigger_tokens: trigger, keep, inputs, exclude } = { ...CLEAR_DEFAULTS, ...written };
    return source("//", notes, [
      `const TRIGGER_TOKENS = ${trigger};
const KEEP = ${keep};
const CLEAR_INPUTS = ${inputs};
const EXCLUDE = ${textList(exclude)};

${usage}
export function prepareStep({ messages }) {
  const parts = messages
    .filter(({ role }) => role !== "system")
    .flatMap(({ content }) => (typeof content === "string" ? [{ text: content }] : content));
  const characters = parts.map((part) => (part.text ?? JSON.stringify(part.input ?? part.output) ?? "").length);
  if (characters.reduce((sum, length) => sum + length, 0) / 4 < TRIGGER_TOKENS) return { messages };

  const results = messages
    .flatMap(({ role, content }) => (role === "tool" ? content : []))
    .filter(({ type }) => type === "tool-result");
  const older = results.slice(0, Math.max(0, results.length - KEEP));
  const ids = new Set(older.filter(({ toolName }) => !EXCLUDE.includes(toolName)).map(({ toolCallId }) => toolCallId));
  const clear = (part) => {
    if (!ids.has(part.toolCallId)) return part;
    if (part.type === "tool-result") return { ...part, output: { type: "text", value: "${CLEARED}" } };
    return part.type === "tool-call" && CLEAR_INPUTS ? { ...part, input: {} } : part;
  };
  return {
    messages: messages.map((message) =>
      typeof message.content === "string" ? message : { ...message, content: message.content.map(clear) },
    ),
  };
}`,
    ]);
  },
};

/** The text that the exported step counts for a part. */
function counted(part: Part): string {
  if (part.kind === "call") return JSON.stringify(argumentsOf(part) ?? {});
  return part.kind === "result" ? JSON.stringify({ type: "text", value: part.text }) : part.text;
}
