import { objectsIn } from "../../../../shared/src/objects";
import { settingAt } from "../../../../shared/src/settingsTree";
import { CALL_ID, type Json, type ModelApi, type Reply } from "./api";

const USAGE = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };

export const openaiChat: ModelApi = {
  title: "OpenAI's Chat Completions",
  route: /\/chat\/completions$/,
  messagesOf: ({ messages }) => objectsIn(messages),
  outputSchemaOf: (body) => settingAt(body, ["response_format", "json_schema", "schema"]),
  answer: (body, reply) => ({
    ...completion(body, "chat.completion", { message: messageOf(body, reply), finish_reason: endingOf(reply) }),
    usage: USAGE,
  }),
  stream: (body, reply) => [
    completion(body, "chat.completion.chunk", { delta: messageOf(body, reply), finish_reason: null }),
    { ...completion(body, "chat.completion.chunk", { delta: {}, finish_reason: endingOf(reply) }), usage: USAGE },
    "[DONE]",
  ],
};

function messageOf({ functions }: Json, { text, tool }: Reply): Json {
  if (!tool) return { role: "assistant", content: text };
  const call = { name: tool, arguments: text };
  const calls = [{ index: 0, id: CALL_ID, type: "function", function: call }];
  return { role: "assistant", content: null, ...(functions ? { function_call: call } : { tool_calls: calls }) };
}

function endingOf({ tool }: Reply): string {
  return tool ? "tool_calls" : "stop";
}

function completion({ model }: Json, object: string, choice: Json): Json {
  return { id: "chatcmpl-capture", object, created: 1, model, choices: [{ index: 0, logprobs: null, ...choice }] };
}
