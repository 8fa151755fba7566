import type { ConversationBuilder } from "../../builder";
import type { Listed } from "../../conversation";
import { asList, asText, objectsIn, valueAt, type JsonObject } from "../../json/values";
import { entriesOfListing, serverOfTool } from "../../listings";
import { textOf, type Message } from "../../message";
import { isResponsesItem } from "../openaiResponses";

/** What Codex itself sends in the user's name. */
const INJECTED =
  /^\s*(?:# AGENTS\.md|<(?:environment_context|user_instructions|subagent_notification|skill|turn_aborted|user_shell_command|user_action)\b)/;
const SKILL_LISTING = /^### Available skills\n((?:- .*\n?)*)/m;
const NAMESPACE_LISTING = /^Deferred tool namespaces:\n((?:- .*\n?)*)/m;

/** Turns a rollout's items into messages, and keeps the prompt and the tools that are among them. */
export class Items {
  /** Newer versions label each text with where it came from. */
  private readonly labels = new WeakMap<Message, unknown[]>();
  private dynamic: JsonObject[] = [];

  constructor(private readonly builder: ConversationBuilder) {}

  readHeader(header: JsonObject): void {
    const system = asText(valueAt(header, "base_instructions", "text")) ?? asText(header.base_instructions) ?? null;
    this.builder.preamble = { ...this.builder.preamble, system };
    this.setDynamicTools(header.dynamic_tools);
  }

  /** The client's own tools, which it replaces as a whole. */
  setDynamicTools(groups: unknown): void {
    const dynamic = toolsIn([groups].flat());
    const replaced = new Set([...this.dynamic, ...dynamic].map(({ name }) => name));
    const others = objectsIn(this.builder.preamble.tools).filter(({ name }) => !replaced.has(name));
    this.builder.preamble = { ...this.builder.preamble, tools: [...others, ...dynamic] };
    this.dynamic = dynamic;
  }

  /** Nothing, for an item that is no message. */
  read({ internal_chat_message_metadata_passthrough: metadata, ...item }: JsonObject): Message | undefined {
    const { builder } = this;
    if (item.type === "additional_tools") {
      const tools = toolsIn(item.tools);
      const changed = JSON.stringify(tools) !== JSON.stringify(builder.preamble.tools);
      if (changed) builder.preamble = { ...builder.preamble, tools };
      return undefined;
    }
    if (!isResponsesItem(item)) return item.type === "ghost_snapshot" ? undefined : void builder.noteUnknown(item.type);
    const message = builder.message(item);
    const labels = asList(valueAt(metadata, "content_item_kinds"));
    if (labels.length > 0) this.labels.set(message, labels);
    if (message.role !== "system" && message.role !== "user") return message;
    const text = textOf(message);
    // The prompt is stored twice, and sent once.
    const isPrompt = labels.includes("model.base_instructions") || text === builder.preamble.system;
    if (isPrompt && builder.preamble.system !== null) builder.preamble = { ...builder.preamble, system: null };
    if (message.role === "system" || INJECTED.test(text)) for (const entry of listedIn(text)) builder.noteListed(entry);
    return message;
  }

  readonly looksHuman = (message: Message): boolean => {
    const labels = this.labels.get(message)?.filter((label) => label !== "unknown") ?? [];
    if (labels.length === 0) return !INJECTED.test(textOf(message));
    return labels.some((label) => asText(label)?.startsWith("user."));
  };
}

/** The item that another agent's message is sent as. */
export function agentMessageOf({ author, recipient, content, encrypted_content }: JsonObject): JsonObject {
  const part = encrypted_content
    ? { type: "encrypted_content", encrypted_content }
    : { type: "input_text", text: content };
  return { type: "agent_message", author, recipient, content: [part] };
}

function listedIn(text: string): Listed[] {
  const servers = entriesOfListing("server", NAMESPACE_LISTING.exec(text)?.[1] ?? "").flatMap((entry) => {
    const name = serverOfTool(entry.name);
    return name ? [{ ...entry, name }] : [];
  });
  return [...entriesOfListing("skill", SKILL_LISTING.exec(text)?.[1] ?? ""), ...servers];
}

/** Those that are sent whole, out of their namespaces. */
function toolsIn(groups: unknown): JsonObject[] {
  return objectsIn(groups)
    .flatMap((group) => (group.tools ? objectsIn(group.tools) : [group]))
    .filter((tool) => !tool.deferLoading && !tool.defer_loading);
}
