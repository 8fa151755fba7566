import { createHash } from "node:crypto";
import { ConversationBuilder } from "../../builder";
import { contentParts } from "../../content";
import type { Context } from "../../context";
import type { Call } from "../../conversation";
import type { LogFormat, LogReader } from "../../format";
import { asObject, asPositive, asText, asTime, objectsIn, valueAt, type JsonObject } from "../../json/values";
import { textOf, type Message } from "../../message";
import type { Neighbours } from "../../neighbours";
import { usageWithCache } from "../../usage";
import { responsesDialect } from "../openaiResponses";
import { earlierPages, startOf } from "./history";
import { agentMessageOf, Items } from "./items";
import { cutAsSent, limitOfPolicy, type OutputLimit } from "./outputs";

/** A Codex rollout. Its items are the history; its events tell which of them a human wrote, and what each call used. */
export const codex: LogFormat = {
  name: "codex",
  detect: ({ type, payload }) => payload !== undefined && (type === "session_meta" || type === "response_item"),
  open: () => new CodexReader(),
  store: {
    title: "Codex",
    folder: ".codex",
    variable: "CODEX_HOME",
    sessions: ["sessions", "archived_sessions"],
  },
};

const BOOKKEEPING = new Set<unknown>(
  "world_state inter_agent_communication_metadata ghost_snapshot security_risk_score".split(" "),
);

class CodexReader implements LogReader {
  private readonly builder = new ConversationBuilder("codex", responsesDialect);
  private readonly items = new Items(this.builder);
  private header?: JsonObject;
  /** The thread that it was first forked or spawned from, else its own. */
  private family?: string;
  /** A hash of the last prompt, which tells apart the subagents of one parent. */
  private task = "";
  private tier?: string;
  private context?: Context;
  private time?: number;
  private agent?: string;
  private model?: string;
  private window?: number;
  private outputLimit?: OutputLimit;
  /** The items since the model last spoke. Events may yet show some of them to be human turns. */
  private waiting: Message[] = [];
  /** What the human said since then, by the kind of event that told it. A version may write both kinds. */
  private said: Record<"user_message" | "item_completed", string[]> = { user_message: [], item_completed: [] };
  private tellsTurns = false;
  /** The call that the model's next item may belong to. */
  private open?: Call;
  private lastTotal?: string;
  private usageFollowsItems = false;
  /** The call that has had a `token_usage_record`, which the next `token_count` repeats. */
  private recorded?: Call;
  /** Reported ahead of its call's items, as early versions do. */
  private early?: Pick<Call, "id" | "usage">;

  add({ type, payload, metadata, timestamp }: JsonObject): void {
    const fields = asObject(payload);
    this.time = asTime(timestamp);
    if (type === "response_item") this.addItem(fields, asObject(metadata));
    else if (type === "token_usage_record") this.addUsageRecord(fields);
    else if (type === "event_msg") this.addEvent(fields);
    else if (type === "session_meta") this.readHeader(fields);
    else if (type === "turn_context") this.readSettings(fields);
    else if (type === "compacted") this.compact(fields);
    else if (type === "inter_agent_communication") this.addItem(agentMessageOf(fields), {});
    else if (type === "dynamic_tools_updated") this.items.setDynamicTools(fields.tools);
    else if (!BOOKKEEPING.has(type)) this.builder.noteUnknown(type);
  }

  async readCompanions(file: string, neighbours: Neighbours): Promise<void> {
    if (!this.header || startOf(this.header) === 0) return;
    const pages = await earlierPages(file, this.header, neighbours);
    this.builder.session.startsMidway = pages[0]?.start !== 0;
    for (const { file: earlier, start, end } of pages) {
      let next = start;
      await neighbours.read(earlier, (record) => {
        const ordinal = asPositive(record.ordinal) ?? next;
        next = ordinal + 1;
        if (ordinal < end) this.add(record);
      });
    }
    this.settle();
    this.builder.keepOnlyHistory();
  }

  finish(): ConversationBuilder[] {
    this.settle();
    return [this.builder];
  }

  private addItem(item: JsonObject, metadata: JsonObject): void {
    const message = this.items.read(item);
    if (!message) return;
    const most = asPositive(metadata.fallback_token_limit_override);
    const limit = most ? { unit: "tokens" as const, most } : this.outputLimit;
    if (limit && message.role === "tool") cutAsSent(message, limit);
    if (item.role === "user" && this.items.looksHuman(message))
      this.task = createHash("sha1").update(textOf(message)).digest("base64").slice(0, 12);
    if (message.role !== "assistant") return void this.waiting.push(message);
    // Parallel calls may be written as call, output, call, output. Only usage tells where the response ends.
    const onlyOutputs = this.waiting.every(({ role }) => role === "tool");
    const parallel = onlyOutputs && message.parts[0]?.kind === "call" && this.lastTotal !== undefined;
    if (this.waiting.length > 0 && !parallel) this.open = undefined;
    this.takeWaiting();
    this.open ??= this.addCall();
    this.open.response.push(message);
    this.context = this.builder.append(this.context, message);
  }

  private addEvent(event: JsonObject): void {
    this.window =
      asPositive(event.model_context_window ?? valueAt(event, "info", "model_context_window")) ?? this.window;
    if (event.type === "token_count") this.addTokenCount(asObject(event.info));
    else if (event.type === "thread_settings_applied") this.readSettings(asObject(event.thread_settings));
    else if (event.type === "user_message") this.noteSaid(event.type, asText(event.message) ?? "");
    else if (event.type === "item_completed" && valueAt(event, "item", "type") === "UserMessage") {
      this.noteSaid(event.type, textOf({ parts: contentParts(valueAt(event, "item", "content"), []) }));
    } else if (event.type === "turn_aborted" && this.open && !this.open.usage) {
      this.open.failed = true;
      this.open = undefined;
    } else if (event.type === "thread_rolled_back") this.rollBack(asPositive(event.num_turns) ?? 0);
  }

