import type { Context } from "../context";
import type { Usage } from "../conversation";
import { asObject, asPositive, asText, type JsonObject } from "../json/values";
import type { Dialect, Message, ToolCall } from "../message";
import { ConversationBuilder } from "../builder";
import { answerTo, contentParts, resultParts } from "../content";
import type { LogFormat, LogReader } from "../format";
import { usageBesideCache, type Warn } from "../usage";

/** A pi session: a plain list in version 1, and a tree from version 2. */
export const pi: LogFormat = {
  name: "pi",
  detect: (record) =>
    (record.type === "session" && "id" in record && "cwd" in record) ||
    (record.type === "message" && ROLES.has(asObject(record.message).role) && !("uuid" in record)),
  open: () => new PiReader(),
};

const BOOKKEEPING = new Set<unknown>([
  "session",
  "custom",
  "label",
  "session_info",
  "model_change",
  "thinking_level_change",
]);
const ROLES = new Set<unknown>(["user", "assistant", "toolResult", "bashExecution", "custom", "hookMessage"]);

interface Entry {
  parent?: Entry;
  /** What it adds to a context. A compaction keeps these of the entries that it spares. */
  added: Message[];
  context?: Context;
  /** The last response's tool calls that have no result yet. */
  unanswered: ToolCall[];
}

class PiReader implements LogReader {
  private readonly builder = new ConversationBuilder("pi", piDialect);
  private readonly entries: Entry[] = [];
  private readonly byId = new Map<unknown, Entry>();

  add(record: JsonObject): void {
    const parent = this.parentOf(record);
    const entry: Entry = { parent, added: [], context: parent?.context, unanswered: parent?.unanswered ?? [] };
    const { type, summary, content } = record;
    if (type === "message") this.addMessage(entry, asObject(record.message));
    else if (type === "custom_message") this.addMessage(entry, { role: "custom", content });
    else if (type === "branch_summary") this.extend(entry, this.builder.message({ role: "branchSummary", summary }));
    else if (type === "compaction") this.compact(entry, record);
    else if (!BOOKKEEPING.has(type)) this.builder.noteUnknown(type);
    this.entries.push(entry);
    if (record.id !== undefined) this.byId.set(record.id, entry);
  }

  finish(): ConversationBuilder {
    return this.builder;
  }

  private parentOf({ parentId }: JsonObject): Entry | undefined {
    if (parentId === null) return undefined;
    const parent = this.byId.get(parentId);
    if (!parent && parentId !== undefined) this.builder.noteMissingParent();
    return parent ?? this.entries.at(-1);
  }

  private addMessage(entry: Entry, raw: JsonObject): void {
    // They are for the interface alone, and can be larger than the message.
    if (raw.details) raw.details = undefined;
    if (!ROLES.has(raw.role)) return this.builder.noteUnknown(raw.role);
    if (raw.excludeFromContext) return;
    const message = this.builder.message(raw);
    if (message.role === "tool") {
      entry.unanswered = entry.unanswered.filter(({ id }) => id !== raw.toolCallId);
      return this.extend(entry, message);
    }
    for (const { id, name } of entry.unanswered) {
      const content = [{ type: "text", text: "No result provided" }];
      const standIn = { role: "toolResult", toolCallId: id, toolName: name, content, isError: true };
      this.extend(entry, this.builder.message(standIn));
    }
    entry.unanswered = [];
    if (raw.role === "user") this.builder.startTurn(message);
    if (raw.role === "assistant") {
      const failed = raw.stopReason === "aborted" || raw.stopReason === "error";
      const model = asText(raw.model);
      this.builder.addCall({
        // A fork copies messages with their time, which is in milliseconds.
        id: typeof raw.timestamp === "number" ? `${model} ${raw.timestamp}` : undefined,
        context: entry.context,
        response: [message],
        usage: usageOf(raw, this.builder.warn),
        model,
        failed,
      });
      // pi leaves a failed response out of later requests.
      if (failed) return;
      entry.unanswered = message.parts.filter((part) => part.kind === "call");
    }
    this.extend(entry, message);
  }

  private extend(entry: Entry, message: Message): void {
    entry.added.push(message);
    entry.context = this.builder.append(entry.context, message);
  }

  private compact(entry: Entry, record: JsonObject): void {
    const { summary, firstKeptEntryId: id, firstKeptEntryIndex: index } = record;
    const first = typeof index === "number" ? this.entries[index] : this.byId.get(id);
    const spared: Entry[] = [];
    for (let link = entry.parent; link && spared.at(-1) !== first; link = link.parent) spared.push(link);
    const kept = first && spared.at(-1) === first ? spared.reverse().flatMap(({ added }) => added) : [];
    entry.context = this.builder.appendAll(undefined, [
      this.builder.message({ role: "compactionSummary", summary }),
      ...kept,
    ]);
    if (kept.length === 0) entry.unanswered = [];
    this.builder.noteCompaction();
  }
}

const piDialect: Dialect = {
  framework: "pi",
  describe(raw) {
    if (raw.role === "toolResult") {
      return { role: "tool", parts: resultParts(raw.content, ["content"], answerTo(raw.toolCallId, raw.toolName)) };
    }
    const parts = ["content", "summary", "command", "output"].flatMap((key) => contentParts(raw[key], [key]));
    return { role: raw.role === "assistant" ? "assistant" : "user", parts };
  },
};

function usageOf(message: JsonObject, warn: Warn): Usage | undefined {
  const { input, output, cacheRead, cacheWrite, totalTokens } = asObject(message.usage);
  const usage = usageBesideCache({ input, output, cacheRead, cacheWrite }, warn);
  const cached = usage?.cacheRead;
  if (!usage || !cached || !asText(message.api ?? message.provider)?.startsWith("google")) return usage;
  // Some versions of the Google adapter leave the cached tokens inside `input`. The total then falls short.
  const countedTwice =
    (input as number) >= cached && (asPositive(totalTokens) ?? 0) < usage.input + (usage.output ?? 0);
  return countedTwice ? { ...usage, input: usage.input - cached } : usage;
}
