import { isObject } from "../../../../shared/src/objects";
import { asList, asObject, asText, valueAt, type JsonObject } from "../json/values";
import { structured } from "../spans/span";
import { spanFormat } from "../spans/spanFormat";
import { usageWithCache } from "../usage";
import { chatDialect } from "./openaiChat";

/** Spans in Arize's OpenInference conventions, as Phoenix keeps them. Their messages are Chat Completions', flattened. */
export const openInference = spanFormat({
  name: "openinference",
  messagesAttribute: "llm.input_messages",
  dialect: chatDialect,
  isCall(attributes) {
    const kind = attributes["openinference.span.kind"] ?? valueAt(attributes, "openinference", "span", "kind");
    // Phoenix's own exports move the kind out of the attributes.
    return kind
      ? kind === "LLM"
      : "llm.input_messages" in attributes || "llm.input_messages.0.message.role" in attributes;
  },
  read(attributes, warn) {
    const llm = asObject(nested(attributes).llm);
    const messagesIn = (list: unknown): JsonObject[] => entriesOf(list, "message").map(chatMessage);
    const tokens = asObject(llm.token_count);
    const figures = {
      input: tokens.prompt,
      cacheRead: valueAt(tokens, "prompt_details", "cache_read"),
      cacheWrite: valueAt(tokens, "prompt_details", "cache_write"),
      output: tokens.completion,
      reasoning: valueAt(tokens, "completion_details", "reasoning"),
    };
    const output = messagesIn(llm.output_messages);
    // The AI SDK's instrumentation leaves its tools, and an answer that is only text, in attributes of the SDK's own.
    const answer = asText(attributes["ai.response.text"]);
    const tools = entriesOf(llm.tools, "tool").map(({ json_schema: schema }) => schema);
    return {
      input: messagesIn(llm.input_messages),
      output: output.length === 0 && answer ? [{ role: "assistant", content: answer }] : output,
      tools: (tools.length > 0 ? tools : asList(attributes["ai.prompt.tools"])).map(structured),
      model: llm.model_name,
      usage: usageWithCache(figures, warn),
    };
  },
});

function chatMessage(message: JsonObject): JsonObject {
  const { role, name, tool_call_id: id, function_call_name: called, function_call_arguments_json: args } = message;
  const blocks = entriesOf(message.contents, "message_content").flatMap(({ text, image }): JsonObject[] => {
    if (typeof text === "string") return [{ type: "text", text }];
    return image ? [{ type: "image_url", image_url: valueAt(image, "image") }] : [];
  });
  const calls = entriesOf(message.tool_calls, "tool_call").filter((call) => call.function);
  if (called) calls.push({ function: { name: called, arguments: args } });
  // Anthropic's instrumentation gives a result the role of the user.
  if (id || role === "tool")
    return { role: "tool", tool_call_id: id, name, content: unwrapped(message.content) ?? blocks };
  return { role, content: message.content ?? blocks, ...(calls.length > 0 && { tool_calls: calls }) };
}

/** The AI SDK's `{ type, value }` around a result is not sent. */
function unwrapped(content: unknown): unknown {
  if (typeof content !== "string" || !/^\{"type":"(?:error-)?(?:text|json)","value":/.test(content)) return content;
  const value = valueAt(structured(content), "value") ?? content;
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** The objects that a list holds under `key`. An object whose keys are numbers gives its values in their order. */
function entriesOf(list: unknown, key: string): JsonObject[] {
  return Object.values(asObject(list)).map((entry) => asObject(valueAt(entry, key)));
}

/** `a.0.b` as `{ a: { 0: { b } } }`, whether the exporter flattened all of the name, part of it, or none. */
function nested(source: object, root: JsonObject = Object.create(null) as JsonObject): JsonObject {
  for (const [name, value] of Object.entries(source) as [string, unknown][]) {
    if (value == null) continue;
    const keys = name.split(".");
    const isLeaf = typeof value !== "object" || /(?:json_schema|arguments|\bcontent)$/.test(name);
    const leaf = isLeaf ? keys.pop()! : undefined;
    const parent = keys.reduce(
      (at, key) => (isObject(at[key]) ? at[key] : (at[key] = Object.create(null) as JsonObject)),
      root,
    );
    if (leaf === undefined) nested(value, parent);
    else parent[leaf] = value;
  }
  return root;
}
