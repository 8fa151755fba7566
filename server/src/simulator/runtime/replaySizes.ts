import { SMALLEST_MISS } from "../../prices/tariff";
import type { Assumptions } from "./assumptions";
import type { RuntimeSettings, SizedCall, SizedThread } from "./sizes";

const MINUTE_MS = 60_000;
/** What a call writes that only asks for a file. */
const SHORT_ANSWER = 150;

/** How a thread is run again. */
export interface Conditions extends RuntimeSettings {
  /** Tokens taken off the standing context. */
  fewer: number;
  /** Those of them that went behind a link, and may be fetched again. */
  linked?: number;
  /** A habit: after a break that empties the cache, a prompt over this size gives way to a new session. */
  afreshAbove?: number;
}

export interface Outcome {
  dollars: number;
  compactions: number;
  cutResults: number;
}

/**
 * What a thread would have cost. Each prompt grows as it was recorded to, and the cache misses where it did, so
 * conditions that change nothing give the bill, and what its compactions' summaries cost.
 */
export function replaySizes(
  thread: SizedThread,
  conditions: Conditions,
  assumed: Assumptions,
  onCall?: (call: SizedCall, soFar: Outcome, prompt: number) => void,
): Outcome {
  const { linked = 0, compactAt, cacheLife, caps = [], afreshAbove = Infinity } = conditions;
  const fewer = conditions.fewer - linked * assumed.fetchedBack;
  // Objects of one shape keep the loop quick.
  const alike = caps.map(({ tools, unit, most, preview = most }) => ({ tools, unit, most, preview }));
  const replay = new Replay(thread, { fewer, compactAt, cacheLife, caps: alike, afreshAbove }, assumed);
  thread.calls.forEach((call, index) => {
    replay.send(call, thread.calls[index - 1]);
    onCall?.(call, replay.outcome, replay.size);
  });
  return replay.outcome;
}

class Replay {
  readonly outcome: Outcome = { dollars: 0, compactions: 0, cutResults: 0 };
  /** The last prompt, as replayed. */
  size = 0;
  /** What the recording goes on to read again after a compaction that has been taken back. */
  private needless = 0;
  private wasHourLong = false;
  private readonly paysForWrites: boolean;
  private readonly cacheLife: Conditions["cacheLife"];

  constructor(
    { isMain, calls }: SizedThread,
    private readonly conditions: Conditions,
    private readonly assumed: Assumptions,
  ) {
    this.paysForWrites = calls.some(({ usage }) => usage.cacheWrite);
    this.cacheLife = isMain && this.paysForWrites ? conditions.cacheLife : undefined;
  }

  send(call: SizedCall, last: SizedCall | undefined): void {
    const { compactAt, afreshAbove = Infinity } = this.conditions;
    const { usage, restart } = call;
    const standing = Math.max(call.standing - this.conditions.fewer, call.standing / 10);
    const recorded = usage.input - (call.standing - standing);
    const isTakenBack = restart === "compaction" && compactAt !== undefined;
    const isKept = restart === "requested" || (restart === "compaction" && !isTakenBack);

    if (!last || isKept) {
      if (last) this.summarize(call, this.size, this.size);
      this.size = last ? Math.min(recorded, Math.max(this.size, standing)) : recorded;
      this.needless = 0;
      this.charge(call, this.size, this.warmOf(call, standing));
    } else {
      if (isTakenBack) this.needless += this.assumed.readAgain;
      const size = Math.max(this.size + (isTakenBack ? 0 : this.growthOf(call, last)), Math.min(recorded, standing));
      const read = isTakenBack ? this.size : this.heldOf(call, last, size, standing);
      const startsAfresh = size > afreshAbove && read < size / 2 && call.gapMs > 5 * MINUTE_MS;
      const isFull = size >= (compactAt ?? Infinity) && !call.isSpared;
      if (isFull && !startsAfresh) this.summarize(call, size, read);
      if (isFull || startsAfresh) this.startOver(call, standing, Math.min(read, standing), !startsAfresh);
      else this.charge(call, (this.size = size), read);
      if (isTakenBack) this.catchUp(call, -this.assumed.catchUpCalls);
    }
    if (usage.cacheWrite) this.wasHourLong = usage.cacheWriteHour > 0;
  }

