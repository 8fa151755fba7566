import type { Context } from "../../context";
import type { Usage } from "../../conversation";
import { asList, asObject, asText, leavesOf, objectsIn, valueAt, type JsonObject } from "../../json/values";
import { rewrite, textOf, type Message } from "../../message";
import { anthropicDialect } from "../anthropic";
import { ConversationBuilder, MAIN_AGENT } from "../../builder";
import type { LogFormat, LogReader } from "../../format";
import { providerUsage } from "../../usage";

/** A Claude Code session: a tree of records, in which one response is spread over a line for each block. */
export const claudeCode: LogFormat = {
  name: "claude-code",
  detect: (record) => "uuid" in record && "parentUuid" in record && ("sessionId" in record || "message" in record),
  open: () => new ClaudeCodeReader(),
};

const BOOKKEEPING = new Set<unknown>(
  `summary progress file-history-snapshot queue-operation ai-title custom-title last-prompt agent-name permission-mode
   mode tag pr-link frame-link worktree-state relocated started result bridge-session`.split(/\s+/),
);

const NOT_TYPED = /^\s*(?:<local-command-|<bash-|<task-notification|\[Request interrupted)/;
const EDITOR_NOTE = /^\s*<ide_\w+>[^]*<\/ide_\w+>\s*$/;
/** The keys of an attachment whose text is taken to reach the model. */
const ATTACHED_TEXT = new Set(["content", "text", "prompt", "snippet", "addedLines", "addedBlocks"]);

/** One line, without what a replay does not need. */
interface Entry {
  uuid?: string;
  parent?: string;
  sidechain: boolean;
  /** The entry before it on the same side, which stands in for a missing parent. */
  before?: Entry;
  message?: Message;
  /** The response that it is a line of, or that it answers. */
  exchange?: Exchange;
  human?: boolean;
  /** A compaction's `compactMetadata`. */
  compaction?: JsonObject;
  /** The tool calls whose results were cleared here. */
  cleared?: Set<unknown>;
  /** Where the conversation stands after it. */
  place?: Place;
}

/** A response and the results of its tool calls. Parallel calls are siblings in the tree, yet all reach the model. */
interface Exchange {
  id?: string;
  model?: string;
  usage?: Usage;
  lines: Message[];
  results: Message[];
  /** The lines as one message. */
  response?: Message;
  end?: Place;
}

interface Place {
  context?: Context;
  agent: string;
  thread: string;
}

class ClaudeCodeReader implements LogReader {
  private readonly builder = new ConversationBuilder("claude-code", anthropicDialect);
  private readonly entries: Entry[] = [];
  private readonly byUuid = new Map<unknown, Entry>();
  private readonly exchanges = new Map<string, Exchange>();
  private readonly exchangeAwaiting = new Map<string | undefined, Exchange>();
  private readonly subagentByTask = new Map<unknown, string>();
  private readonly lastOnSide = new Map<boolean, Entry>();
  /** By the entry that they follow: the messages that a compaction spared, and the entry that ended them. */
  private readonly spared = new Map<Entry | undefined, { messages: Message[]; tail: Entry }>();
  /** A slash command, which is a turn only if the model answers it. */
  private command?: Entry;

  add(record: JsonObject): void {
    const uuid = asText(record.uuid);
    // A resumed session may write earlier records again.
    if (this.byUuid.has(uuid)) return;
    const sidechain = record.isSidechain === true;
    const entry: Entry = { uuid, parent: asText(record.parentUuid), sidechain, before: this.lastOnSide.get(sidechain) };
    if (record.type === "assistant") this.readResponse(entry, asObject(record.message));
    else if (record.type === "user") this.readUser(entry, record);
    else if (record.type === "attachment") this.readAttachment(entry, record.attachment);
    else if (record.subtype === "compact_boundary") entry.compaction = asObject(record.compactMetadata);
    else if (record.subtype === "microcompact_boundary") {
      entry.cleared = new Set(asList(valueAt(record, "microcompactMetadata", "compactedToolIds")));
    } else if (record.type !== "system" && !BOOKKEEPING.has(record.type)) this.builder.noteUnknown(record.type);
    if (!uuid && !entry.message && !entry.exchange) return;
    this.entries.push(entry);
    if (uuid) this.byUuid.set(uuid, entry);
    if (record.type !== "progress") this.lastOnSide.set(sidechain, entry);
  }

  finish(): ConversationBuilder {
    for (const entry of this.entries) {
      // A parent may be written after its child.
      const unplaced = new Set<Entry>();
      for (
        let link: Entry | undefined = entry;
        link && !link.place && !unplaced.has(link);
        link = this.parentOf(link)
      ) {
        unplaced.add(link);
      }
      for (const link of [...unplaced].reverse()) link.place = this.place(link);
    }
    return this.builder;
  }

  private readResponse(entry: Entry, { id, model, content, usage, stop_reason: stopReason }: JsonObject): void {
    if (model === "<synthetic>") return;
    const key = asText(id);
    const exchange = (key && this.exchanges.get(key)) || { id: key, model: asText(model), lines: [], results: [] };
    if (key) this.exchanges.set(key, exchange);
    entry.exchange = exchange;
    const line = this.builder.message({ role: "assistant", content: blocksOf(content) });
    exchange.lines.push(line);
    const reported = providerUsage(usage, this.builder.warn);
    if (reported && (reported.output ?? 0) >= (exchange.usage?.output ?? 0)) {
      exchange.usage = { ...reported, outputIsLowerBound: !stopReason };
    }
    for (const call of line.parts.filter((part) => part.kind === "call")) {
      this.exchangeAwaiting.set(call.id, exchange);
      const { prompt, subagent_type: type } = asObject(call.args);
      if (typeof type === "string") this.subagentByTask.set(prompt, type);
    }
    if (this.command && !entry.sidechain) this.command.human = true;
  }

  private readUser(entry: Entry, record: JsonObject): void {
    const message = this.builder.message({ role: "user", content: valueAt(record, "message", "content") });
    const result = message.parts.find((part) => part.kind === "result");
    entry.exchange = result && this.exchangeAwaiting.get(result.answer.id);
    if (entry.exchange) return void entry.exchange.results.push(message);
    entry.message = message;
    if (result || record.isMeta || record.isCompactSummary) return;
    const typed = message.parts.filter(({ text }) => !EDITOR_NOTE.test(text));
    const text = textOf({ parts: typed });
    const command = /^\s*<command-/.test(text);
    entry.human = typed.length > 0 && !command && !NOT_TYPED.test(text);
    if (!entry.sidechain) this.command = command ? entry : undefined;
  }

  private readAttachment(entry: Entry, attachment: unknown): void {
    const texts = leavesOf(attachment).flatMap(([key, leaf]) => (ATTACHED_TEXT.has(key) && asText(leaf)) || []);
    const content = `<system-reminder>\n${texts.join("\n")}\n</system-reminder>`;
    if (texts.length > 0) entry.message = this.builder.message({ role: "user", content });
  }

  private parentOf(entry: Entry): Entry | undefined {
    if (entry.compaction) return entry.before;
    if (entry.parent === undefined) return entry.uuid ? undefined : entry.before;
    const parent = this.byUuid.get(entry.parent);
    if (!parent && entry.before) this.builder.noteMissingParent();
    return parent ?? entry.before;
  }

  private place(entry: Entry): Place {
    const from = this.parentOf(entry)?.place ?? this.startThread(entry);
    if (entry.exchange) {
      const end = (entry.exchange.end ??= this.addCall(entry.exchange, from));
      return from.context?.startsWith(end.context) ? from : end;
    }
    let { context } = from;
    if (entry.compaction) context = this.compact(entry, entry.compaction);
    else if (entry.cleared) context = this.clearResults(context, entry.cleared);
    else if (entry.message) {
      if (entry.human && entry.sidechain) entry.message.startsTurn = true;
      else if (entry.human) this.builder.startTurn(entry.message);
      context = this.builder.append(context, entry.message);
    }
    const spared = this.spared.get(entry);
    const place = { ...from, context: this.builder.appendAll(context, spared?.messages ?? []) };
    if (spared) spared.tail.place = place;
    return place;
  }

  private startThread({ sidechain, message, uuid }: Entry): Place {
    if (!sidechain) return { agent: MAIN_AGENT, thread: MAIN_AGENT };
    return { agent: this.subagentByTask.get(message && textOf(message)) ?? "subagent", thread: `subagent ${uuid}` };
  }

  private addCall(exchange: Exchange, from: Place): Place {
    const { id, model, usage, lines, results } = exchange;
    const raw = { role: "assistant", content: lines.flatMap((line) => objectsIn(line.raw.content)) };
    const calls = lines.flatMap(({ parts }) => parts.filter(({ kind }) => kind === "call"));
    // The lines' own tool calls are the ones that the results are paired with.
    const parts = anthropicDialect.describe(raw).parts.map((part) => (part.kind === "call" && calls.shift()) || part);
    const response: Message = { raw, role: "assistant", startsTurn: false, parts };
    exchange.response = response;
    this.builder.addCall({ ...from, id, model, usage, response: [response] });
    return { ...from, context: this.builder.appendAll(from.context, [response, ...results]) };
  }

  private compact(entry: Entry, metadata: JsonObject): undefined {
    this.builder.noteCompaction();
    const [segment, listed] = [asObject(metadata.preservedSegment), asObject(metadata.preservedMessages)];
    const head = this.byUuid.get(segment.headUuid ?? asList(listed.uuids)[0]);
    const tail = this.byUuid.get(segment.tailUuid ?? asList(listed.uuids).at(-1));
    const earlier = tail?.place?.context?.messages() ?? [];
    const first = earlier.findIndex((message) => message === (head?.message ?? head?.exchange?.response));
    if (!tail || first < 0) return;
    const anchor = this.byUuid.get(segment.anchorUuid ?? listed.anchorUuid) ?? entry;
    this.spared.set(anchor, { messages: earlier.slice(first), tail });
  }

  private clearResults(context: Context | undefined, ids: ReadonlySet<unknown>): Context | undefined {
    const clear = (message: Message): Message =>
      rewrite(message, (part) =>
        part.kind === "result" && !part.structured && ids.has(part.answer.id)
          ? "[Old tool result content cleared]"
          : undefined,
      );
    this.builder.noteCompaction();
    return this.builder.appendAll(undefined, context?.messages().map(clear) ?? []);
  }
}

function blocksOf(content: unknown): unknown {
  return typeof content === "string" ? [{ type: "text", text: content }] : objectsIn(content);
}
