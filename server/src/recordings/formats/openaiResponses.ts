import type { Context } from "../context";
import type { Call } from "../conversation";
import { asText, objectsIn, type JsonObject } from "../json/values";
import type { Dialect } from "../message";
import { ConversationBuilder } from "../builder";
import { answerTo, contentParts, resultParts, roleNamed, toolCall } from "../content";
import type { ListFormat } from "../format";
import { modelOf, preambleOf } from "../lists";
import { billOf } from "../usage";

const OWN_PARTS = new Set<unknown>(["input_text", "output_text", "input_image", "input_file"]);

/** Nothing in a list of Responses items marks a call's edges, so a run of items made by the model is one call. */
export const openaiResponses: ListFormat = {
  name: "openai-responses",
  detect: ({ items, holder }) =>
    items.some((item) => kindOf(item) !== "message" && kindOf(item) !== undefined) ||
    items.some((item) => item.role && objectsIn(item.content).some(({ type }) => OWN_PARTS.has(type))) ||
    (holder.input !== undefined && holder.messages === undefined && items.some(({ role }) => roleNamed(role))),
  read(list) {
    const builder = new ConversationBuilder("openai-responses", responsesDialect);
    builder.preamble = preambleOf(list.holder);
    if (list.holder.previous_response_id || list.items.some(({ type }) => type === "item_reference")) {
      builder.warn("The request points to history that the provider keeps, which is not in the file.");
    }
    const output = objectsIn(list.response.output);
    let context: Context | undefined;
    let open: Call | undefined;
    for (const item of [...list.items, ...output]) {
      if (!isResponsesItem(item)) {
        builder.noteUnknown(item.type);
        continue;
      }
      const message = builder.message(item);
      if (message.role !== "assistant" || item === output[0]) open = undefined;
      if (message.role === "assistant") {
        open ??= builder.addCall({ context, response: [], model: modelOf(list) });
        open.response.push(message);
        if (!open.usage) Object.assign(open, billOf(output.includes(item) ? list.response : item, builder.warn));
      } else if (kindOf(item) === "compaction") {
        // The item stands for all that came before it, but for instructions and what the user said.
        const kept = context?.messages().filter(({ role, startsTurn }) => role === "system" || startsTurn);
        context = builder.appendAll(undefined, kept ?? []);
        builder.noteCompaction();
      } else if (roleNamed(item.role) === "user") builder.startTurn(message);
      context = builder.append(context, message);
    }
    if (list.response.error) {
      const partial = output.length > 0 ? open : undefined;
      (partial ?? builder.addCall({ context, response: [], model: modelOf(list) })).failed = true;
    }
    return builder;
  },
};

export const responsesDialect: Dialect = {
  framework: "openai-responses",
  describe(raw) {
    const opaque = (key: string): ReturnType<typeof contentParts> =>
      raw[key] == null ? [] : [{ kind: "media", text: "", path: [key] }];
    switch (kindOf(raw)) {
      case "call": {
        const name = raw.name ?? asText(raw.type)?.replace(/_call$/, "");
        const call = toolCall(raw.call_id, name, raw.arguments ?? raw.input ?? raw.action ?? raw.revised_prompt);
        return { role: "assistant", parts: [{ ...call, namespace: asText(raw.namespace) }, ...opaque("result")] };
      }
      case "output": {
        const answer = answerTo(raw.call_id);
        if (raw.tools) return { role: "tool", parts: [{ kind: "result", text: JSON.stringify(raw.tools), answer }] };
        return { role: "tool", parts: resultParts(raw.output, ["output"], answer) };
      }
      // Its summary is for people. The model gets the encrypted reasoning back.
      case "reasoning":
        return {
          role: "assistant",
          parts: [...contentParts(raw.content, ["content"]), ...opaque("encrypted_content")],
        };
      case "compaction":
        return { role: "user", parts: opaque("encrypted_content") };
      default:
        return { role: roleNamed(raw.role) ?? "user", parts: contentParts(raw.content, ["content"]) };
    }
  },
};

export function isResponsesItem(item: JsonObject): boolean {
  return kindOf(item) !== undefined;
}

function kindOf(item: JsonObject): "message" | "call" | "output" | "reasoning" | "compaction" | undefined {
  const type = asText(item.type) ?? "message";
  if (type === "message") return roleNamed(item.role) && "message";
  if (type === "agent_message") return "message";
  if (type === "reasoning") return type;
  if (type === "compaction" || type === "compaction_summary") return "compaction";
  if (type.endsWith("_call_output") || type === "tool_search_output") return "output";
  return type.endsWith("_call") ? "call" : undefined;
}
