import type { AgentRules } from "./agentRules";
import type { Context } from "../recordings/context";
import type { Scale } from "./counters/counter";
import type { Message } from "../recordings/message";
import { dropMemories, keepTopMemories, messagesBeforeLatestTurn } from "./stages/memory";
import { limitToolResults, toolLimitLookup, type LimitLookup } from "./stages/toolLimits";
import { cutToolResults } from "./stages/toolResultChars";

/** The reductions that change a message in the same way in every request that holds it. */
export interface MessageRules {
  toolLimits?: AgentRules["toolLimits"];
  topK?: number;
  maxChars?: number;
}

/** A message after each of those stages: what it weighs, and at the end what it is. */
interface Reduced {
  limited: number;
  remembered: number;
  cut: number;
  message: Message;
}

/** Running totals over a context. */
export interface Entry {
  context: Context;
  /** The context's last message, reduced. */
  message: Message;
  /** What the messages weigh after tool limits, then after memory, then after `max_tool_result_chars`. */
  limited: number;
  remembered: number;
  cut: number;
  /** The same over system messages alone, which outlive their turn. */
  pinned: Pinned | undefined;
}

export interface Pinned {
  message: Message;
  earlier: Pinned | undefined;
  count: number;
  remembered: number;
  cut: number;
}

/** Reduces and weighs each message once. Any request is then the difference of two running totals. */
export class Ledger {
  private readonly entries: (Entry | undefined)[];
  /** The messages that changed. One may stand in several contexts. */
  private readonly reduced = new Map<Message, Reduced>();
  private readonly limitOf?: LimitLookup;

  constructor(
    contexts: number,
    private readonly scale: Scale,
    private readonly rules: MessageRules = {},
  ) {
    this.entries = new Array<Entry | undefined>(contexts);
    const { toolLimits } = rules;
    if (toolLimits?.tier || toolLimits?.tool_limits) this.limitOf = toolLimitLookup(toolLimits);
  }

  /** `skipMemories` holds for the messages of the latest turn that no earlier request held. */
  entryFor(context: Context, skipMemories = false): Entry {
    const known = this.entries[context.id];
    if (known) return known;
    const missing: Context[] = [];
    for (let link: Context | undefined = context; link && !this.entries[link.id]; link = link.previous) {
      missing.push(link);
    }
    const spared = skipMemories ? messagesBeforeLatestTurn(context) : Infinity;
    for (const link of missing.reverse()) this.entries[link.id] = this.extend(link, link.length > spared);
    return this.entries[context.id]!;
  }

  /** What `message` weighs once it is reduced. */
  weightOf(message: Message, skipMemories: boolean): number {
    return this.reduce(message, skipMemories).cut;
  }

  private extend(context: Context, skipMemories: boolean): Entry {
    const earlier = context.previous && this.entries[context.previous.id];
    const { message, limited, remembered, cut } = this.reduce(context.message, skipMemories);
    let pinned = earlier?.pinned;
    if (message.role === "system") {
      pinned = {
        message,
        earlier: pinned,
        count: (pinned?.count ?? 0) + 1,
        remembered: (pinned?.remembered ?? 0) + remembered,
        cut: (pinned?.cut ?? 0) + cut,
      };
    }
    return {
      context,
      message,
      limited: (earlier?.limited ?? 0) + limited,
      remembered: (earlier?.remembered ?? 0) + remembered,
      cut: (earlier?.cut ?? 0) + cut,
      pinned,
    };
  }

  private reduce(original: Message, skipMemories: boolean): Reduced {
    const { scale, limitOf, rules } = this;
    const known = this.reduced.get(original);
    if (known) return known;
    const afterLimits = limitOf ? limitToolResults(original, limitOf) : original;
    const limited = scale.message(afterLimits);
    let afterMemory = afterLimits;
    if (skipMemories) afterMemory = dropMemories(afterLimits);
    else if (rules.topK !== undefined) afterMemory = keepTopMemories(afterLimits, rules.topK);
    const remembered = afterMemory === afterLimits ? limited : scale.message(afterMemory);
    const message = rules.maxChars === undefined ? afterMemory : cutToolResults(afterMemory, rules.maxChars);
    const result = { limited, remembered, cut: message === afterMemory ? remembered : scale.message(message), message };
    if (message !== original) this.reduced.set(original, result);
    return result;
  }
}
