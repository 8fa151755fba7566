import type { Context } from "../../context";
import type { Call, Usage } from "../../conversation";
import { asObject, asPositive, asText, objectsIn, valueAt, type JsonObject } from "../../json/values";
import { rewrite, textOf, type Message } from "../../message";
import { ConversationBuilder } from "../../builder";
import { contentParts } from "../../content";
import type { LogFormat, LogReader } from "../../format";
import { isResponsesItem, responsesDialect } from "../openaiResponses";
import { usageWithCache } from "../../usage";

/** A Codex rollout. Its items are the history; its events tell which of them a human wrote, and what each call used. */
export const codex: LogFormat = {
  name: "codex",
  detect: ({ type, payload }) => payload !== undefined && (type === "session_meta" || type === "response_item"),
  open: () => new CodexReader(),
};

const BOOKKEEPING = new Set<unknown>([
  "world_state",
  "token_usage_record",
  "inter_agent_communication_metadata",
  "ghost_snapshot",
]);

/** What Codex itself sends in the user's name. */
const INJECTED =
  /^\s*(?:# AGENTS\.md|<(?:environment_context|user_instructions|subagent_notification|skill|turn_aborted|user_shell_command|user_action)\b)/;

class CodexReader implements LogReader {
  private readonly builder = new ConversationBuilder("codex", responsesDialect);
  private context?: Context;
  private agent?: string;
  private model?: string;
  private window?: number;
  private longestOutput = Infinity;
  /** The items since the model last spoke. Events may yet show some of them to be human turns. */
  private waiting: Message[] = [];
  /** What the human said since then, by the kind of event that told it. A version may write both kinds. */
  private said: Record<"user_message" | "item_completed", string[]> = { user_message: [], item_completed: [] };
  private tellsTurns = false;
  /** The call that the model's next item may belong to. */
  private open?: Call;
  private lastTotal?: string;
  private usageFollowsItems = false;
  /** Reported ahead of its call's items, as early versions do. */
  private earlyUsage?: Usage;

  add({ type, payload }: JsonObject): void {
    const fields = asObject(payload);
    if (type === "response_item") this.addItem(fields);
    else if (type === "event_msg") this.addEvent(fields);
    else if (type === "session_meta") this.readHeader(fields);
    else if (type === "turn_context") this.readSettings(fields);
    else if (type === "compacted") this.compact(fields);
    else if (!BOOKKEEPING.has(type)) this.builder.noteUnknown(type);
  }

  finish(): ConversationBuilder {
    this.settle();
    return this.builder;
  }

  private addItem(item: JsonObject): void {
    if (BOOKKEEPING.has(item.type)) return;
    if (!isResponsesItem(item)) return this.builder.noteUnknown(item.type);
    const message = this.asSent(this.builder.message(item));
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
    if (event.type === "token_count") this.addUsage(asObject(event.info));
    else if (event.type === "user_message") this.noteSaid(event.type, asText(event.message) ?? "");
    else if (event.type === "item_completed" && valueAt(event, "item", "type") === "UserMessage") {
      this.noteSaid(event.type, textOf({ parts: contentParts(valueAt(event, "item", "content"), []) }));
    } else if (event.type === "turn_aborted" && this.open && !this.open.usage) {
      this.open.failed = true;
      this.open = undefined;
    } else if (event.type === "thread_rolled_back") this.rollBack(asPositive(event.num_turns) ?? 0);
  }

  private noteSaid(kind: keyof typeof this.said, text: string): void {
    if (this.earlyUsage) this.addCall();
    this.said[kind].push(text.trim());
    this.tellsTurns = true;
    this.open = undefined;
  }

  private addUsage(info: JsonObject): void {
    const total = JSON.stringify(info.total_token_usage);
    if (total === undefined || total === this.lastTotal) return;
    this.lastTotal = total;
    const last = asObject(info.last_token_usage);
    const figures = {
      input: last.input_tokens,
      cacheRead: last.cached_input_tokens,
      cacheWrite: last.cache_write_input_tokens,
      output: last.output_tokens,
      reasoning: last.reasoning_output_tokens,
    };
    const usage = usageWithCache(figures, this.builder.warn);
    if (!usage) return;
    if (this.open && !this.open.usage) {
      this.open.usage = usage;
      this.open.window = this.window;
      this.usageFollowsItems = true;
    } else {
      this.settle();
      this.earlyUsage = usage;
      // A response that left no item, such as a compaction's summary.
      if (this.usageFollowsItems) this.addCall();
    }
    this.open = undefined;
  }

  private addCall(): Call {
    const { context, agent, model, window, earlyUsage: usage } = this;
    this.earlyUsage = undefined;
    return this.builder.addCall({ context, response: [], agent, model, window, usage });
  }

  /** Brings the context and the calls up to date. */
  private settle(): void {
    if (this.earlyUsage) this.addCall();
    this.takeWaiting();
    this.open = undefined;
  }

  private takeWaiting(): void {
    const { user_message: events, item_completed: items } = this.said;
    const fromUser = this.waiting.filter(({ raw }) => raw.role === "user");
    if (!this.tellsTurns) for (const message of fromUser.filter(looksHuman)) this.builder.startTurn(message);
    for (const text of events.length >= items.length ? events : items) {
      const free = fromUser.filter(({ startsTurn }) => !startsTurn);
      const human = free.filter(looksHuman);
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
      history = objectsIn(replacement)
        .filter(isResponsesItem)
        .map((item) => this.builder.message(item));
      const typed = history.filter((message) => message.raw.role === "user" && looksHuman(message));
      // Codex sends the summary in the user's name, after what the user said.
      const written = asText(summary);
      if (written && typed.length > 0 && textOf(typed.at(-1)!).includes(written)) typed.pop();
      for (const message of typed) message.startsTurn = true;
    } else {
      const earlier = this.context?.messages() ?? [];
      const kept = earlier.filter(
        (message) =>
          message.role === "system" || message.startsTurn || (message.role === "user" && !looksHuman(message)),
      );
      const content = [{ type: "input_text", text: asText(summary) ?? "" }];
      history = [...kept, this.builder.message({ type: "message", role: "user", content })];
    }
    this.context = this.builder.appendAll(undefined, history);
    this.builder.noteCompaction();
  }

  /** A fork's file opens with its own header, and may then repeat its parent's. */
  private readHeader(header: JsonObject): void {
    if (this.context || this.builder.preamble.system !== null) return;
    const system = asText(valueAt(header, "base_instructions", "text")) ?? asText(header.base_instructions) ?? null;
    const tools = objectsIn([header.dynamic_tools].flat()).flatMap((tool) =>
      tool.tools ? objectsIn(tool.tools) : [tool],
    );
    this.builder.preamble = { system, tools: tools.filter((tool) => !tool.deferLoading), settings: {}, metadata: {} };
    this.agent ??= asText(header.agent_role) ?? asText(header.agent_nickname);
    if (header.forked_from_id) {
      this.builder.warn("This rollout is a fork, so its first calls may repeat those in its parent's file.");
    }
  }

  private readSettings({ model, truncation_policy: policy }: JsonObject): void {
    this.model = asText(model) ?? this.model;
    const { mode, limit } = asObject(policy);
    const charsEach = mode === "tokens" ? CHARS_PER_TOKEN : 1;
    if (policy) this.longestOutput = (asPositive(limit) ?? Infinity) * charsEach * ALLOWANCE;
  }

  /** Codex stores a tool's whole output, and sends its two ends. */
  private asSent(message: Message): Message {
    const half = Math.ceil(this.longestOutput / 2);
    const sent = rewrite(message, (part) => {
      if (part.kind !== "result" || part.structured || part.text.length <= 2 * half) return undefined;
      // Joining copies the ends. A template would point into the long text, and keep it in memory.
      return [part.text.slice(0, half), `${part.text.length - 2 * half} chars truncated`, part.text.slice(-half)].join(
        "…",
      );
    });
    // In place, since the builder has paired this very message. `origin` would keep the long text alive.
    for (const part of sent.parts) part.origin = undefined;
    return Object.assign(message, sent);
  }
}

const CHARS_PER_TOKEN = 4;
/** Tools cut their own output to the limit first, and then add a header, so only what is well past it is cut again. */
const ALLOWANCE = 1.2;

function looksHuman(message: Message): boolean {
  return !INJECTED.test(textOf(message));
}
