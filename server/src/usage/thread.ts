import { countUp, sum } from "../../../shared/src/collections";
import type { CacheMiss } from "../../../shared/src/usage";
import type { Rates } from "../prices/prices";
import { cacheLifeOf, rateBetween, SMALLEST_MISS } from "../prices/tariff";
import type { Usage } from "../recordings/conversation";
import type { DigestCall } from "../recordings/digest/digest";
import type { Invocation } from "../recordings/digest/invocations";
import type { PartKey } from "../recordings/parts";
import { Amount } from "./amount";
import type { Carriage } from "./items";

/** One agent's calls, in order: what filled each prompt, what missed the cache, and what a token cost to carry. */
export class Thread {
  /** For one token of the standing context, over all the calls so far. */
  readonly standing = new Amount();
  /** The same for one token of the history. */
  private readonly historyRate = new Amount();
  private readonly history = new Map<PartKey, number>();
  private historySize = 0;
  private last?: DigestCall;
  private lastWrite?: Usage;
  /** What they bring in is new in the next prompt. */
  private readonly arriving: Invocation[] = [];
  private readonly carried: { invocation: Invocation; first: number; from: Amount }[] = [];

  /** `invocations` gets each one once its cost is known. */
  constructor(private readonly invocations: Carriage["invocations"]) {}

  /** For each call with usage, also one that is not charged here. Gives what it sent again and did not read from the cache. */
  follow(call: DigestCall): Pick<CacheMiss, "tokens" | "cause"> | undefined {
    const { last, lastWrite, history } = this;
    const { input, cacheRead, cacheWrite } = call.usage!;
    if (call.restart) this.dropHistory();
    else for (const [part, tokens] of last!.prompt!.added) countUp(history, part, tokens);
    this.historySize = call.prompt!.added.reduce((rest, [, tokens]) => rest - tokens, input - call.prompt!.standing);
    const before = sum(history.values());
    if (before > this.historySize)
      for (const [part, tokens] of history) history.set(part, (tokens * this.historySize) / before);
    this.last = call;
    if (cacheWrite) this.lastWrite = call.usage;
    // A provider that does not report its cache may still have one.
    if (!last || cacheRead === undefined) return undefined;
    const tokens = Math.min(input, last.usage!.input) - cacheRead;
    return tokens < SMALLEST_MISS ? undefined : { tokens, cause: causeOf(last, call, lastWrite) };
  }

  note(invocations: readonly Invocation[] = []): void {
    this.arriving.push(...invocations);
  }

  /** Shares the input of the call that was last followed among the parts of its prompt. */
  charge(call: DigestCall, rates: Rates, charge: (part: PartKey, tokens: number, dollars: number) => void): void {
    const [usage, { standing, added }] = [call.usage!, call.prompt!];
    const historyEnd = standing + this.historySize;
    const standingRate = rateBetween(usage, rates, 0, standing);
    const historyRate = rateBetween(usage, rates, standing, historyEnd);
    const addedRate = rateBetween(usage, rates, historyEnd, usage.input);
    charge("standing", standing, standing * standingRate);
    for (const [part, tokens] of this.history) charge(part, tokens, tokens * historyRate);
    for (const [part, tokens] of added) charge(part, tokens, tokens * addedRate);
    this.standing.add(standingRate);
    this.historyRate.add(historyRate);
    const from = this.historyRate.since();
    for (const invocation of this.arriving.splice(0)) this.carried.push({ invocation, first: addedRate, from });
  }

  finish(): void {
    this.dropHistory();
    for (const invocation of this.arriving.splice(0)) this.invocations.push({ invocation, carried: new Amount() });
  }

  private dropHistory(): void {
    this.history.clear();
    for (const { invocation, first, from } of this.carried.splice(0)) {
      this.invocations.push({ invocation, carried: this.historyRate.since(from).add(first) });
    }
  }
}

function causeOf(last: DigestCall, call: DigestCall, lastWrite: Usage | undefined): CacheMiss["cause"] {
  if (last.model !== call.model) return "model_changed";
  if (call.restart === "compaction") return "compaction";
  if (call.time && last.time && call.time - last.time > cacheLifeOf(call.model, lastWrite)) return "idle";
  return call.restart || call.hasNewPreamble ? "prefix_changed" : "unknown";
}
