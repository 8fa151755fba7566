import { totalCost, type CacheMiss, type UsagePart, type UsageReport } from "../../../shared/src/usage";
import { outputDollars, type Prices, type Rates } from "../prices/prices";
import { PRICE_TABLE } from "../prices/table";
import type { Call, Conversation, SideCall, Usage } from "../recordings/conversation";
import { Amount } from "./amount";
import { ItemLedger, type Carriage } from "./items";
import type { PartKey } from "./prompt";
import { Remainders } from "./remainders";
import { SeenCalls } from "./seenCalls";
import type { ProjectSubject } from "./subjects";
import { dollarsOf, rateBetween, Tariff } from "./tariff";
import { Thread, type Charge } from "./thread";

/** The session that a conversation is part of. */
export interface Session {
  id: string;
  /** When the conversation's file last changed. */
  modified: number;
}

/** Adds up conversations one at a time, and keeps none of them. */
export class Tally {
  private readonly counts = { sessions: 0, calls: 0, calls_without_usage: 0, calls_with_output_in_doubt: 0 };
  private readonly usage = { uncached_input: 0, cache_read: 0, cache_write: 0, output: 0 };
  private readonly parts = new Map<PartKey, { tokens: number; amount: Amount }>();
  private readonly misses: CacheMiss[] = [];
  private readonly warnings = new Map<string, UsageReport["warnings"][number]>();
  private readonly remainders = new Remainders();
  private readonly seen = new SeenCalls();
  private readonly tariff: Tariff;
  private readonly ledger: ItemLedger;
  private lastSession?: string;

  /** Calls before `since` are left out. */
  constructor(
    prices: Prices,
    subjects: readonly ProjectSubject[],
    private readonly since = 0,
  ) {
    this.tariff = new Tariff(prices);
    this.ledger = new ItemLedger(subjects);
  }

  /** A session's own conversation comes first, and then those of its subagents. */
  add(conversation: Conversation, session: Session): void {
    const { calls, sideCalls, runningTotal, isSubagent } = conversation;
    if (runningTotal) this.tariff.learn(runningTotal);
    this.remainders.noteTotal(session.id, conversation);
    const fresh = new Set([...calls, ...sideCalls].filter((call) => this.claim(call)));
    for (const call of fresh) {
      if (call.usage) this.remainders.noteCounted(session.id, call.model, call.usage);
    }
    for (const call of sideCalls) if (fresh.has(call)) this.addSideCall(call);
    if (!calls.some((call) => fresh.has(call))) return;
    if (!isSubagent || (this.counts.sessions === 0 && this.lastSession !== session.id)) this.counts.sessions++;
    this.lastSession = session.id;
    this.ledger.add(conversation, this.addCalls(conversation, fresh), session);
    for (const message of conversation.warnings) {
      const kind = message.replace(/\d+|s\b|: .*/g, "");
      const known = this.warnings.get(kind) ?? { path: conversation.path, message, files: 0 };
      this.warnings.set(kind, { ...known, files: known.files + 1 });
    }
  }

  /** Ends the tally. */
  report(): Omit<UsageReport, "skipped"> {
    for (const { total, ...call } of this.remainders.all(this.since)) {
      this.tariff.learn(total!);
      // It is the sum of many calls, and no long prompt.
      this.addSideCall(call, 0);
    }
    const parts = [...this.parts]
      .filter(([, { tokens }]) => tokens >= 0.5)
      .map(([key, { tokens, amount }]): UsagePart => {
        const [, kind, name = null] = /^(\S+)(?: ([^]*))?$/.exec(key)!;
        return { kind: kind as UsagePart["kind"], name, tokens: Math.round(tokens), ...amount.cost };
      });
    const isUnknown = this.counts.calls > 0 && parts.length === 0;
    const dearestFirst = (a: UsagePart | CacheMiss, b: typeof a): number =>
      b.priced_dollars - a.priced_dollars || b.tokens - a.tokens;
    return {
      version: 1,
      ...this.counts,
      usage: this.usage,
      ...(isUnknown ? Amount.of(NaN).cost : totalCost(parts)),
      unpriced: [...this.tariff.unpriced].sort(),
      priced_by_sessions: [...this.tariff.pricedBySessions].sort(),
      prices_date: PRICE_TABLE.date,
      parts: parts.sort(dearestFirst),
      cache_misses: this.misses.sort(dearestFirst),
      items: this.ledger.items(),
      items_not_loaded: this.ledger.countNotLoaded(),
      warnings: [...this.warnings.values()],
    };
  }

  /** Whether the call is one to count, which it is only the first time. */
  private claim(call: Call | SideCall): boolean {
    // A fork's copy of a call may have had its usage blanked.
    if ("copiedFrom" in call && call.copiedFrom && !call.usage) return false;
    return (call.time ?? Infinity) >= this.since && (!call.id || this.seen.add(call.id, call.usage?.input));
  }

  private addCalls(conversation: Conversation, fresh: ReadonlySet<unknown>): Carriage {
    const threads = new Map<string, Thread>();
    const invocations: Carriage["invocations"] = [];
    for (const call of conversation.calls) {
      const thread = threads.get(call.thread) ?? new Thread(conversation, invocations);
      threads.set(call.thread, thread);
      const { usage, number } = call;
      const miss = usage && thread.follow(call);
      if (!fresh.has(call)) continue;
      this.counts.calls++;
      thread.noteAsked(call);
      if (usage) {
        const rates = this.tariff.ratesOf({ model: call.model, time: call.time, usage });
        thread.charge(call, rates, this.charge);
        this.addOutput(usage, rates);
        if (miss)
          this.misses.push({ path: conversation.path, call: number, ...miss, ...missCost(miss.tokens, usage, rates) });
      } else this.counts.calls_without_usage++;
      thread.noteAnswered(call);
    }
    for (const thread of threads.values()) thread.finish();
    const isBilled = conversation.calls.some(({ usage }) => usage);
    return { standing: isBilled ? threads.get(conversation.calls[0]!.thread)!.standing : Amount.of(NaN), invocations };
  }

  private addOutput(usage: Usage, rates: Rates): void {
    this.charge("output", usage.output ?? 0, outputDollars(usage, rates));
    if (usage.outputIsLowerBound) this.counts.calls_with_output_in_doubt++;
    this.addUsage(usage);
  }

  private addSideCall(call: SideCall, prompt?: number): void {
    const { purpose, usage } = call;
    this.charge(
      `side_call ${purpose}`,
      usage.input + (usage.output ?? 0),
      dollarsOf(usage, this.tariff.ratesOf(call, prompt)),
    );
    this.addUsage(usage);
  }

  private addUsage({ input, cacheRead = 0, cacheWrite = 0, output = 0 }: Usage): void {
    this.usage.uncached_input += input - cacheRead - cacheWrite;
    this.usage.cache_read += cacheRead;
    this.usage.cache_write += cacheWrite;
    this.usage.output += output;
  }

  private readonly charge: Charge = (key, tokens, dollars) => {
    if (tokens === 0) return;
    let part = this.parts.get(key);
    if (!part) this.parts.set(key, (part = { tokens: 0, amount: new Amount() }));
    part.tokens += tokens;
    part.amount.add(dollars);
  };
}

/** What the tokens cost above a read. */
function missCost(tokens: number, usage: Usage, rates: Rates): Pick<CacheMiss, "dollars" | "priced_dollars"> {
  return Amount.of(tokens * (rateBetween(usage, rates, usage.cacheRead ?? 0, usage.input) - rates.cacheRead)).cost;
}
