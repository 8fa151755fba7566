import { asList, asText, objectsIn } from "../json/values";
import { structured } from "../spans/span";
import { spanFormat } from "../spans/spanFormat";
import { aiSdkDialect, aiSdkUsage } from "./aiSdk";

/** The spans that the AI SDK's own telemetry writes. */
export const aiSdkSpans = spanFormat({
  name: "ai-sdk-spans",
  messagesAttribute: "ai.prompt.messages",
  dialect: aiSdkDialect,
  isCall: (attributes) => /\.do(?:Generate|Stream)$/.test(asText(attributes["ai.operationId"]) ?? ""),
  read(attributes, warn) {
    const at = (name: string): unknown => attributes[`ai.${name}`];
    const text = asText(at("response.text") ?? at("response.object"));
    const calls = objectsIn(structured(at("response.toolCalls"))).map((call) => ({ ...call, type: "tool-call" }));
    const content = [...(text ? [{ type: "text", text }] : []), ...calls];
    const usage = {
      inputTokens: at("usage.inputTokens") ?? at("usage.promptTokens"),
      outputTokens: at("usage.outputTokens") ?? at("usage.completionTokens"),
      cachedInputTokens: at("usage.cachedInputTokens"),
      inputTokenDetails: { cacheWriteTokens: at("usage.inputTokenDetails.cacheWriteTokens") },
    };
    return {
      input: objectsIn(structured(at("prompt.messages"))),
      output: content.length > 0 ? [{ role: "assistant", content }] : [],
      tools: asList(at("prompt.tools")).map(structured),
      model: at("response.model") ?? at("model.id"),
      usage: aiSdkUsage(usage, warn),
    };
  },
});
