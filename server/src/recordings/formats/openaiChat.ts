import { isObject } from "../../../../shared/src/objects";
import { asList, asObject, asPositive, asText, objectsIn, valueAt, type JsonObject } from "../json/values";
import { textOf, type Dialect, type Message } from "../message";
import { ConversationBuilder } from "../builder";
import { answerTo, contentParts, resultParts, roleNamed, toolCall } from "../content";
import type { ListFormat } from "../format";
import { LinearThread, modelOf, preambleOf } from "../lists";
import { providerUsage } from "../usage";

/** Chat Completions messages, as tau-bench, SWE-agent, OpenHands and fine-tuning files also save them. */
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
    for (const [index, item] of items.entries()) {
      if (!roleNamed(item.role)) {
        builder.noteUnknown(item.role ?? item.type);
        continue;
      }
      thread.add(builder.message(item, describeIn(item, items[index - 1])), {
        agent: asText(item.agent) ?? asText(item.name),
        model: asText(item.model) ?? modelOf(list),
        window: asPositive(list.holder.context_window),
        usage: providerUsage(item === answer ? list.response.usage : item.usage, builder.warn),
      });
    }
    if (list.response.error && !answer) thread.addFailure(modelOf(list));
    return builder;
  },
};

const chatDialect: Dialect = {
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

/** Without native tool calling, a tool's output comes back as a user message. */
function describeIn(item: JsonObject, previous: JsonObject = {}): Pick<Message, "role" | "parts"> {
  const described = chatDialect.describe(item);
  if (described.role !== "user") return described;
  const openHands = /^EXECUTION RESULT(?: of \[([^\]]+)\])?/.exec(textOf(described));
  const sweAgent = roleNamed(previous.role) === "assistant" && typeof previous.action === "string";
  if (!openHands && !sweAgent) return described;
  const tool = openHands ? openHands[1] : /^\s*(\w+)/.exec(previous.action as string)?.[1];
  return { role: "tool", parts: resultParts(item.content, ["content"], answerTo(undefined, tool)) };
}
