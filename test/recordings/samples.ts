// One model-written conversation in every format: a question, a tool call, its result and an answer.
import { opencodeSession, ran, wrote } from "../support/opencodeSession";
import { assistant, exchange, user } from "../support/recordings";

type Json = Record<string, unknown>;

export const RESULT = "Port Gi0/1 on edge-7 is down since noon, after a change to its speed.";
const ARGS = { device: "edge-7" };

export const claude = (uuid: string, parentUuid: string | null, type: string, rest: Json = {}): Json => ({
  type,
  uuid,
  parentUuid,
  sessionId: "s",
  ...rest,
});
export const claudeSays = (uuid: string, parent: string | null, content: unknown, rest: Json = {}): Json =>
  claude(uuid, parent, "user", { message: user(content), ...rest });
export const claudeReplies = (
  uuid: string,
  parent: string,
  content: unknown,
  message: Json = {},
  rest: Json = {},
): Json =>
  claude(uuid, parent, "assistant", {
    message: { id: uuid, model: "claude", ...assistant(content), ...message },
    ...rest,
  });
export const toolUse = (id: string, input: Json = {}): Json[] => [{ type: "tool_use", id, name: "look", input }];
export const toolResult = (id: string, content: unknown): Json[] => [{ type: "tool_result", tool_use_id: id, content }];

export const item = (payload: Json): Json => ({ type: "response_item", payload });
export const event = (type: string, rest: Json = {}): Json => ({ type: "event_msg", payload: { type, ...rest } });
export const said = (role: string, text: string): Json => ({
  type: "message",
  role,
  content: [{ type: role === "assistant" ? "output_text" : "input_text", text }],
});
export const functionCall = (id: string, args: Json = {}): Json => ({
  type: "function_call",
  call_id: id,
  name: "look",
  arguments: JSON.stringify(args),
});
export const functionOutput = (id: string, output: unknown): Json => ({
  type: "function_call_output",
  call_id: id,
  output,
});
export const tokenCount = (input: number, total: number): Json =>
  event("token_count", {
    info: {
      total_token_usage: { total_tokens: total },
      last_token_usage: { input_tokens: input, cached_input_tokens: 0, output_tokens: input && 5 },
      model_context_window: 9000,
    },
  });
export const CODEX_HEADER = { type: "session_meta", payload: { base_instructions: { text: "Be brief." } } };

export const PI_HEADER = { type: "session", id: "s", cwd: "/project" };
export const piEntry = (message: Json, rest: Json = {}): Json => ({ type: "message", message, ...rest });

export const adkEvent = (author: string, role: string, part: Json | string, rest: Json = {}): Json => ({
  author,
  invocationId: "i",
  content: { role, parts: [typeof part === "string" ? { text: part } : part] },
  ...rest,
});

export const span = (id: string, attributes: Json, rest: Json = {}): Json => ({
  context: { trace_id: "trace", span_id: id },
  attributes,
  ...rest,
});
export const genAiText = (role: string, content: string): Json => ({ role, parts: [{ type: "text", content }] });
export const genAiCall = (id: string, input: Json[], output: Json, attributes: Json = {}, rest: Json = {}): Json =>
  span(
    id,
    {
      "gen_ai.operation.name": "chat",
      "gen_ai.input.messages": JSON.stringify(input),
      "gen_ai.output.messages": JSON.stringify([output]),
      ...attributes,
    },
    rest,
  );

const GEN_AI = [
  genAiText("user", "Why?"),
  { role: "assistant", parts: [{ type: "tool_call", id: "t", name: "look", arguments: ARGS }] },
  { role: "tool", parts: [{ type: "tool_call_response", id: "t", response: RESULT }] },
];
const AI_SDK = [
  user("Why?"),
  assistant([{ type: "tool-call", toolCallId: "t", toolName: "look", input: ARGS }]),
  {
    role: "tool",
    content: [{ type: "tool-result", toolCallId: "t", toolName: "look", output: { type: "text", value: RESULT } }],
  },
];
const lookUp = (at: string): Json => ({
  [`${at}.message.role`]: "assistant",
  [`${at}.message.tool_calls.0.tool_call.id`]: "t",
  [`${at}.message.tool_calls.0.tool_call.function.name`]: "look",
  [`${at}.message.tool_calls.0.tool_call.function.arguments`]: JSON.stringify(ARGS),
});
const otlpSpan = (spanId: string, attributes: Json): Json => ({
  traceId: "trace",
  spanId,
  attributes: Object.entries({
    "openinference.span.kind": "LLM",
    "llm.input_messages.0.message.role": "user",
    "llm.input_messages.0.message.content": "Why?",
    ...attributes,
  }).map(([key, value]) => ({
    key,
    value: typeof value === "number" ? { intValue: String(value) } : { stringValue: value },
  })),
});

