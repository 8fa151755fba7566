import { isObject } from "../../../../shared/src/objects";
import type { Context } from "../context";
import type { Usage } from "../conversation";
import { asList, asObject, asPositive, asText, objectsIn, type JsonObject } from "../json/values";
import type { Dialect, Message, Part } from "../message";
import { ConversationBuilder, MAIN_AGENT } from "../builder";
import { answerTo, roleNamed, toolCall } from "../content";
import type { ListFormat } from "../format";
import { modelOf, preambleOf } from "../lists";
import { usageWithCache, type Warn } from "../usage";

/** A Google ADK session's events, or the bare contents of a request. */
export const adk: ListFormat = {
  name: "adk",
  detect: ({ items }) => items.some((item) => (item.author && field(item, "invocation_id")) || isContent(item)),
  read(list) {
    const builder = new ConversationBuilder("adk", adkDialect);
    builder.preamble = preambleOf(list.holder);
    const session = new Session(builder, modelOf(list));
    for (const item of list.items) session.add(isContent(item) ? { content: item } : item);
    return builder;
  },
};

interface Event {
  /** Absent for what every agent sees as it is: the user's words, and bare contents. */
  agent?: string;
  branch?: string;
  /** Its place among all the session's events. */
  index: number;
  time: number;
  message: Message;
  /** As the other agents see it. */
  retold?: Message;
  /** For a compaction's summary, where the time that it stands for starts. `time` is its end. */
  since?: number;
}

/** One agent's context, and how many of the session's visible events it has taken in. */
interface View {
  context?: Context;
  seen: number;
}

class Session {
  private recorded: Event[] = [];
  /** `recorded`, with compactions applied. */
  private visible: Event[] = [];
  private readonly views = new Map<string, View>();
  private readonly firstOfInvocation = new Map<unknown, number>();
  private readonly answered = new Set<string>();
  private count = 0;

  constructor(
    private readonly builder: ConversationBuilder,
    private readonly model: string | undefined,
  ) {}

  add(raw: JsonObject): void {
    const index = this.count++;
    const invocation = field(raw, "invocation_id");
    if (!this.firstOfInvocation.has(invocation)) this.firstOfInvocation.set(invocation, index);
    const actions = asObject(raw.actions);
    const rewound = field(actions, "rewind_before_invocation_id");
    if (rewound) this.rewind(this.firstOfInvocation.get(rewound) ?? index);
    else if (isObject(actions.compaction)) this.compact(actions.compaction, index);
    else if (!raw.partial) this.addContent(raw, index);
  }

  private addContent(raw: JsonObject, index: number): void {
    const failed = Boolean(field(raw, "error_code"));
    const usage = usageOf(asObject(field(raw, "usage_metadata")), this.builder.warn);
    const content = isObject(raw.content) ? raw.content : failed && usage ? { role: "model", parts: [] } : undefined;
    if (!content || isFrameworkExchange(content)) return;
    const message = this.builder.message(content);
    const author = asText(raw.author);
    const agent = author === "user" ? undefined : author;
    const event = { agent, branch: asText(raw.branch), index, time: asPositive(raw.timestamp) ?? 0, message };
    if (message.role === "user" && !agent) this.builder.startTurn(message);
    if (message.role === "assistant" && author !== "user") {
      this.builder.addCall({
        agent,
        thread: viewKey(event),
        context: this.contextOf(event),
        response: [message],
        model: asText(field(raw, "model_version")) ?? this.model,
        usage,
        failed,
      });
    }
    if (message.parts.length === 0) return;
    if (author) this.dropSupersededResults(message);
    this.recorded.push(event);
    this.visible.push(event);
  }

  private contextOf(viewer: Event): Context | undefined {
    const view = this.views.get(viewKey(viewer)) ?? { seen: 0 };
    for (const event of this.visible.slice(view.seen)) {
      if (event.branch && viewer.branch && !`${viewer.branch}.`.startsWith(`${event.branch}.`)) continue;
      const own = !event.agent || event.agent === viewer.agent;
      const message = own ? event.message : (event.retold ??= this.builder.message(retell(event)));
      view.context = this.builder.append(view.context, message);
    }
    view.seen = this.visible.length;
    this.views.set(viewKey(viewer), view);
    return view.context;
  }

  /** A confirmed or long-running call is answered twice, and the model gets the later answer alone. */
  private dropSupersededResults(message: Message): void {
    const idsIn = ({ parts }: Message): string[] =>
      parts.flatMap((part) => (part.kind === "result" && part.answer.id) || []);
    const ids = idsIn(message);
    if (ids.some((id) => this.answered.has(id))) {
      const calls = new Set(message.parts.map((part) => part.kind === "result" && part.answer.call));
      const stays = ({ message: { parts } }: Event): boolean =>
        !parts.every((part) => part.kind === "result" && part.answer.call && calls.has(part.answer.call));
      if (!this.recorded.every(stays)) this.replaceHistory(this.recorded.filter(stays));
    }
    for (const id of ids) this.answered.add(id);
  }