  private noteSaid(kind: keyof typeof this.said, text: string): void {
    if (this.early) this.addCall();
    this.said[kind].push(text.trim());
    this.tellsTurns = true;
    this.open = undefined;
  }

  private addUsageRecord({ usage, model, response_id: id }: JsonObject): void {
    this.model = asText(model) ?? this.model;
    this.usageFollowsItems = true;
    this.recorded = this.addUsage(asObject(usage), asText(id));
  }

  private addTokenCount(info: JsonObject): void {
    const total = JSON.stringify(info.total_token_usage);
    if (total === undefined || total === this.lastTotal) return;
    this.lastTotal = total;
    // A fork's copy of a call may lack the response's id, but it has the same running total.
    const id = this.family && `${this.family} ${this.task} ${Object.values(asObject(info.total_token_usage)).join()}`;
    const last = asObject(info.last_token_usage);
    const { recorded } = this;
    this.recorded = undefined;
    if (recorded && recorded.usage?.input === last.input_tokens) Object.assign(recorded, { id, window: this.window });
    else this.addUsage(last, id);
  }

  /** Returns the call that it belongs to, if that is known yet. */
  private addUsage(reported: JsonObject, id: string | undefined): Call | undefined {
    const figures = {
      input: reported.input_tokens,
      cacheRead: reported.cached_input_tokens,
      cacheWrite: reported.cache_write_input_tokens,
      output: reported.output_tokens,
      reasoning: reported.reasoning_output_tokens,
    };
    const usage = usageWithCache(figures, this.builder.warn);
    if (!usage) return undefined;
    if (this.tier) usage.tier = this.tier;
    const { open, model, window } = this;
    this.open = undefined;
    if (open && !open.usage) {
      this.usageFollowsItems = true;
      return Object.assign(open, { id, usage, model, window });
    }
    this.settle();
    this.early = { id, usage };
    // A response that left no item, such as a compaction's summary.
    return this.usageFollowsItems ? this.addCall() : undefined;
  }

  private addCall(): Call {
    const { context, agent, model, time, window, early } = this;
    this.early = undefined;
    return this.builder.addCall({ context, response: [], agent, model, time, window, ...early });
  }

  /** Brings the context and the calls up to date. */
  private settle(): void {
    if (this.early) this.addCall();
    this.takeWaiting();
    this.open = undefined;
  }

  private takeWaiting(): void {
    const { user_message: events, item_completed: items } = this.said;
    const fromUser = this.waiting.filter(({ raw }) => raw.role === "user");
    if (!this.tellsTurns) for (const message of fromUser.filter(this.items.looksHuman)) this.builder.startTurn(message);
    for (const text of events.length >= items.length ? events : items) {
      const free = fromUser.filter(({ startsTurn }) => !startsTurn);
      const human = free.filter(this.items.looksHuman);
      const same = human.find((message) => textOf(message).includes(text));
      this.builder.startTurn(same ?? free.find((message) => textOf(message).trim() === text) ?? human.at(-1));
    }
    this.context = this.builder.appendAll(this.context, this.waiting);
    this.waiting = [];
    this.said = { user_message: [], item_completed: [] };
  }

  private rollBack(turns: number): void {
    this.settle();
    if (!this.context || this.context.turns === 0 || turns === 0) return;
    this.context = this.context.startOfTurn(Math.max(1, this.context.turns - turns + 1)).previous;
  }

  private compact({ replacement_history: replacement, message: summary }: JsonObject): void {
    this.settle();
    let history: Message[];
    if (Array.isArray(replacement)) {
      history = objectsIn(replacement).flatMap((item) => this.items.read(item) ?? []);
      const typed = history.filter((message) => message.raw.role === "user" && this.items.looksHuman(message));
      // Codex sends the summary in the user's name, after what the user said.
      const written = asText(summary);
      if (written && typed.length > 0 && textOf(typed.at(-1)!).includes(written)) typed.pop();
      for (const message of typed) message.startsTurn = true;
    } else {
      const earlier = this.context?.messages() ?? [];
      const kept = earlier.filter(
        (message) =>
          message.role === "system" ||
          message.startsTurn ||
          (message.role === "user" && !this.items.looksHuman(message)),
      );
      const content = [{ type: "input_text", text: asText(summary) ?? "" }];
      history = [...kept, this.builder.message({ type: "message", role: "user", content })];
    }
    this.context = this.builder.appendAll(undefined, history);
    this.builder.noteCompaction();
  }

  /** A fork's file opens with its own header, and may then repeat those of its parents. */
  private readHeader(header: JsonObject): void {
    const parent = asText(
      header.forked_from_id ?? valueAt(header, "source", "subagent", "thread_spawn", "parent_thread_id"),
    );
    this.family = parent ?? asText(header.id);
    if (this.header) return;
    this.header = header;
    this.items.readHeader(header);
    this.agent = asText(header.agent_role) ?? asText(header.agent_nickname);
    this.builder.session.version = asText(header.cli_version);
    this.builder.session.isFork = parent !== undefined;
    this.builder.session.isSubagent = Boolean(valueAt(header, "source", "subagent"));
  }

  private readSettings({ model, service_tier: tier, truncation_policy: policy }: JsonObject): void {
    this.tier = asText(tier) ?? this.tier;
    this.model = asText(model) ?? this.model;
    if (policy) this.outputLimit = limitOfPolicy(policy);
  }
}
