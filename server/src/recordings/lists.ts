// What the formats that save one list have in common: where the list is kept, and what stands beside it.
import { isObject } from "../../../shared/src/objects";
import type { Context } from "./context";
import type { Preamble } from "./conversation";
import { parseContainer } from "./json/scan";
import { asList, asObject, asText, type JsonObject } from "./json/values";
import type { Message } from "./message";
import type { CallFacts, ConversationBuilder } from "./builder";
import type { MessageList } from "./format";

/** SWE-agent's `trajectory` repeats its `history`, so it is not here. */
const LIST_KEYS = ["messages", "traj", "history", "events", "contents", "items"];
const WRAPPER_KEYS = ["values", "channel_values", "request", "body", "output", "data"];
const DEEPEST_WRAPPER = 3;

/** The list that `holder` keeps, directly or in a state or request. */
export function listIn(holder: JsonObject, depth = 0): MessageList | undefined {
  // A tool's output may hold messages too, such as those of a chat that it read.
  if (asText(holder.type)?.endsWith("_call_output")) return undefined;
  const response = asObject(holder.response);
  for (const key of LIST_KEYS) {
    const items = itemsIn(holder[key]);
    if (items) return { items, holder, response };
  }
  for (const key of depth < DEEPEST_WRAPPER ? WRAPPER_KEYS : []) {
    const value = holder[key];
    const inner = typeof value === "string" ? parseContainer(value) : value;
    const list = isObject(inner) ? listIn(inner, depth + 1) : undefined;
    if (list) return isObject(holder.response) ? { ...list, response } : list;
  }
  // Last, as a trace's `input` is only the start of the state in its `output`.
  const isPrompt = typeof holder.input === "string" && Array.isArray(response.output);
  const items = isPrompt ? [{ role: "user", content: holder.input }] : itemsIn(holder.input);
  return items && { items, holder, response };
}

/** A list that has an object in it. Its other entries become empty ones, which a reader counts as unknown. */
export function itemsIn(list: unknown): JsonObject[] | undefined {
  return asList(list).some(isObject) ? asList(list).map(asObject) : undefined;
}

const GENERATION_SETTINGS = [
  "max_tokens",
  "max_completion_tokens",
  "max_output_tokens",
  "temperature",
  "top_p",
  "tool_choice",
  "response_format",
];

export function preambleOf(holder: JsonObject): Preamble {
  const request = { ...asObject(holder.kwargs), ...asObject(holder.config), ...holder };
  const settings = GENERATION_SETTINGS.filter((key) => request[key] != null).map((key) => [key, request[key]] as const);
  return {
    system: request.system ?? request.instructions ?? request.system_instruction ?? request.systemInstruction ?? null,
    tools: asList(request.tools ?? request.functions).flatMap((tool) => {
      const group = asObject(tool);
      return group.function_declarations ?? group.functionDeclarations ?? [tool];
    }),
    settings: isObject(holder.settings) ? holder.settings : Object.fromEntries(settings),
    metadata: asObject(holder.context_metadata),
  };
}

export function modelOf({ holder, response }: MessageList): string | undefined {
  return asText(response.model) ?? asText(holder.model);
}

/** A conversation with no branches, in which each assistant message is one call. */
export class LinearThread {
  private context?: Context;
  /** The last one that spoke. */
  private agent?: string;

  constructor(private readonly builder: ConversationBuilder) {}

  /** `facts` describe the call, if `message` is a response. */
  add(message: Message, facts: Omit<CallFacts, "context" | "response">, human = message.role === "user"): void {
    if (human) this.builder.startTurn(message);
    if (message.role === "assistant") {
      this.agent = this.builder.addCall({ ...facts, context: this.context, response: [message] }).agent;
    }
    this.context = this.builder.append(this.context, message);
  }

  /** A request that the provider answered with an error is a call too. */
  addFailure(model: string | undefined): void {
    this.builder.addCall({ context: this.context, response: [], agent: this.agent, model, failed: true });
  }
}
