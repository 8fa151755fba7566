import { settingAt } from "../../../../shared/src/settingsTree";
import { objectsIn, type Json, type ModelApi } from "./api";

const ENDING = { stop_reason: "end_turn", stop_sequence: null };

export const anthropic: ModelApi = {
  title: "Anthropic's Messages",
  route: /^(?:\/v1)*\/messages$/,
  messagesOf: ({ system, messages }) => [{ role: "system", content: system }, ...objectsIn(messages)],
  outputSchemaOf: (body) =>
    settingAt(body, ["output_config", "format", "schema"]) ?? settingAt(body, ["output_format", "schema"]),
  answer: (body, text) => ({ ...emptyMessage(body), content: [{ type: "text", text }], ...ENDING }),
  stream: (body, text) => [
    { type: "message_start", message: emptyMessage(body) },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: ENDING, usage: { output_tokens: 0 } },
    { type: "message_stop" },
  ],
};

function emptyMessage({ model }: Json): Json {
  return {
    ...{ id: "msg_capture", type: "message", role: "assistant", model, content: [] },
    ...{ stop_reason: null, stop_sequence: null, usage: { input_tokens: 0, output_tokens: 0 } },
  };
}
