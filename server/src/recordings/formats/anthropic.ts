import { asText, objectsIn, type JsonObject } from "../json/values";
import type { Dialect } from "../message";
import { ConversationBuilder } from "../builder";
import { describeContent, roleNamed } from "../content";
import type { ListFormat } from "../format";
import { LinearThread, modelOf, preambleOf } from "../lists";
import { ensureChatMessages } from "../resemblance";
import { withTextResult } from "../textResults";
import { billOf } from "../usage";

const OWN_BLOCKS = new Set<unknown>(["tool_use", "tool_result", "thinking", "redacted_thinking", "server_tool_use"]);

/** A Messages request, or its list alone. A list with only text is the same in Chat Completions, and is read as that. */
export const anthropic: ListFormat = {
  name: "anthropic",
  detect({ items, holder, response }) {
    if (!items.some(({ role }) => roleNamed(role))) return false;
    if (items.some((item) => item.tool_calls || item.role === "tool")) return false;
    return (
      holder.system != null ||
      response.type === "message" ||
      objectsIn(holder.tools).some((tool) => tool.input_schema) ||
      items.some(({ content }) => objectsIn(content).some((block) => OWN_BLOCKS.has(block.type) || block.source))
    );
  },
  read(list) {
    const builder = new ConversationBuilder("anthropic", anthropicDialect);
    builder.preamble = preambleOf(list.holder);
    const thread = new LinearThread(builder);
    const answer: JsonObject[] = list.response.content ? [{ ...list.response, role: "assistant" }] : [];
    ensureChatMessages("Anthropic messages", list.items);
    let latest: JsonObject | undefined;
    for (const item of [...list.items, ...answer]) {
      if (!roleNamed(item.role)) {
        builder.noteUnknown(item.role ?? item.type);
        continue;
      }
      const raw = { role: item.role, content: item.content };
      const message = builder.message(raw, withTextResult(anthropicDialect.describe(raw), item, latest));
      if (message.role === "assistant") latest = item;
      thread.add(message, { model: asText(item.model) ?? modelOf(list), ...billOf(item, builder.warn) });
    }
    if (list.response.error && answer.length === 0) thread.addFailure(modelOf(list));
    return builder;
  },
};

export const anthropicDialect: Dialect = {
  framework: "anthropic",
  describe: (raw) => describeContent(roleNamed(raw.role) ?? "user", raw.content, ["content"]),
};