  /** A cut result is shorter, but may be fetched again, which takes a call. */
  private growthOf(call: SizedCall, last: SizedCall): number {
    let growth = call.usage.input - last.usage.input;
    for (const cap of this.conditions.caps ?? []) {
      for (const result of call.results) {
        if (result[cap.unit] <= cap.most || !cap.tools.test(result.tool)) continue;
        growth -= result.tokens * (1 - (cap.preview ?? cap.most) / result[cap.unit]) * (1 - this.assumed.fetchedBack);
        this.catchUp(call, this.assumed.fetchedBack);
        this.outcome.cutResults += Number(call.isBilled);
      }
    }
    const spared = Math.min(this.needless, Math.max(0, growth) / 2);
    this.needless -= spared;
    return growth - spared;
  }

  /** How much of a prompt that continues the last one the cache holds, on average. */
  private heldOf(call: SizedCall, last: SizedCall, prompt: number, standing: number): number {
    const { input, cacheRead: read } = call.usage;
    const [sharedThen, shared] = [Math.min(input, last.usage.input), Math.min(prompt, this.size)];
    const isBreak = call.gapMs > 5 * MINUTE_MS;
    if (sharedThen - read < SMALLEST_MISS) {
      return isBreak && this.wasHourLong && this.cacheLife === "5m" ? 0 : shared - (sharedThen - read);
    }
    const kept = this.warmOf(call, standing, (shared - standing) / (sharedThen - call.standing || 1));
    const isBridged = isBreak && call.gapMs <= 60 * MINUTE_MS && !this.wasHourLong && this.cacheLife === "1h";
    return isBridged && !call.breaksCache && !call.restart ? shared - this.assumed.hourMisses * (shared - kept) : kept;
  }

  /** What the recorded call read from the cache, with the standing context at its new size and the rest scaled. */
  private warmOf({ usage: { cacheRead }, standing: recorded }: SizedCall, standing: number, scale = 1): number {
    return (Math.min(cacheRead, recorded) * standing) / (recorded || 1) + Math.max(0, cacheRead - recorded) * scale;
  }

  private summarize(call: SizedCall, prompt: number, read: number): void {
    const { isSummaryCached, summary } = this.assumed;
    const rates = call.ratesAt(prompt);
    const cached = isSummaryCached ? Math.min(read, prompt) : 0;
    if (!call.isBilled) return;
    this.outcome.dollars += cached * rates.cacheRead + (prompt - cached) * rates.input + summary * rates.output;
    this.outcome.compactions++;
  }

  /** The call is made on a summary, or on nothing, and the agent then reads again what it needs. */
  private startOver(call: SizedCall, standing: number, read: number, hasSummary: boolean): void {
    const { keeps, readAgain, catchUpCalls } = this.assumed;
    this.size =
      standing + (hasSummary ? keeps.tokens + keeps.share * Math.max(0, this.size - standing) : 0) + readAgain;
    this.needless = 0;
    this.charge(call, this.size, read);
    this.catchUp(call, catchUpCalls);
  }

  private catchUp(call: SizedCall, calls: number): void {
    const { cacheRead, output } = call.ratesAt(this.size);
    if (call.isBilled) this.outcome.dollars += calls * (this.size * cacheRead + SHORT_ANSWER * output);
  }

  private charge(call: SizedCall, prompt: number, held: number): void {
    if (!call.isBilled) return;
    const { input, cacheRead, cacheWrite, cacheWriteHour } = call.usage;
    const rates = call.ratesAt(prompt);
    const read = Math.min(Math.max(held, 0), prompt);
    const uncached = this.paysForWrites ? Math.min(prompt - read, input - cacheRead - cacheWrite) : prompt - read;
    const recordedHour = cacheWrite > 0 ? cacheWriteHour / cacheWrite : Number(this.wasHourLong);
    const hour = this.cacheLife ? Number(this.cacheLife === "1h") : recordedHour;
    const write = hour * rates.cacheWriteHour + (1 - hour) * rates.cacheWrite;
    this.outcome.dollars +=
      read * rates.cacheRead + uncached * rates.input + (prompt - read - uncached) * write + call.output * rates.output;
  }
}
