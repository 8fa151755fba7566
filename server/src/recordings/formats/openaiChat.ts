import { isObject } from "../../../../shared/src/objects";
import { asList, asObject, asPositive, asText, objectsIn, valueAt, type JsonObject } from "../json/values";
import type { Dialect, Message } from "../message";
import { ConversationBuilder } from "../builder";
import { answerTo, contentParts, resultParts, roleNamed, toolCall } from "../content";
import type { ListFormat } from "../format";
import { LinearThread, modelOf, preambleOf } from "../lists";
import { ensureChatMessages } from "../resemblance";
import { withTextResult } from "../textResults";
import { billOf } from "../usage";

/** Chat Completions messages, as tau-bench, SWE-agent, mini-swe-agent, OpenHands and fine-tuning files also save them. */
export const openaiChat: ListFormat = {
  name: "openai-chat",
  detect: ({ items }) => items.some(({ role }) => roleNamed(role)),
  read(list) {
    const builder = new ConversationBuilder("openai-chat", chatDialect);
    builder.preamble = preambleOf(list.holder);
    const thread = new LinearThread(builder);
    const answer = valueAt(list.response, "choices", 0, "message");
    const items = list.items.filter((item) => !item.is_demo);
    if (isObject(answer)) items.push(answer);
    ensureChatMessages("Chat Completions messages", items);
    let latest: JsonObject | undefined;
    for (const item of items) {
      // mini-swe-agent keeps the provider's whole response under `extra`, and ends with a message of its own.
      const { extra, ...sent } = item;
      if (!roleNamed(item.role)) {
        if (item.role !== "exit") builder.noteUnknown(item.role ?? item.type);
        continue;
      }
      const raw = extra ? sent : item;
      const response = item === answer ? list.response : asObject(valueAt(extra, "response") ?? item);
      const message = builder.message(raw, withTextResult(chatDialect.describe(raw), item, latest));
      thread.add(message, {
        agent: asText(item.agent) ?? asText(item.name),
        model: asText(response.model) ?? modelOf(list),
        window: asPositive(list.holder.context_window),
        ...billOf(response, builder.warn),
      });
      if (message.role === "assistant") latest = item;
    }
    if (list.response.error && !answer) thread.addFailure(modelOf(list));
    return builder;
  },
};

export const chatDialect: Dialect = {
  framework: "openai-chat",
  describe(raw) {
    const role = roleNamed(raw.role) ?? "user";
    if (role === "tool") {
      const answer = answerTo(raw.tool_call_id ?? asList(raw.tool_call_ids)[0], raw.name);
      return { role, parts: resultParts(raw.content, ["content"], answer) };
    }
    return { role, parts: [...contentParts(raw.content, ["content"]), ...chatToolCalls(raw)] };
  },
};

export function chatToolCalls(raw: JsonObject): Message["parts"] {
  const calls = isObject(raw.function_call) ? [{ function: raw.function_call }] : objectsIn(raw.tool_calls);
  return calls.map((call: JsonObject) => {
    const target = asObject(call.function ?? call.custom);
    return toolCall(call.id, target.name, target.arguments ?? target.input);
  });
}
