import { BINDS_THINKING } from "../stages/outdatedThinking";
import { pythonLiteral, source, textList } from "./code";
import { langchainCharacters } from "./langchainJs";
import { sumOverMessages, type Target } from "./target";

/** Three for each message, and about two for its role. */
const TOKENS_PER_MESSAGE = 5;

export const langchainPython: Target = {
  name: "langchain-python",
  title: "LangChain Python",
  carries: { summarize: {}, clear_tool_results: { only: { sticky: false } }, trim: {} },
  counting: {
    method: "a quarter of the messages' characters and 3 for each, without the system prompt and the tools",
    sizes: ["clear_tool_results.trigger_tokens", "trim.max_tokens"],
    count: sumOverMessages((message) => langchainCharacters(message) / 4 + TOKENS_PER_MESSAGE),
    usualShare: 0.71,
  },
  remarks: ({ summarize }) => [
    summarize &&
      "LangChain Python tests summarize.trigger_tokens against its own estimate and the last call's reported tokens, so it may summarise one call later than a replay does. Leave room for one tool result.",
  ],
  write({ summarize: summary, clear_tool_results: clear, trim }, notes) {
    const edits = Boolean(summary ?? clear ?? trim);
    const imports = [
      edits && "AgentMiddleware",
      clear && "ClearToolUsesEdit, ContextEditingMiddleware",
      summary && "SummarizationMiddleware",
    ].filter(Boolean);
    return source("#", notes, [
      edits && "import hashlib\nimport json\nimport re\n",
      edits && `from langchain.agents.middleware import ${imports.join(", ")}`,
      trim && trimming(trim.max_tokens),
      edits && DROP_THINKING,
      `

def context_policy(model):
    """create_agent(model, tools, middleware=context_policy(model))"""
    return [`,
      summary &&
        `        SummarizationMiddleware(
            model,
            trigger=("tokens", ${summary.trigger_tokens}),
            keep=("messages", ${summary.keep_messages}),
            # By default the summariser reads only the last 4,000 tokens, and nothing if no human wrote in them.
            trim_tokens_to_summarize=None,
        ),`,
      clear &&
        `        ContextEditingMiddleware(
            edits=[
                ClearToolUsesEdit(
                    trigger=${clear.trigger_tokens},
                    keep=${clear.keep},
                    clear_tool_inputs=${pythonLiteral(clear.inputs)},
                    exclude_tools=${textList(clear.exclude)},
                )
            ]
        ),`,
      trim && "        Trim(),",
      edits && "        DropOutdatedThinking(),",
      "    ]",
    ]);
  },
};

const DROP_THINKING = `

class DropOutdatedThinking(AgentMiddleware):
    """These models refuse a thinking block if a message before it has changed. So each response keeps a digest of
    what it followed, and its thinking is sent only after the same. Keep this last."""

    MODELS = re.compile(r"${BINDS_THINKING.source}")

    def wrap_model_call(self, request, handler):
        request, digest = self.checked(request)
        return self.marked(handler(request), digest)

    async def awrap_model_call(self, request, handler):
        request, digest = self.checked(request)
        return self.marked(await handler(request), digest)

    def checked(self, request):
        sent, messages = hashlib.sha256(), []
        for message in request.messages:
            about = message.response_metadata
            is_bound = self.MODELS.search(about.get("model") or about.get("model_name") or "")
            if is_bound and isinstance(message.content, list) and about.get("follows") != sent.hexdigest():
                thinking = ("thinking", "redacted_thinking", "reasoning")
                content = [each for each in message.content if isinstance(each, str) or each.get("type") not in thinking]
                message = message.model_copy(update={"content": content})
            calls = [call["args"] for call in getattr(message, "tool_calls", [])]
            sent.update(json.dumps([message.type, message.content, calls], sort_keys=True, default=str).encode())
            messages.append(message)
        return request.override(messages=messages), sent.hexdigest()

    def marked(self, response, digest):
        response.result[0].response_metadata["follows"] = digest
        return response`;

function trimming(maxTokens: number): string {
  return `from langchain_core.messages.utils import count_tokens_approximately, trim_messages


class Trim(AgentMiddleware):
    def wrap_model_call(self, request, handler):
        return handler(self.trimmed(request))

    async def awrap_model_call(self, request, handler):
        return await handler(self.trimmed(request))

    def trimmed(self, request):
        system = [message for message in request.messages if message.type == "system"]
        others = [message for message in request.messages if message.type != "system"]
        kept = trim_messages(
            others,
            max_tokens=${maxTokens},
            token_counter=count_tokens_approximately,
            start_on=("human", "ai"),
        )
        # The newest exchange stays, even if it is too large.
        newest = max((at for at, message in enumerate(others) if message.type != "tool"), default=0)
        return request.override(messages=system + (kept or others[newest:]))`;
}
