import { settingAt } from "../../../../shared/src/settingsTree";
import { objectsIn, type Json, type ModelApi } from "./api";

const USAGE = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };

export const openaiChat: ModelApi = {
  title: "OpenAI's Chat Completions",
  route: /\/chat\/completions$/,
  messagesOf: ({ messages }) => objectsIn(messages),
  outputSchemaOf: (body) => settingAt(body, ["response_format", "json_schema", "schema"]),
  answer: (body, content) => ({
    ...completion(body, "chat.completion", { message: { role: "assistant", content }, finish_reason: "stop" }),
    usage: USAGE,
  }),
  stream: (body, content) => [
    completion(body, "chat.completion.chunk", { delta: { role: "assistant", content }, finish_reason: null }),
    { ...completion(body, "chat.completion.chunk", { delta: {}, finish_reason: "stop" }), usage: USAGE },
    "[DONE]",
  ],
};

function completion({ model }: Json, object: string, choice: Json): Json {
  return { id: "chatcmpl-capture", object, created: 1, model, choices: [{ index: 0, logprobs: null, ...choice }] };
}
