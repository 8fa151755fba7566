import { countUp, appendTo, sum } from "../../../shared/src/collections";
import { listed, quantity } from "../../../shared/src/format";
import { InputError } from "../errors";
import { Context } from "./context";
import { NO_PREAMBLE, type Call, type Conversation, type Listed, type Preamble } from "./conversation";
import type { JsonObject } from "./json/values";
import { MAX_MESSAGES, PAST_LIMIT } from "./limits";
import type { Answer, Dialect, Message, ToolCall } from "./message";
import { withoutLargeMedia } from "./media";

export const MAIN_AGENT = "main";

export type CallFacts = Pick<Call, "context" | "response"> &
  Partial<Omit<Call, "number" | "run" | "toolCalls" | "results">>;

/** What every reader does alike: it pairs results with calls, shares contexts, and numbers turns, runs and calls. */
export class ConversationBuilder {
  /** For the calls that are added from now on. */
  preamble: Preamble = NO_PREAMBLE;
  readonly session: Pick<
    Conversation,
    "version" | "sideCalls" | "runningTotal" | "isFork" | "isSubagent" | "startsMidway"
  > = {
    sideCalls: [],
    isFork: false,
    isSubagent: false,
    startsMidway: false,
  };
  private calls: Call[] = [];
  private readonly listed = new Map<string, Listed>();
  private readonly contexts: Context[] = [];
  private readonly compactions = new Set<number>();
  private readonly warnings = new Set<string>();
  readonly unknownTypes = new Map<string, number>();
  private turns = 0;
  private run = 0;
  /** By id: the calls that await a result, the nearest last. */
  private readonly unanswered = new Map<string, ToolCall[]>();
  private readonly lastWithId = new Map<string, ToolCall>();
  private readonly resultsOf = new Map<ToolCall, Message[]>();
  private readonly turnOf = new Map<ToolCall, number>();
  /** By a context's id plus one, the empty context first. */
  private readonly lastExtension: (Context | undefined)[] = [undefined];

  constructor(
    private readonly format: string,
    private readonly dialect: Dialect,
  ) {}

  /** Messages are made in the order of the recording, since a result answers the nearest unanswered call before it. */
  message(raw: JsonObject, described = this.dialect.describe(raw)): Message {
    const { role, parts } = described;
    const message: Message = { raw: withoutLargeMedia(raw, parts), role, startsTurn: false, parts };
    // Parallel calls with one id, or none, are answered in their order, so the first must be the nearest.
    for (const part of parts.toReversed()) if (part.kind === "call") this.expectResult(part);
    for (const part of parts) if (part.kind === "result" && !part.answer.call) this.pair(part.answer, message);
    return message;
  }

  /** A second record of what earlier messages held. It shares their tool calls, and is no further answer to them. */
  restated(raw: JsonObject): Message {
    const { role, parts: described } = this.dialect.describe(raw);
    const parts = described.map((part) => {
      if (part.kind === "result") part.answer.call = this.lastWithId.get(part.answer.id ?? "");
      return (part.kind === "call" && this.lastWithId.get(part.id ?? "")) || part;
    });
    return { raw: withoutLargeMedia(raw, parts), role, startsTurn: false, parts };
  }

  /** Counts a human turn and starts a run. Call it before `message` is appended. */
  startTurn(message?: Message): void {
    if (message) message.startsTurn = true;
    this.turns++;
    this.run++;
  }

  append(context: Context | undefined, message: Message): Context {
    // A reader that rebuilds a context gets the old links back for as long as nothing differs.
    const known = this.lastExtension[(context?.id ?? -1) + 1];
    if (known?.message === message) return known;
    if (this.contexts.length >= MAX_MESSAGES) throw new InputError(PAST_LIMIT.messages);
    let callTurn = Infinity;
    for (const part of message.parts) {
      if (part.kind === "call") this.turnOf.set(part, context?.turns ?? 0);
      else if (part.kind === "result" && part.answer.call) {
        callTurn = Math.min(callTurn, this.turnOf.get(part.answer.call) ?? Infinity);
      }
    }
    const extended = new Context(this.contexts.length, message, context, callTurn);
    this.contexts.push(extended);
    this.lastExtension.push(undefined);
    this.lastExtension[(context?.id ?? -1) + 1] = extended;
    return extended;
  }

