import { sumOf } from "../../../../shared/src/collections";
import { argumentsOf, type Message } from "../../recordings/message";
import { answersIn } from "../exchanges";
import { BINDS_THINKING } from "../stages/outdatedThinking";
import { source, textList } from "./code";
import { sumOverMessages, type Target } from "./target";

export const langchainJs: Target = {
  name: "langchain-js",
  title: "LangChain JS",
  carries: { summarize: {}, clear_tool_results: { only: { sticky: true } }, trim: {} },
  counting: {
    method: "a quarter of the messages' characters, without the system prompt and the tools",
    sizes: ["summarize.trigger_tokens", "clear_tool_results.trigger_tokens", "trim.max_tokens"],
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
  write({ summarize: summary, clear_tool_results: clear, trim }, notes) {
    const edits = Boolean(summary ?? clear ?? trim);
    const imports = [
      clear && "ClearToolUsesEdit, contextEditingMiddleware",
      trim && "countTokensApproximately, trimMessages",
      edits && "AIMessage, createMiddleware",
      summary && "summarizationMiddleware",
    ].filter(Boolean);
    return source("//", notes, [
      edits && 'import { createHash } from "node:crypto";',
      edits && `import { ${imports.join(", ")} } from "langchain";\n`,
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
      edits && DROP_THINKING,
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
  return sumOf([...texts, ...ids, calls.length > 0 ? JSON.stringify(calls) : ""], ({ length }) => length);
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

const DROP_THINKING = `  // These models refuse a thinking block if a message before it has changed. So each response keeps a digest of
  // what it followed, and its thinking is sent only after the same. Keep this last.
  createMiddleware({
    name: "DropOutdatedThinking",
    async wrapModelCall(request, handler) {
      const sent = createHash("sha256");
      const messages = request.messages.map((message) => {
        const { id, name, tool_calls, additional_kwargs, response_metadata: about } = message;
        const isBound = ${BINDS_THINKING}.test(about?.model ?? about?.model_name);
        if (isBound && Array.isArray(message.content) && about.follows !== sent.copy().digest("hex")) {
          const content = message.content.filter(({ type }) => !/^(redacted_)?thinking$|^reasoning$/.test(type));
          message = new AIMessage({ id, name, content, tool_calls, additional_kwargs, response_metadata: about });
        }
        sent.update(JSON.stringify([message.type, message.content, tool_calls?.map(({ args }) => args)]));
        return message;
      });
      const response = await handler({ ...request, messages });
      if (response.response_metadata) response.response_metadata.follows = sent.digest("hex");
      return response;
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
