import type { Context } from "../context";
import { NO_PREAMBLE, type Listed, type Preamble, type Usage } from "../conversation";
import { asObject, asPositive, asText, asTime, objectsIn, valueAt, type JsonObject } from "../json/values";
import { textOf, type Dialect, type Message, type ToolCall } from "../message";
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
  store: {
    title: "pi",
    folder: ".pi/agent",
    variable: "PI_CODING_AGENT_DIR",
    sessions: ["sessions"],
    byProject: "name",
  },
};

const BOOKKEEPING = new Set<unknown>([
  "usage",
  "custom",
  "label",
  "session_info",
  "model_change",
  "thinking_level_change",
]);
const ROLES = new Set<unknown>(["user", "assistant", "toolResult", "bashExecution", "custom", "hookMessage"]);

const NO_RESULT = [{ type: "text", text: "No result provided" }];

interface Entry {
  parent?: Entry;
  /** Its own message, which a later edit may replace. */
  message?: Message;
  /** What it adds to a context. A compaction keeps these of the entries that it spares. */
  added: Message[];
  /** What it puts in the place of an earlier entry's message, if anything. */
  edit?: { original?: Message; replacement?: Message };
  context?: Context;
  prompt: Prompt;
  /** The last response's tool calls that have no result yet. */
  unanswered: ToolCall[];
}

/** What the system messages so far add up to. */
interface Prompt {
  sections: JsonObject;
  instructions: string[];
  preamble: Preamble;
}

const NO_PROMPT: Prompt = { sections: {}, instructions: [], preamble: NO_PREAMBLE };

class PiReader implements LogReader {
  private readonly builder = new ConversationBuilder("pi", piDialect);
  private readonly entries: Entry[] = [];
  private readonly byId = new Map<unknown, Entry>();
  /** By the message that an edit put in its place. */
  private readonly originals = new Map<Message, Message>();
  private time?: number;
  private model?: string;

  add(record: JsonObject): void {
    const parent = this.parentOf(record);
    const { context, prompt = NO_PROMPT, unanswered = [] } = parent ?? {};
    const entry: Entry = { parent, added: [], context, prompt, unanswered };
    const { type, summary, content } = record;
    if (parent?.edit && type !== "context_edit") entry.context = this.contextAfterEdits(parent);
    this.time = asTime(record.timestamp);
    if (type === "usage") this.addSideCall(asText(record.kind) ?? "unknown", record, record.id);
    else if (record.usage) this.addSummarisingCall(record);
    if (type === "session") this.builder.session.isFork ||= Boolean(record.parentSession ?? record.branchedFrom);
    else if (type === "message") this.addMessage(entry, asObject(record.message));
    else if (type === "context_edit") this.edit(entry, record);
    else if (type === "custom_message") this.addMessage(entry, { role: "custom", content });
    else if (type === "branch_summary") this.extend(entry, this.builder.message({ role: "branchSummary", summary }));
    else if (type === "compaction") this.compact(entry, record);
    else if (!BOOKKEEPING.has(type)) this.builder.noteUnknown(type);
    this.entries.push(entry);
    if (record.id !== undefined) this.byId.set(record.id, entry);
  }

  finish(): ConversationBuilder[] {
    return [this.builder];
  }

  private parentOf({ parentId }: JsonObject): Entry | undefined {
    if (parentId === null) return undefined;
    const parent = this.byId.get(parentId);
    if (!parent && parentId !== undefined) this.builder.noteMissingParent({ isFirst: !this.entries.at(-1)?.context });
    return parent ?? this.entries.at(-1);
  }

