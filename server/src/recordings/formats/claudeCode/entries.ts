import { isObject } from "../../../../../shared/src/objects";
import type { ConversationBuilder } from "../../builder";
import type { Usage } from "../../conversation";
import { asList, asObject, asText, asTime, objectsIn, valueAt, type JsonObject } from "../../json/values";
import { textOf, type Message } from "../../message";
import { providerUsage } from "../../usage";
import { approximatedMessage, listedIn, renderedMessage } from "./attachments";

const BOOKKEEPING = new Set<unknown>(
  `summary progress file-history-snapshot queue-operation ai-title custom-title last-prompt agent-name permission-mode
   mode tag pr-link frame-link worktree-state relocated started result bridge-session system api-request-route
   atis-latch call-started tools-used`.split(/\s+/),
);

const NOT_TYPED = /^\s*(?:<local-command-|<bash-|<task-notification|\[Request interrupted)/;
const EDITOR_NOTE = /^\s*<ide_\w+>[^]*<\/ide_\w+>\s*$/;

/** One line, without what a replay does not need. */
export interface Entry {
  uuid?: string;
  parent?: string;
  sidechain: boolean;
  /** The entry before it on the same side, which stands in for a missing parent. */
  before?: Entry;
  message?: Message;
  /** Its message is our guess at what an attachment became. */
  approximated?: boolean;
  /** The response that it is a line of, or that it answers. */
  exchange?: Exchange;
  human?: boolean;
  /** A compaction's `compactMetadata`. */
  compaction?: JsonObject;
  /** The tool calls whose results were cleared here. */
  cleared?: Set<unknown>;
}

/** A response and the results of its tool calls. Parallel calls are siblings in the tree, yet all reach the model. */
export interface Exchange {
  id?: string;
  /** Of its first line. */
  uuid?: string;
  requestId?: string;
  /** How many prompts came before it. */
  prompts: number;
  model?: string;
  time?: number;
  /** The type of the subagent that made it, in a subagent's own file. */
  agent?: string;
  /** The id of its `api-request` record. */
  request?: unknown;
  copiedFrom?: string;
  usage?: Usage;
  lines: Message[];
  results: Message[];
}

/** The records that make up the conversation, and the links between them. */
export class Entries {
  readonly all: Entry[] = [];
  readonly byUuid = new Map<unknown, Entry>();
  readonly subagentByTask = new Map<unknown, string>();
  /** Message ids that a gateway gave to several responses. */
  readonly sharedIds = new Set<unknown>();
  /** Subagents that have a file of their own. */
  readonly recordedElsewhere = new Set<unknown>();
  /** This version records what each attachment became, so one without that record became nothing. */
  rendersAttachments = false;
  private readonly exchanges = new Map<string, Exchange>();
  private readonly exchangeAwaiting = new Map<string | undefined, Exchange>();
  private readonly lastOnSide = new Map<boolean, Entry>();
  /** By the entry that it came after: the last one with no uuid, such as a queued prompt, which no record can name. */
  private readonly unnamed = new Map<Entry | undefined, Entry>();
  /** A slash command, which is a turn only if the model answers it. */
  private command?: Entry;
  private prompts = 0;
  /** By subagent: the uuid of its last record in a `progress` record. */
  private readonly lastReported = new Map<unknown, string>();

  constructor(private readonly builder: ConversationBuilder) {}

  add(record: JsonObject): void {
    const uuid = asText(record.uuid);
    // A resumed session may write earlier records again.
    if (this.byUuid.has(uuid)) return;
    const sidechain = record.isSidechain === true;
    const last = this.lastOnSide.get(sidechain);
    const entry: Entry = { uuid, parent: asText(record.parentUuid), sidechain, before: this.unnamed.get(last) ?? last };
    if (record.type === "assistant") this.readResponse(entry, record);
    else if (record.type === "user") this.readUser(entry, record);
    else if (record.type === "attachment") this.readAttachment(entry, record);
    else if (record.subtype === "compact_boundary") entry.compaction = asObject(record.compactMetadata);
    else if (record.subtype === "microcompact_boundary") {
      entry.cleared = new Set(asList(valueAt(record, "microcompactMetadata", "compactedToolIds")));
    } else if (!BOOKKEEPING.has(record.type)) this.builder.noteUnknown(record.type);
    if (!uuid && !entry.message && !entry.exchange) return;
    this.all.push(entry);
    if (!uuid) return void this.unnamed.set(last, entry);
    this.byUuid.set(uuid, entry);
    if (record.type === "progress") this.readProgress(uuid, asObject(record.data));
    else this.lastOnSide.set(sidechain, entry);
  }

  /** Some versions report a subagent's tool calls and their results in the parent's file, unlinked. */
  private readProgress(outer: string, { type, agentId, message }: JsonObject): void {
    if (type !== "agent_progress" || !isObject(message) || this.recordedElsewhere.has(agentId)) return;
    const uuid = `reported ${asText(message.uuid) ?? outer}`;
    if (this.byUuid.has(uuid)) return;
    this.add({ ...message, uuid, parentUuid: this.lastReported.get(agentId), isSidechain: true });
    this.lastReported.set(agentId, uuid);
  }

  parentOf(entry: Entry): Entry | undefined {
    if (entry.compaction || !entry.uuid) return entry.before;
    if (entry.parent === undefined) return undefined;
    const parent = this.byUuid.get(entry.parent);
    if (!parent) this.builder.noteMissingParent({ isFirst: !entry.before });
    return parent ? (this.unnamed.get(parent) ?? parent) : entry.before;
  }

  private readResponse(entry: Entry, record: JsonObject): void {
    const message = asObject(record.message);
    if (message.model === "<synthetic>") return;
    const id = asText(message.id);
    const usage = providerUsage(message.usage, this.builder.warn);
    const requestId = asText(record.requestId);
    const known = id === undefined ? undefined : this.exchanges.get(id);
    const isAnother = known && this.isOver(known, requestId, usage);
    if (isAnother) this.sharedIds.add(id);
    const exchange: Exchange = (!isAnother && known) || {
      id,
      uuid: entry.uuid,
      requestId,
      prompts: this.prompts,
      model: asText(message.model),
      time: asTime(record.timestamp),
      agent: entry.sidechain ? asText(record.attributionAgent) : undefined,
      request: record.requestRef,
      copiedFrom: originOf(record),
      lines: [],
      results: [],
    };
    if (id) this.exchanges.set(id, exchange);
    entry.exchange = exchange;
    const line = this.builder.message({ role: "assistant", content: blocksAsSent(message.content, record.version) });
    exchange.lines.push(line);
    if (usage && (usage.otherPasses || (usage.output ?? 0) >= (exchange.usage?.output ?? 0))) {
      usage.outputIsLowerBound = !message.stop_reason;
      exchange.usage = usage;
    }
    for (const call of line.parts.filter((part) => part.kind === "call")) {
      this.exchangeAwaiting.set(call.id, exchange);
      const { prompt, subagent_type: type } = asObject(call.args);
      if (typeof type === "string") this.subagentByTask.set(prompt, type);
    }
    if (this.command && !entry.sidechain) this.command.human = true;
    this.builder.session.isFork ||= exchange.copiedFrom !== undefined;
  }

  /** A result may stand between the lines of one response, but those lines share a request and its prompt's size. */
  private isOver(exchange: Exchange, requestId: string | undefined, usage: Usage | undefined): boolean {
    const wasPrompted = exchange.prompts < this.prompts;
    if (!wasPrompted && exchange.results.length === 0) return false;
    if (requestId && exchange.requestId) return requestId !== exchange.requestId;
    return usage && exchange.usage ? usage.input !== exchange.usage.input : wasPrompted;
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
    if (entry.human) this.prompts++;
    if (!entry.sidechain) this.command = command ? entry : undefined;
  }

  private readAttachment(entry: Entry, record: JsonObject): void {
    for (const listed of listedIn(record)) this.builder.noteListed(listed);
    const rendered = renderedMessage(record);
    this.rendersAttachments ||= rendered !== undefined;
    const raw = rendered ?? (this.rendersAttachments && entry.uuid ? undefined : approximatedMessage(record));
    entry.message = raw && this.builder.message(raw);
    entry.approximated = raw && !rendered && entry.uuid !== undefined;
  }
}

/** From version 2.1 Claude Code puts the plan's file into its record of `ExitPlanMode`. The model never wrote or got that. */
function blocksAsSent(content: unknown, version: unknown): JsonObject[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return objectsIn(content).map((block) =>
    block.name === "ExitPlanMode" && parseFloat(asText(version) ?? "") >= 2.1
      ? { ...block, input: { ...asObject(block.input), plan: undefined } }
      : block,
  );
}

function originOf({ forkedFrom, requestSessionId, sessionId }: JsonObject): string | undefined {
  const origin = asText(valueAt(forkedFrom, "sessionId") ?? requestSessionId);
  return origin === sessionId ? undefined : origin;
}