/** Each is a file's records. */
export const SAMPLES = {
  "openai-chat": [[user("Why?"), ...exchange("look", RESULT, ARGS), assistant("Down.")]],
  anthropic: [
    {
      system: "Be brief.",
      messages: [user("Why?"), assistant(toolUse("t", ARGS)), user(toolResult("t", RESULT)), assistant("Down.")],
    },
  ],
  "openai-responses": [
    { input: [said("user", "Why?"), functionCall("t", ARGS), functionOutput("t", RESULT), said("assistant", "Down.")] },
  ],
  langchain: [
    [
      { type: "human", content: "Why?" },
      { type: "ai", content: "", tool_calls: [{ id: "t", name: "look", args: ARGS }] },
      { type: "tool", tool_call_id: "t", content: RESULT },
      { type: "ai", content: "Down." },
    ],
  ],
  adk: [
    {
      events: [
        adkEvent("user", "user", "Why?"),
        adkEvent("main", "model", { functionCall: { id: "t", name: "look", args: ARGS } }),
        adkEvent("main", "user", { functionResponse: { id: "t", name: "look", response: { result: RESULT } } }),
        adkEvent("main", "model", "Down."),
      ],
    },
  ],
  converse: [
    [
      user([{ text: "Why?" }]),
      assistant([{ toolUse: { toolUseId: "t", name: "look", input: ARGS } }]),
      user([{ toolResult: { toolUseId: "t", content: [{ text: RESULT }] } }]),
      assistant([{ text: "Down." }]),
    ],
  ],
  "ai-sdk": [[...AI_SDK, assistant("Down.")]],
  "ai-sdk-ui": [
    [
      { role: "user", parts: [{ type: "text", text: "Why?" }] },
      {
        role: "assistant",
        parts: [
          { type: "tool-look", toolCallId: "t", state: "output-available", input: ARGS, output: RESULT },
          { type: "text", text: "Down." },
        ],
      },
    ],
  ],
  "pydantic-ai": [
    [
      { kind: "request", parts: [{ part_kind: "user-prompt", content: "Why?" }] },
      { kind: "response", parts: [{ part_kind: "tool-call", tool_call_id: "t", tool_name: "look", args: ARGS }] },
      { kind: "request", parts: [{ part_kind: "tool-return", tool_call_id: "t", tool_name: "look", content: RESULT }] },
      { kind: "response", parts: [{ part_kind: "text", content: "Down." }], usage: { input_tokens: 950 } },
    ],
  ],
  opencode: [
    opencodeSession([
      ["user", [wrote("Why?")]],
      ["assistant", [ran("look", RESULT)]],
      ["assistant", [wrote("Down.")]],
    ]),
  ],
  "gemini-cli": [
    { sessionId: "s", projectHash: "p" },
    { id: "1", type: "user", content: "Why?" },
    {
      id: "2",
      type: "gemini",
      content: "",
      toolCalls: [
        {
          id: "t",
          name: "look",
          args: ARGS,
          result: [{ functionResponse: { id: "t", name: "look", response: { output: RESULT } } }],
        },
      ],
    },
    { id: "3", type: "gemini", content: "Down.", tokens: { input: 950, output: 5 } },
  ],
  "otel-genai": [
    genAiCall("1", GEN_AI.slice(0, 1), GEN_AI[1]!),
    genAiCall("2", GEN_AI, genAiText("assistant", "Down.")),
  ],
  "ai-sdk-spans": [
    span("1", {
      "ai.operationId": "ai.generateText.doGenerate",
      "ai.prompt.messages": JSON.stringify(AI_SDK.slice(0, 1)),
      "ai.response.toolCalls": JSON.stringify([{ toolCallId: "t", toolName: "look", input: JSON.stringify(ARGS) }]),
    }),
    span("2", {
      "ai.operationId": "ai.generateText.doGenerate",
      "ai.prompt.messages": JSON.stringify(AI_SDK),
      "ai.response.text": "Down.",
    }),
  ],
  openinference: [
    {
      resourceSpans: [
        {
          scopeSpans: [
            {
              spans: [
                otlpSpan("1", lookUp("llm.output_messages.0")),
                otlpSpan("2", {
                  ...lookUp("llm.input_messages.1"),
                  "llm.input_messages.2.message.role": "tool",
                  "llm.input_messages.2.message.tool_call_id": "t",
                  "llm.input_messages.2.message.content": RESULT,
                  "llm.output_messages.0.message.role": "assistant",
                  "llm.output_messages.0.message.content": "Down.",
                  "llm.token_count.prompt": 950,
                }),
              ],
            },
          ],
        },
      ],
    },
  ],
  "claude-code": [
    claudeSays("1", null, "Why?"),
    claudeReplies("2", "1", toolUse("t", ARGS), { usage: { input_tokens: 900, output_tokens: 5 } }),
    claudeSays("3", "2", toolResult("t", RESULT)),
    claudeReplies("4", "3", "Down.", { usage: { input_tokens: 990, output_tokens: 5 } }),
  ],
  codex: [
    CODEX_HEADER,
    item(said("user", "Why?")),
    event("user_message", { message: "Why?" }),
    item(functionCall("t", ARGS)),
    tokenCount(900, 1),
    item(functionOutput("t", RESULT)),
    item(said("assistant", "Down.")),
    tokenCount(950, 2),
  ],
  pi: [
    PI_HEADER,
    piEntry(user("Why?")),
    piEntry(assistant([{ type: "toolCall", id: "t", name: "look", arguments: ARGS }], { input: 900, output: 5 })),
    piEntry({ role: "toolResult", toolCallId: "t", toolName: "look", content: [{ type: "text", text: RESULT }] }),
    piEntry(assistant("Down.", { input: 950, output: 5 })),
  ],
} satisfies Record<string, unknown[]>;