  private rewind(before: number): void {
    this.replaceHistory(this.recorded.filter(({ index }) => index < before));
  }

  private compact(compaction: JsonObject, index: number): void {
    const [since, time] = [field(compaction, "start_timestamp"), field(compaction, "end_timestamp")];
    const content = field(compaction, "compacted_content");
    if (typeof since !== "number" || typeof time !== "number" || !isObject(content)) return;
    const summary = { agent: "model", index, since, time, message: this.builder.message(content) };
    this.recorded.push(summary);
    this.visible = withSummary(this.visible, summary);
    this.views.clear();
    this.builder.noteCompaction();
  }

  private replaceHistory(events: Event[]): void {
    this.recorded = events;
    this.visible = [];
    for (const event of events) {
      if (event.since === undefined) this.visible.push(event);
      else this.visible = withSummary(this.visible, event);
    }
    this.views.clear();
  }
}

/** A summary replaces the events, and the earlier summaries, that lie wholly within its time. */
function withSummary(events: readonly Event[], summary: Event): Event[] {
  const before = events.filter(({ since, time }) => time <= summary.time && (since ?? time) < summary.since!);
  return [...before, summary, ...events.filter(({ time }) => time > summary.time)];
}

function viewKey({ agent = MAIN_AGENT, branch = "" }: Event): string {
  return `${agent} ${branch}`;
}

/** ADK shows an agent what the others did as text from the user. */
function retell({ agent, message }: Event): JsonObject {
  const parts = message.parts.map((part) => {
    if (part.kind === "media") return asList(message.raw.parts)[part.path[1] as number];
    if (part.kind === "text") return { text: `[${agent}] said: ${part.text}` };
    if (part.kind === "result")
      return { text: `[${agent}] \`${part.answer.tool}\` tool returned result: ${part.text}` };
    return { text: `[${agent}] called tool \`${part.name}\` with parameters: ${JSON.stringify(part.args ?? {})}` };
  });
  return { role: "user", parts: [{ text: "For context:" }, ...parts] };
}

export const adkDialect: Dialect = {
  framework: "adk",
  describe(raw) {
    const parts = asList(raw.parts).flatMap((part, index) => describePart(asObject(part), index));
    return { role: parts.some(({ kind }) => kind === "result") ? "tool" : (roleNamed(raw.role) ?? "user"), parts };
  },
};

function describePart(part: JsonObject, index: number): Part[] {
  const [call, result] = [field(part, "function_call"), field(part, "function_response")];
  if (isObject(call)) return [toolCall(call.id, call.name, call.args)];
  if (isObject(result)) {
    const path = ["parts", index, part.function_response ? "function_response" : "functionResponse", "response"];
    const structured = typeof result.response !== "string";
    const text = structured ? JSON.stringify(result.response ?? null) : (result.response as string);
    return [{ kind: "result", text, path, structured, answer: answerTo(result.id, result.name) }];
  }
  if (part.thought) return [];
  if (typeof part.text === "string") return [{ kind: "text", text: part.text, path: ["parts", index, "text"] }];
  if (field(part, "inline_data") || field(part, "file_data"))
    return [{ kind: "media", text: "", path: ["parts", index] }];
  const code = field(part, "executable_code") ?? field(part, "code_execution_result");
  return code ? [{ kind: "text", text: JSON.stringify(code) }] : [];
}

/** Asking for a confirmation or a credential is between the framework and the user. The model never sees it. */
function isFrameworkExchange(content: JsonObject): boolean {
  return objectsIn(content.parts).some((part) => {
    const { name } = asObject(field(part, "function_call") ?? field(part, "function_response"));
    return asText(name)?.startsWith("adk_request_");
  });
}

function usageOf(usage: JsonObject, warn: Warn): Usage | undefined {
  const [answer, reasoning] = [field(usage, "candidates_token_count"), field(usage, "thoughts_token_count")];
  const figures = {
    input: field(usage, "prompt_token_count"),
    cacheRead: field(usage, "cached_content_token_count"),
    output: typeof answer === "number" && typeof reasoning === "number" ? answer + reasoning : (answer ?? reasoning),
    reasoning,
  };
  return usageWithCache(figures, warn);
}

function isContent(item: JsonObject): boolean {
  return Array.isArray(item.parts) && (item.role === "user" || item.role === "model");
}

/** The command line saves snake_case, and the REST API camelCase. */
function field(object: JsonObject, name: string): unknown {
  return object[name] ?? object[name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())];
}
