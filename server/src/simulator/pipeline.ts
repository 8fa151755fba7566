import { STAGES, type TokenCount } from "../../../shared/src/replay";
import { InputError } from "../errors";
import { remembered } from "../remembered";
import { windowOf, type AgentRules } from "./agentRules";
import type { Call, Preamble } from "../recordings/conversation";
import { asObject } from "../recordings/json/values";
import type { Ledger } from "./ledger";
import type { Measured } from "./measured";
import type { Message } from "../recordings/message";
import { ListedHistory, Selection, weightOf, writeRequest, type Request } from "./request";
import { lacksHeadroom } from "./stages/memory";
import { firstKept } from "./stages/recentTurns";
import { checkSelection, selectTools } from "./stages/toolSelection";
import { TransformReader } from "./stages/transform";
import { callStrategy, describeThrown, type StrategyModule, type StrategyName } from "./strategies";

export interface CountedRequest extends Request {
  count: TokenCount;
}

/** A call's request before and after the reductions. */
export interface PreparedCall {
  before: CountedRequest & { history: Selection };
  after: CountedRequest;
  /** Tokens saved by each of `STAGES`. */
  saved: number[];
}

const DROPS_TURNS = STAGES.indexOf("keep_recent_turns");

/** Counts, reduces and counts again one agent's requests, which must come in order. */
export class Pipeline {
  private readonly ledger: Ledger;
  private readonly transformReader: TransformReader;
  /** Decided by a turn's first request. */
  private memory = { run: 0, skipped: false };

  constructor(
    private readonly measured: Measured,
    readonly rules: AgentRules,
    readonly strategies: StrategyModule = {},
  ) {
    const { toolLimits, topK, own, skipBelowHeadroom } = rules;
    const maxChars = own.max_tool_result_chars ?? undefined;
    this.ledger = measured.ledger({ toolLimits, topK, maxChars }, skipBelowHeadroom === undefined);
    this.transformReader = new TransformReader(measured.conversation.dialect);
  }

  async prepare(call: Call): Promise<PreparedCall> {
    const { counter } = this.measured;
    const { count_tokens: countTokens, request_transform: transform, tool_selector: selector } = this.strategies;
    const preamble = this.measured.preambleOf(call);
    const original = { preamble, history: new Selection(this.measured.original, call.context) };
    const weight = weightOf(original, counter.scale);
    const counted = counter.count(call, weight, weight);
    const before = {
      preamble,
      history: original.history,
      count: countTokens ? await this.countByStrategy(original, call) : counted,
    };

    const start = firstKept(call.context, this.rules.own.keep_recent_turns);
    const selection = new Selection(this.ledger, call.context, start, this.skipsMemories(call, before.count));
    const reduced = { preamble, history: selection };
    const transformed = transform ? await this.transform(reduced, call) : reduced;
    let after: Request = { preamble: this.allowTools(transformed.preamble), history: transformed.history };
    if (selector) after = await this.selectTools(after, call);

    const head = counter.scale.preamble(preamble).total;
    const { end, dropped } = selection;
    const recent = (end?.remembered ?? 0) - (dropped?.remembered ?? 0) + (dropped?.pinned?.remembered ?? 0);
    // What the request weighs after each of `STAGES`.
    const weights = [
      head + (end?.limited ?? 0),
      head + (end?.remembered ?? 0),
      head + recent,
      head + selection.weight,
      transformed === reduced ? head + selection.weight : weightOf(transformed, counter.scale),
      after.preamble === preamble ? head + after.history.weight : weightOf(after, counter.scale),
    ];
    let last = counted;
    const saved = weights.map((left, stage) => {
      if (left === (weights[stage - 1] ?? weight)) return 0;
      const { tokens } = last;
      last = counter.count(call, weight, left, stage >= DROPS_TURNS ? start : undefined);
      return tokens - last.tokens;
    });
    if (!countTokens)
      return { before, after: { preamble: after.preamble, history: after.history, count: last }, saved };

    const count = isSame(original, after) ? before.count : await this.countByStrategy(after, call);
    return { before, after: { ...after, count }, saved: scaledTo(before.count.tokens - count.tokens, saved) };
  }

  /** What a tool's result adds to the context, once it is reduced. */
  weighResult(result: Message): number {
    return this.ledger.weightOf(result, this.memory.skipped);
  }

  private skipsMemories(call: Call, { tokens }: TokenCount): boolean {
    const headroom = this.rules.skipBelowHeadroom;
    const window = windowOf(this.rules, call);
    if (headroom !== undefined && window && call.run !== this.memory.run) {
      this.memory = { run: call.run, skipped: call.run > 1 && lacksHeadroom(tokens, window, headroom) };
    }
    return this.memory.skipped;
  }

  private allowTools(preamble: Preamble): Preamble {
    return this.rules.own.allowed_tools ? this.withAllowedTools(preamble) : preamble;
  }

  private readonly withAllowedTools = remembered((preamble: Preamble) =>
    selectTools(preamble, this.rules.own.allowed_tools!),
  );

  private transform(request: Request, call: Call): Promise<Request> {
    return this.ask("request_transform", request, call, (returned) => {
      const given = { messages: [...request.history.messages()], preamble: request.preamble };
      const written = writeRequest(request, this.measured.conversation, call);
      const { messages, preamble } = this.transformReader.read(returned, written, given);
      const same = sameItems(messages, given.messages);
      return { preamble, history: same ? request.history : new ListedHistory(messages, this.measured.counter.scale) };
    });
  }

  private selectTools(request: Request, call: Call): Promise<Request> {
    return this.ask("tool_selector", request, call, (names) => ({
      ...request,
      preamble: selectTools(request.preamble, checkSelection(names, request.preamble)),
    }));
  }

  private countByStrategy(request: Request, call: Call): Promise<TokenCount> {
    return this.ask("count_tokens", request, call, (returned) => {
      const { tokens, estimated = true } = asObject(returned);
      if (typeof tokens !== "number" || !Number.isSafeInteger(tokens) || tokens < 0 || typeof estimated !== "boolean") {
        throw new Error("it must return { tokens, estimated }: a whole number from 0, and true or false");
      }
      return { tokens: Math.max(1, tokens), estimated };
    });
  }

  private async ask<T>(name: StrategyName, request: Request, call: Call, read: (returned: unknown) => T): Promise<T> {
    const { conversation } = this.measured;
    try {
      return read(await callStrategy(this.strategies[name]!, writeRequest(request, conversation, call)));
    } catch (error) {
      const place = `call ${call.number} of ${conversation.path}${conversation.number > 1 ? `, conversation ${conversation.number}` : ""}`;
      throw new InputError(`${name} in ${this.rules.own.strategies} failed on ${place}: ${describeThrown(error)}`);
    }
  }
}

function isSame(a: Request, b: Request): boolean {
  return a.preamble === b.preamble && sameItems([...a.history.messages()], [...b.history.messages()]);
}

function sameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** A strategy counts whole requests only, so its saving is shared among the stages as the built-in counter's is. */
function scaledTo(total: number, saved: readonly number[]): number[] {
  const sum = saved.reduce((a, b) => a + b);
  if (sum === 0) return STAGES.map((stage) => (stage === "request_transform" ? total : 0));
  return saved.map((share) => (share * total) / sum);
}
