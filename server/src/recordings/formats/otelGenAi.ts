import { answerTo, resultParts, roleNamed, toolCall, withRole } from "../content";
import { asList, asObject, asText, objectsIn, type JsonObject, type JsonPath } from "../json/values";
import type { Part } from "../message";
import { structured } from "../spans/span";
import { spanFormat } from "../spans/spanFormat";
import { usageWithCache } from "../usage";

const MODEL_OPERATIONS = new Set<unknown>(["chat", "generate_content", "text_completion"]);

/** Spans in OpenTelemetry's own GenAI conventions, as Pydantic AI, Logfire and many others write them. */
export const otelGenAi = spanFormat({
  name: "otel-genai",
  messagesAttribute: "gen_ai.input.messages",
  dialect: {
    framework: "otel-genai",
    describe: ({ role, parts }) =>
      withRole(
        roleNamed(role) ?? "user",
        asList(parts).flatMap((part, index) => describePart(asObject(part), ["parts", index])),
      ),
  },
  // An agent's span repeats the messages and the usage of the calls below it.
  isCall: ({ "gen_ai.operation.name": operation, ...attributes }) =>
    operation === undefined
      ? "gen_ai.input.messages" in attributes || "gen_ai.prompt.0.role" in attributes
      : MODEL_OPERATIONS.has(operation),
  read(attributes, warn) {
    const at = (name: string): unknown => structured(attributes[`gen_ai.${name}`]);
    const messagesAt = (name: string): JsonObject[] =>
      objectsIn(at(name)).map(({ role, content, parts = [{ type: "text", content }] }) => ({ role, parts }));
    const figures = {
      input: at("usage.input_tokens") ?? at("usage.prompt_tokens"),
      cacheRead:
        at("usage.cache_read.input_tokens") ??
        at("usage.cache_read_input_tokens") ??
        at("usage.details.cache_read_tokens"),
      cacheWrite:
        at("usage.cache_creation.input_tokens") ??
        at("usage.cache_write.input_tokens") ??
        at("usage.cache_write_input_tokens") ??
        at("usage.details.cache_write_tokens"),
      output: at("usage.output_tokens") ?? at("usage.completion_tokens"),
      reasoning: at("usage.reasoning.output_tokens"),
    };
    return {
      input: messagesAt("input.messages"),
      // The others are further candidates for the same answer.
      output: messagesAt("output.messages").slice(0, 1),
      system: at("system_instructions"),
      tools: objectsIn(at("tool.definitions")),
      model: at("response.model") ?? at("request.model"),
      usage: usageWithCache(figures, warn),
    };
  },
});

function describePart(part: JsonObject, path: JsonPath): Part[] {
  const { type, id, name, content } = part;
  if (type === "tool_call") return [toolCall(id, name, part.arguments)];
  if (type === "tool_call_response") {
    // The conventions say `response`, and Pydantic AI writes `result`.
    const key = "response" in part ? "response" : "result";
    return resultParts(part[key], [...path, key], answerTo(id, name));
  }
  if (/^(?:blob|binary|file|uri)$|-url$/.test(asText(type) ?? "")) return [{ kind: "media", text: "", path }];
  return [
    typeof content === "string"
      ? { kind: "text", text: content, path: [...path, "content"] }
      : { kind: "text", text: JSON.stringify(part) },
  ];
}
