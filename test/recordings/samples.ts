// One model-written conversation in every format: a question, a tool call, its result and an answer.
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

/** Each is a file's records. */
export const SAMPLES: Record<string, unknown[]> = {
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
};
