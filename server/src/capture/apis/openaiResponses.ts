import { objectsIn } from "../../../../shared/src/objects";
import { settingAt } from "../../../../shared/src/settingsTree";
import { CALL_ID, type Json, type ModelApi, type Reply } from "./api";

const ITEM_ID = "msg_capture";
const USAGE = {
  input_tokens: 0,
  output_tokens: 0,
  total_tokens: 0,
  input_tokens_details: { cached_tokens: 0 },
  output_tokens_details: { reasoning_tokens: 0 },
};

export const openaiResponses: ModelApi = {
  title: "OpenAI's Responses",
  route: /\/responses$/,
  messagesOf: ({ instructions, input }) => [
    { role: "system", content: instructions },
    ...(typeof input === "string" ? [{ role: "user", content: input }] : objectsIn(input)),
  ],
  outputSchemaOf: (body) => settingAt(body, ["text", "format", "schema"]),
  answer: responseOf,
  stream(body, reply) {
    const { text, tool } = reply;
    const [item, inPart] = [{ output_index: 0 }, { output_index: 0, item_id: ITEM_ID, content_index: 0 }];
    const events = [
      {
        type: "response.created",
        response: { ...responseOf(body, reply), status: "in_progress", output: [], usage: null },
      },
      {
        type: "response.output_item.added",
        ...item,
        item: { ...itemOf({ tool, text: "" }), status: "in_progress", ...(!tool && { content: [] }) },
      },
      ...(tool
        ? [
            { type: "response.function_call_arguments.delta", ...inPart, delta: text },
            { type: "response.function_call_arguments.done", ...inPart, name: tool, arguments: text },
          ]
        : [
            { type: "response.content_part.added", ...inPart, part: partOf("") },
            { type: "response.output_text.delta", ...inPart, delta: text, logprobs: [] },
            { type: "response.output_text.done", ...inPart, text, logprobs: [] },
            { type: "response.content_part.done", ...inPart, part: partOf(text) },
          ]),
      { type: "response.output_item.done", ...item, item: itemOf(reply) },
      { type: "response.completed", response: responseOf(body, reply) },
    ];
    return events.map((event, index) => ({ ...event, sequence_number: index }));
  },
};

function responseOf({ model }: Json, reply: Reply): Json {
  return {
    id: "resp_capture",
    object: "response",
    created_at: 1,
    status: "completed",
    model,
    error: null,
    incomplete_details: null,
    parallel_tool_calls: true,
    tool_choice: "auto",
    tools: [],
    output: [itemOf(reply)],
    usage: USAGE,
  };
}

function itemOf({ text, tool }: Reply): Json {
  if (tool)
    return { id: ITEM_ID, type: "function_call", status: "completed", call_id: CALL_ID, name: tool, arguments: text };
  return { id: ITEM_ID, type: "message", role: "assistant", status: "completed", content: [partOf(text)] };
}

function partOf(text: string): Json {
  return { type: "output_text", text, annotations: [] };
}