  appendAll(context: Context | undefined, messages: readonly Message[]): Context | undefined {
    return messages.reduce((list, message) => this.append(list, message), context);
  }

  addCall(facts: CallFacts): Call {
    const agent = facts.agent ?? MAIN_AGENT;
    const call: Call = {
      number: this.calls.length + 1,
      run: (this.run ||= 1),
      agent,
      thread: facts.thread ?? agent,
      id: facts.id,
      copiedFrom: facts.copiedFrom,
      model: facts.model,
      time: facts.time,
      window: facts.window,
      preamble: facts.preamble ?? this.preamble,
      context: facts.context,
      response: facts.response,
      toolCalls: [],
      results: [],
      usage: facts.usage,
      failed: facts.failed ?? false,
    };
    this.calls.push(call);
    return call;
  }

  /** What was read so far is history from another file, which has its calls and turns. */
  keepOnlyHistory(): void {
    this.calls = [];
    this.turns = this.run = 0;
    this.compactions.clear();
  }

  noteListed(entry: Listed): void {
    // A listing is sent again after a compaction, and may have been edited by then.
    this.listed.set(`${entry.kind} ${entry.name} ${entry.kind === "server" ? entry.text : ""}`, entry);
  }

  noteCompaction(): void {
    this.compactions.add(this.calls.length + 1);
  }

  noteUnknown(type: unknown): void {
    const name = typeof type === "string" ? type.slice(0, 60) : "no type";
    countUp(this.unknownTypes, name);
  }

  noteMissingParent({ isFirst }: { isFirst: boolean }): void {
    if (isFirst) this.session.startsMidway = true;
    else this.warn("Some records name a parent that is not in the file, and follow the record before them.");
  }

  readonly warn = (warning: string): void => void this.warnings.add(warning);

  /** Its `calls` may be empty. */
  build(path: string): Omit<Conversation, "number"> {
    const { format, dialect, calls, contexts, turns, session } = this;
    for (const call of calls) {
      const results = new Set<Message>();
      for (const { parts } of call.response)
        for (const part of parts) if (part.kind === "call") call.toolCalls.push(part);
      for (const toolCall of call.toolCalls)
        for (const result of this.resultsOf.get(toolCall) ?? []) results.add(result);
      call.results = [...results];
      const { id, model, time, usage } = call;
      usage?.otherPasses?.splice(0).forEach((pass, index) => {
        session.sideCalls.push({ ...pass, id: id && `${id} ${index}`, model: pass.model ?? model, time });
      });
    }
    const compactions = [...this.compactions].filter((call) => call <= calls.length);
    session.startsMidway ||= opensWithStrayResult(calls[0]);
    const warnings = [
      ...(session.startsMidway ? [MIDWAY] : []),
      ...this.warnings,
      ...describeUnknown(this.unknownTypes),
    ];
    const preamble = calls[0]?.preamble ?? NO_PREAMBLE;
    const entries = [...this.listed.values()];
    return {
      path,
      format,
      dialect,
      preamble,
      calls,
      contexts,
      turns,
      compactions,
      listed: entries,
      ...session,
      warnings,
    };
  }

  private expectResult(call: ToolCall): void {
    const key = call.id ?? `no id: ${call.name}`;
    appendTo(this.unanswered, key, call);
    this.lastWithId.set(key, call);
  }

  private pair(answer: Answer, message: Message): void {
    const key = answer.id ?? `no id: ${answer.tool}`;
    const call = (answer.call = this.unanswered.get(key)?.pop() ?? this.lastWithId.get(key));
    if (call) appendTo(this.resultsOf, call, message);
  }
}

const MIDWAY =
  "The recording starts midway. The history before it is missing, so it cannot be broken down, and no policy can cut it.";

function opensWithStrayResult(call: Call | undefined): boolean {
  const first = call?.context?.messages().find(({ role }) => role !== "system");
  return first?.parts.some((part) => part.kind === "result" && part.answer.id && !part.answer.call) ?? false;
}

const TYPES_NAMED = 5;

function describeUnknown(types: ReadonlyMap<string, number>): string[] {
  if (types.size === 0) return [];
  const named = listed(
    [...types].map(([type, count]) => `${type} (${count})`),
    TYPES_NAMED,
  );
  return [`Skipped ${quantity(sum(types.values()), "record")} of unknown type: ${named}.`];
}
