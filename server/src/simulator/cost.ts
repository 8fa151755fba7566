import { billedName, inputDollars, Prices } from "../prices/prices";
import { usesAnthropic, type Call, type Conversation, type Usage } from "../recordings/conversation";
import { remembered } from "../remembered";
import type { Measured } from "./measured";
import type { PreparedCall } from "./pipeline";
import type { Policy } from "./policy";
import { PromptCache, type CacheView } from "./promptCache";

/** For a model with no price. */
const USUAL = { read: 0.1, anthropicWrite: 1.25 };
const LIST_PRICES = new Prices();

export interface Cost {
  /** In uncached-token equivalents. */
  tokens: number;
  dollars: number;
}

const hasUsage = remembered(({ calls }: Conversation) => calls.some(({ usage }) => usage?.input));

/** Adds up what input costs: as it was billed where that is recorded, and as a perfect cache would bill it elsewhere. */
export class CostMeter {
  readonly before: Cost = { tokens: 0, dollars: 0 };
  readonly after: Cost = { tokens: 0, dollars: 0 };
  /** The models that have no price. */
  readonly unpriced = new Set<string>();
  /** Whether the dollars cover every call. */
  isPriced = true;
  private readonly caches: Record<"before" | "after", PromptCache>;

  constructor(
    private readonly measured: Measured,
    private readonly relative: Policy["cache"],
    readonly prices = LIST_PRICES,
    private readonly defaultModel?: string,
  ) {
    this.caches = { before: new PromptCache(measured.counter), after: new PromptCache(measured.counter) };
  }

  add(call: Call, prepared: PreparedCall): void {
    const billed = call.usage?.input ? call.usage : undefined;
    // Among calls that have a bill, one that failed without any was not charged.
    if (!billed && call.failed && hasUsage(this.measured.conversation)) return;
    if (billed && prepared.after.replayed) {
      for (const cost of [this.before, this.after]) this.charge(cost, call, billed);
      this.after.tokens += prepared.after.replayed.extra.tokens;
      this.after.dollars += prepared.after.replayed.extra.dollars;
      return;
    }
    const before = this.caches.before.send(call, prepared.before);
    const after = this.caches.after.send(call, prepared.after);
    this.charge(this.before, call, billed ?? modelled(before));
    this.charge(this.after, call, billed ? rebilled(billed, before, after) : modelled(after));
    if (prepared.after.sideInput) this.charge(this.after, call, { input: prepared.after.sideInput });
  }

  /** What one more call would cost after `call`, which reads its prompt from the cache and adds `fetched` tokens. */
  ofExtraCall(call: Call, prompt: number, fetched: number): number {
    const cost = { tokens: 0, dollars: 0 };
    this.charge(cost, call, modelled({ tokens: prompt + fetched, shared: prompt }));
    return cost.tokens;
  }

  private charge(cost: Cost, call: Call, usage: Usage): void {
    const model = call.model ?? this.defaultModel;
    const rates = this.prices.ratesOf({ model, time: call.time, usage: call.usage }, usage.input);
    const relativeOf = (rate?: number): number | undefined => (rates?.input ? rate! / rates.input : undefined);
    const { read, write } = this.relative ?? {};
    const usualWrite = usesAnthropic(this.measured.conversation, call) ? USUAL.anthropicWrite : 1;
    cost.tokens += inputDollars(usage, {
      input: 1,
      cacheRead: read ?? relativeOf(rates?.cacheRead) ?? USUAL.read,
      cacheWrite: write ?? relativeOf(rates?.cacheWrite) ?? usualWrite,
      cacheWriteHour: write ?? relativeOf(rates?.cacheWriteHour) ?? usualWrite,
      output: 0,
    });
    if (rates) cost.dollars += inputDollars(usage, rates);
    else this.isPriced = false;
    if (!rates && model) this.unpriced.add(billedName(model, call.usage));
  }
}

function modelled({ tokens, shared }: Pick<CacheView, "tokens" | "shared">): Usage {
  return { input: tokens, cacheRead: shared, cacheWrite: tokens - shared };
}

/** The bill for a request that went from `before` to `after`: the cache misses as it did, and where the policy breaks it. */
function rebilled(billed: Usage, before: CacheView, after: CacheView): Usage {
  if (before.tokens === after.tokens && before.shared === after.shared) return billed;
  const { input, cacheRead = 0, cacheWrite = 0, cacheWriteHour = 0 } = billed;
  // The policy's counter need not be the provider's.
  const rate = input / before.tokens;
  const read = rate * readAfter(cacheRead / rate, before, after);
  const unread = rate * after.tokens - read;
  // What is not read is written, or not, in the proportions of the bill.
  const times = input > cacheRead ? unread / (input - cacheRead) : undefined;
  return {
    input: read + unread,
    cacheRead: read,
    cacheWrite: times === undefined ? unread : times * cacheWrite,
    cacheWriteHour: (times ?? 0) * cacheWriteHour,
  };
}

/** The cache held the first `read` tokens of the recorded prompt. This is how many it would hold of the reduced one. */
function readAfter(read: number, before: CacheView, after: CacheView): number {
  if (read >= before.shared) {
    // It held more than the last request explains: another session, or one before the recording, had left it there.
    const [newBefore, newAfter] = [before.tokens - before.shared, after.tokens - after.shared];
    return after.shared + (read - before.shared) * Math.min(1, newAfter / (newBefore || 1));
  }
  if (read <= before.head || after.shared <= after.head) return Math.min(read, after.shared);
  const shareOfMessages = (read - before.head) / (before.shared - before.head);
  return after.head + shareOfMessages * (after.shared - after.head);
}