  private addMessage(entry: Entry, raw: JsonObject): void {
    // They are for the interface alone, and can be larger than the message.
    if (raw.details) raw.details = undefined;
    if (raw.role === "system") return this.changePrompt(entry, entry.prompt, raw);
    if (!ROLES.has(raw.role)) return this.builder.noteUnknown(raw.role);
    if (raw.excludeFromContext) return;
    const message = (entry.message = this.builder.message(raw));
    if (message.role === "tool") {
      this.addSideCall(asText(raw.toolName) ?? "unknown", raw, raw.toolCallId);
      entry.unanswered = entry.unanswered.filter(({ id }) => id !== raw.toolCallId);
      return this.extend(entry, message);
    }
    for (const { id, name } of entry.unanswered) {
      const standIn = { role: "toolResult", toolCallId: id, toolName: name, content: NO_RESULT, isError: true };
      this.extend(entry, this.builder.message(standIn));
    }
    entry.unanswered = [];
    if (raw.role === "user") this.builder.startTurn(message);
    if (raw.role === "assistant") {
      const failed = raw.stopReason === "aborted" || raw.stopReason === "error";
      const model = (this.model = asText(raw.model));
      this.builder.addCall({
        // A fork copies messages with their time, which is in milliseconds.
        id: typeof raw.timestamp === "number" ? `${model} ${raw.timestamp}` : undefined,
        time: this.time ?? asTime(raw.timestamp),
        preamble: entry.prompt.preamble,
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

  /** pi writes a summary in a request of its own, from the history as plain text. */
  private addSummarisingCall(record: JsonObject): void {
    const { time, model } = this;
    const usage = usageOf(record, this.builder.warn);
    if (usage) this.builder.addCall({ id: this.idOf(record.id), agent: "summary", time, model, usage, response: [] });
  }

  private addSideCall(purpose: string, source: JsonObject, id: unknown): void {
    const usage = usageOf(source, this.builder.warn);
    const model = asText(source.model) ?? this.model;
    if (usage) this.builder.session.sideCalls.push({ id: this.idOf(id), purpose, model, time: this.time, usage });
  }

  /** An entry's id is short, and unique only in its file. */
  private idOf(id: unknown): string | undefined {
    return asText(id) && this.time ? `${asText(id)} ${this.time}` : undefined;
  }

  private changePrompt(entry: Entry, before: Prompt, change: JsonObject): void {
    const sections = { ...before.sections, ...asObject(change.sections) };
    const instructions = [...before.instructions, textOf({ parts: contentParts(change.content, []) })];
    const added = objectsIn(change.toolsAdded);
    const gone = new Set([...added, ...objectsIn(change.toolsRemoved)].map(({ name }) => name));
    const tools = [...objectsIn(before.preamble.tools).filter(({ name }) => !gone.has(name)), ...added];
    const system = [...instructions, ...Object.values(sections)].filter(asText).join("\n\n");
    entry.prompt = { sections, instructions, preamble: { ...NO_PREAMBLE, system, tools } };
    for (const skill of skillsIn(asText(valueAt(change, "sections", "skills")) ?? "")) this.builder.noteListed(skill);
  }

  private edit(entry: Entry, { targetId, replacement }: JsonObject): void {
    const original = this.byId.get(targetId)?.message;
    entry.edit = {};
    if (!original) return;
    const content = valueAt(replacement, "content") ?? replacement;
    // Without its result a tool call gets pi's stand-in.
    const standIn = original.role === "tool" ? NO_RESULT : undefined;
    const raw = (content ?? standIn) ? { ...original.raw, content: content ?? standIn } : undefined;
    entry.edit = { original, replacement: raw && { ...this.builder.restated(raw), startsTurn: original.startsTurn } };
    if (entry.edit.replacement) this.originals.set(entry.edit.replacement, original);
  }

  /** Edits come in batches, so the context is rebuilt once, after the last. */
  private contextAfterEdits(entry: Entry): Context | undefined {
    const messages = (entry.context?.messages() ?? []).map((message) => this.originals.get(message) ?? message);
    return this.builder.appendAll(undefined, this.edited(entry, messages));
  }

  /** `messages` after the edits on the way to `entry`, of which the latest wins. */
  private edited(entry: Entry, messages: readonly Message[]): Message[] {
    const replacements = new Map<Message, Message | undefined>();
    for (let link: Entry | undefined = entry; link; link = link.parent) {
      const { edit } = link;
      if (edit?.original && !replacements.has(edit.original)) replacements.set(edit.original, edit.replacement);
    }
    return messages.flatMap((message) => (replacements.has(message) ? (replacements.get(message) ?? []) : message));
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
      ...this.edited(entry, kept),
    ]);
    if (record.systemMessage) this.changePrompt(entry, NO_PROMPT, asObject(record.systemMessage));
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

function skillsIn(section: string): Listed[] {
  const entries = section.matchAll(/ *<skill>\s*<name>(.*?)<\/name>[^]*?<\/skill>\n?/g);
  return [...entries].map(([text, name]) => ({ kind: "skill", name: name!, text }));
}

function usageOf(message: JsonObject, warn: Warn): Usage | undefined {
  const { input, output, cacheRead, cacheWrite, cacheWrite1h, reasoning, totalTokens, cost } = asObject(message.usage);
  const usage = usageBesideCache(
    { input, output, cacheRead, cacheWrite, cacheWriteHour: cacheWrite1h, reasoning },
    warn,
  );
  // pi writes zero for a model whose price it does not know.
  if (usage) usage.dollars = asPositive(valueAt(cost, "total"));
  const cached = usage?.cacheRead;
  if (!usage || !cached || !asText(message.api ?? message.provider)?.startsWith("google")) return usage;
  // Some versions of the Google adapter leave the cached tokens inside `input`. The total then falls short.
  const countedTwice =
    (input as number) >= cached && (asPositive(totalTokens) ?? 0) < usage.input + (usage.output ?? 0);
  return countedTwice ? { ...usage, input: usage.input - cached } : usage;
}
