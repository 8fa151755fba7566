import { UNNAMED_MODEL } from "../../../shared/src/usage";
import type { RunningTotal, SideCall, Usage } from "../recordings/conversation";
import { billedName, inputDollars, outputDollars, type Prices, type Rates } from "./prices";
import { withoutReleaseTags } from "./table";

const NO_RATES: Rates = { input: NaN, cacheRead: NaN, cacheWrite: NaN, cacheWriteHour: NaN, output: NaN };
/** A session's own dollars are one sum. These proportions, Anthropic's, only share it out among the kinds of token. */
export const PROPORTIONS: Rates = { input: 1, cacheRead: 0.1, cacheWrite: 1.25, cacheWriteHour: 2, output: 5 };

/** List prices, else what the sessions themselves say that they cost. */
export class Tariff {
  readonly unpriced = new Set<string>();
  readonly pricedBySessions = new Set<string>();
  private readonly implied = new Map<string, Rates>();

  constructor(private readonly prices: Prices) {}

  /** It prices the calls that come after it, also those of a session that is still running and has no total yet. */
  learn({ byModel }: RunningTotal): void {
    for (const [model, usage] of byModel) {
      const rates = impliedBy(usage);
      if (rates) this.implied.set(modelKey(model), rates);
    }
  }

  /** Each is `NaN` for a model with no price. `prompt` chooses the tier. */
  ratesOf(call: Omit<SideCall, "purpose">, prompt = call.usage.input): Rates {
    const { model = UNNAMED_MODEL, usage } = call;
    const listed = this.prices.ratesOf(call, prompt);
    if (listed) return listed;
    const own = impliedBy(usage) ?? this.implied.get(modelKey(model));
    (own ? this.pricedBySessions : this.unpriced).add(billedName(model, usage));
    return own ?? NO_RATES;
  }
}

/** In tokens. A smaller shortfall is the cache's granularity. */
export const SMALLEST_MISS = 2000;

/** In milliseconds: how long the cache keeps a prompt after `lastWrite`. OpenAI's keeps it longer from GPT-5.6 on. */
export function cacheLifeOf(model = "", lastWrite?: Usage): number {
  const isLongLived = Number(/gpt-(\d(?:\.\d)?)(?!\d)/.exec(model)?.[1]) >= 5.6;
  return 60_000 * (lastWrite?.cacheWriteHour ? 60 : isLongLived ? 30 : 5);
}

export function modelKey(model = UNNAMED_MODEL): string {
  return withoutReleaseTags(model.toLowerCase());
}

export function dollarsOf(usage: Usage, rates: Rates): number {
  return inputDollars(usage, rates) + outputDollars(usage, rates);
}

/** The dollars for each of a prompt's tokens from `start` to `end`. A cache holds the start of a prompt. */
export function rateBetween(usage: Usage, rates: Rates, start: number, end: number): number {
  const { input, cacheRead = 0 } = usage;
  const fresh =
    input > cacheRead
      ? (inputDollars(usage, rates) - cacheRead * rates.cacheRead) / (input - cacheRead)
      : rates.cacheRead;
  const cachedShare =
    end > start ? Math.min(1, Math.max(0, (cacheRead - start) / (end - start))) : Number(cacheRead > start);
  return cachedShare * rates.cacheRead + (1 - cachedShare) * fresh;
}

function impliedBy(usage: Usage): Rates | undefined {
  if (!usage.dollars) return undefined;
  const unit = usage.dollars / dollarsOf(usage, PROPORTIONS);
  const { input, cacheRead, cacheWrite, cacheWriteHour, output } = PROPORTIONS;
  return {
    input: unit * input,
    cacheRead: unit * cacheRead,
    cacheWrite: unit * cacheWrite,
    cacheWriteHour: unit * cacheWriteHour,
    output: unit * output,
  };
}
