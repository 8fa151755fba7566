import { objectsIn } from "../../../../shared/src/objects";
import { settingAt } from "../../../../shared/src/settingsTree";
import { CALL_ID, type Json, type ModelApi, type Reply } from "./api";

export const anthropic: ModelApi = {
  title: "Anthropic's Messages",
  route: /^(?:\/v1)*\/messages$/,
  messagesOf: ({ system, messages }) => [{ role: "system", content: system }, ...objectsIn(messages)],
  outputSchemaOf: (body) =>
    settingAt(body, ["output_config", "format", "schema"]) ?? settingAt(body, ["output_format", "schema"]),
  answer: (body, reply) => ({ ...emptyMessage(body), content: [blockOf(reply)], ...endingOf(reply) }),
  stream: (body, { text, tool }) => [
    { type: "message_start", message: emptyMessage(body) },
    { type: "content_block_start", index: 0, content_block: blockOf({ tool, text: tool ? "{}" : "" }) },
    {
      type: "content_block_delta",
      index: 0,
      delta: tool ? { type: "input_json_delta", partial_json: text } : { type: "text_delta", text },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: endingOf({ text, tool }), usage: { output_tokens: 0 } },
    { type: "message_stop" },
  ],
};

function blockOf({ text, tool }: Reply): Json {
  return tool ? { type: "tool_use", id: CALL_ID, name: tool, input: JSON.parse(text) } : { type: "text", text };
}

function endingOf({ tool }: Reply): Json {
  return { stop_reason: tool ? "tool_use" : "end_turn", stop_sequence: null };
}

function emptyMessage({ model }: Json): Json {
  return {
    id: "msg_capture",
    type: "message",
    role: "assistant",
    model,
    content: [],
    stop_reason: null,
    stop_sequence: null,
    usage: { input_tokens: 0, output_tokens: 0 },
  };
}
