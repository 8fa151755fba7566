import { totalCost, type CacheMiss, type UsagePart, type UsageReport } from "../../../shared/src/usage";
import type { Prices, Rates } from "../prices/prices";
import { PRICE_TABLE } from "../prices/table";
import { dollarsOf, rateBetween, Tariff } from "../prices/tariff";
import type { SideCall, Usage } from "../recordings/conversation";
import type { DigestCall } from "../recordings/digest/digest";
import { TextCounts } from "../recordings/digest/textCounts";
import { kindAndName } from "../recordings/parts";
import { Amount } from "./amount";
import { ItemLedger, type Carriage } from "./items";
import { Remainders } from "./remainders";
import { keyOfCall, type Recorded } from "./sessions";
import type { ProjectSubject } from "./subjects";
import { Thread } from "./thread";

type PartKey = UsagePart["kind"] | `${UsagePart["kind"]} ${string}`;

/** Adds up conversations one at a time, and keeps none of them. */
export class Tally {
  private readonly counts = { sessions: 0, calls: 0, calls_without_usage: 0 };
  private readonly usage = { uncached_input: 0, cache_read: 0, cache_write: 0, output: 0 };
  private readonly parts = new Map<PartKey, { tokens: number; amount: Amount }>();
  private readonly misses: CacheMiss[] = [];
  private readonly warnings = new Map<string, UsageReport["warnings"][number]>();
  private readonly remainders = new Remainders();
  /** By call: the output that was counted for one that may record too little. A later file may hold more of it. */
  private readonly unfinished = new Map<string, { recorded: number; estimated: number }>();
  private readonly tariff: Tariff;
  private readonly ledger: ItemLedger;
  private lastSession?: string;

  constructor(prices: Prices, subjects: readonly ProjectSubject[], counts = new TextCounts()) {
    this.tariff = new Tariff(prices);
    this.ledger = new ItemLedger(subjects, counts);
  }

  add(recorded: Recorded): void {
    const { digest, own, path, session } = recorded;
    const { calls, sideCalls, runningTotal, isSubagent } = digest;
    if (runningTotal) this.tariff.learn(runningTotal);
    this.remainders.noteTotal(session, digest);
    for (const call of own) if (call.usage) this.remainders.noteCounted(session, call.model, call.usage);
    for (const call of sideCalls) if (own.has(call)) this.addSideCall(call);
    const carriage = this.addCalls(recorded);
    if (!calls.some((call) => own.has(call))) return;
    if (!isSubagent || (this.counts.sessions === 0 && this.lastSession !== session)) this.counts.sessions++;
    this.lastSession = session;
    this.ledger.add(recorded, carriage);
    for (const message of digest.warnings) {
      const kind = message.replace(/\d+|s\b|: .*/g, "");
      const known = this.warnings.get(kind) ?? { path, message, files: 0 };
      this.warnings.set(kind, { ...known, files: known.files + 1 });
    }
  }

  /** Ends the tally. Running totals that began before `since` are left out. */
  report(since: number): Omit<UsageReport, "skipped"> {
    for (const { total, ...call } of this.remainders.all(since)) {
      this.tariff.learn(total!);
      // It is the sum of many calls, and no long prompt.
      this.addSideCall(call, 0);
    }
    const parts = [...this.parts]
      .filter(([, { tokens }]) => tokens >= 0.5)
      .map(([key, { tokens, amount }]): UsagePart => {
        const [kind, name] = kindAndName<UsagePart["kind"]>(key);
        return { kind, name, tokens: Math.round(tokens), ...amount.cost };
      });
    const isUnknown = this.counts.calls > 0 && parts.length === 0;
    const dearestFirst = (a: UsagePart | CacheMiss, b: typeof a): number =>
      b.priced_dollars - a.priced_dollars || b.tokens - a.tokens;
    return {
      version: 1,
      ...this.counts,
      calls_with_output_in_doubt: this.unfinished.size,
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

  private addCalls({ digest: { agents, calls }, own, path, session }: Recorded): Carriage {
    const invocations: Carriage["invocations"] = [];
    const threads = agents.map(() => new Thread(invocations));
    calls.forEach((call, index) => {
      const { model, time, usage } = call;
      const thread = threads[call.thread]!;
      const miss = usage && thread.follow(call);
      if (!own.has(call)) return usage && this.completeOutput(call, usage, session);
      this.counts.calls++;
      thread.note(call.asked);
      if (usage) {
        const rates = this.tariff.ratesOf({ model, time, usage });
        thread.charge(call, rates, this.charge);
        this.addUsage(usage);
        this.addOutput(call, rates, session);
        if (miss) this.misses.push({ path, call: index + 1, ...miss, ...missCost(miss.tokens, usage, rates) });
      } else this.counts.calls_without_usage++;
      thread.note(call.invoked);
    });
    for (const thread of threads) thread.finish();
    return { standing: calls.some(({ usage }) => usage) ? threads[0]!.standing : Amount.of(NaN), invocations };
  }

  /** Charges what the call's output has beyond `counted`. */
  private addOutput(call: DigestCall, rates: Rates, session: string, counted = { recorded: 0, estimated: 0 }): void {
    const recorded = Math.max(counted.recorded, call.usage!.output ?? 0);
    // A running total holds the true output.
    const isEstimated = call.estimatedOutput !== undefined && !this.remainders.hasTotal(session);
    const estimated = isEstimated
      ? Math.max(recorded, call.estimatedOutput!, counted.recorded + counted.estimated) - recorded
      : 0;
    this.charge("output", recorded - counted.recorded, (recorded - counted.recorded) * rates.output);
    this.charge("estimated_output", estimated - counted.estimated, (estimated - counted.estimated) * rates.output);
    if (call.estimatedOutput !== undefined) this.unfinished.set(keyOfCall(call), { recorded, estimated });
    else if (this.unfinished.size > 0) this.unfinished.delete(keyOfCall(call));
  }

  /** A file may have been copied while a response streamed. */
  private completeOutput(call: DigestCall, usage: Usage, session: string): void {
    const counted = this.unfinished.get(keyOfCall(call));
    if (!counted) return;
    const more = { input: 0, output: Math.max(0, (usage.output ?? 0) - counted.recorded) };
    this.addUsage(more);
    this.remainders.noteCounted(session, call.model, more);
    this.addOutput(call, this.tariff.ratesOf({ ...call, usage }), session, counted);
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

  private readonly charge = (key: PartKey, tokens: number, dollars: number): void => {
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
