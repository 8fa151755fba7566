import { argumentsOf, type Message } from "../../recordings/message";
import { answersIn } from "../exchanges";
import { CLEAR_DEFAULTS } from "../stages/clearToolResults";
import { SUMMARIZE_DEFAULTS } from "../stages/summarize";
import { source, textList } from "./code";
import { sumOverMessages, type Target } from "./target";

export const langchainJs: Target = {
  name: "langchain-js",
  title: "LangChain JS",
  carries: { summarize: {}, clear_tool_results: { only: { sticky: true } }, trim: {} },
  counting: {
    method: "a quarter of the messages' characters, without the system prompt and the tools",
    sizes: [
      ["summarize", "trigger_tokens"],
      ["clear_tool_results", "trigger_tokens"],
      ["trim", "max_tokens"],
    ],
    sameAs: [],
    count: sumOverMessages((message) => langchainCharacters(message) / 4),
    usualShare: 0.68,
  },
  remarks: ({ summarize, clear_tool_results: clear }) => [
    clear?.inputs &&
      "@langchain/anthropic still sends the arguments that clearToolInputs cleared. Keep the ClearToolUseBlocks middleware, which empties them there too.",
    summarize &&
      clear &&
      "LangChain JS tests the summary's trigger on the history as cleared, so it summarises later than a replay does.",
  ],
  write({ summarize, clear_tool_results: written, trim }, notes) {
    const summary = summarize && { ...SUMMARIZE_DEFAULTS, ...summarize };
    const clear = written && { ...CLEAR_DEFAULTS, ...written };
    const imports = [
      clear && "ClearToolUsesEdit, contextEditingMiddleware",
      trim && "countTokensApproximately, trimMessages",
      clear?.inputs && "AIMessage",
      (trim || clear?.inputs) && "createMiddleware",
      summary && "summarizationMiddleware",
    ].filter(Boolean);
    return source("//", notes, [
      imports.length > 0 && `import { ${imports.join(", ")} } from "langchain";\n`,
      "// createAgent({ model, tools, middleware: contextPolicy(model) })",
      "export const contextPolicy = (model) => [",
      summary &&
        `  summarizationMiddleware({
    model,
    trigger: { tokens: ${summary.trigger_tokens} },
    keep: { messages: ${summary.keep_messages} },
    // By default the summariser reads only the last 4,000 tokens of what it replaces.
    trimTokensToSummarize: Infinity,
  }),`,
      clear &&
        `  contextEditingMiddleware({
    edits: [
      new ClearToolUsesEdit({
        trigger: { tokens: ${clear.trigger_tokens} },
        keep: { messages: ${clear.keep} },
        clearToolInputs: ${clear.inputs},
        excludeTools: ${textList(clear.exclude)},
      }),
    ],
  }),`,
      clear?.inputs && CLEAR_BLOCKS,
      trim && trimming(trim.max_tokens),
      "];",
    ]);
  },
};

/** The text, the calls as JSON, and the results' ids. */
export function langchainCharacters(message: Message): number {
  const calls = message.parts.flatMap((part) =>
    part.kind === "call" ? { name: part.name, args: argumentsOf(part), id: part.id, type: "tool_call" } : [],
  );
  const texts = message.parts.map(({ kind, text }) => (kind === "call" ? "" : text));
  const ids = answersIn(message).map(({ id }) => id ?? "");
  return [...texts, ...ids, calls.length > 0 ? JSON.stringify(calls) : ""].reduce((sum, { length }) => sum + length, 0);
}

const CLEAR_BLOCKS = `  // Anthropic's responses hold each call a second time, in a tool_use block, and that copy is what is sent.
  createMiddleware({
    name: "ClearToolUseBlocks",
    wrapModelCall(request, handler) {
      const messages = request.messages.map((message) => {
        const cleared = message.response_metadata?.context_editing?.cleared_tool_inputs;
        if (!cleared || !Array.isArray(message.content)) return message;
        const content = message.content.map((block) =>
          block.type === "tool_use" && cleared.includes(block.id) ? { ...block, input: {} } : block,
        );
        const { id, name, tool_calls, additional_kwargs, response_metadata } = message;
        return new AIMessage({ id, name, content, tool_calls, additional_kwargs, response_metadata });
      });
      return handler({ ...request, messages });
    },
  }),`;

function trimming(maxTokens: number): string {
  return `  createMiddleware({
    name: "Trim",
    async wrapModelCall(request, handler) {
      const system = request.messages.filter(({ type }) => type === "system");
      const others = request.messages.filter(({ type }) => type !== "system");
      const kept = await trimMessages(others, {
        maxTokens: ${maxTokens},
        tokenCounter: (messages) => countTokensApproximately(messages),
        startOn: ["human", "ai"],
      });
      // The newest exchange stays, even if it is too large.
      const newest = others.slice(others.findLastIndex(({ type }) => type !== "tool"));
      return handler({ ...request, messages: [...system, ...(kept.length > 0 ? kept : newest)] });
    },
  }),`;
}
