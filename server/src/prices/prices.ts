import { getOrMake } from "../../../shared/src/collections";
import type { Call, Usage } from "../recordings/conversation";
import type { ConfiguredPrices } from "./configured";
import { IN_ONE_REGION, listPrice, tierPrice, withoutReleaseTags, type ListPrice } from "./table";

/** Dollars for one token of each kind. */
export interface Rates {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  cacheWriteHour: number;
  output: number;
}

/** The table's prices change at most this often: some providers charge less at night. */
const PERIOD_MS = 30 * 60_000;

/** Anthropic's fast mode, as a multiple of every price. */
const FAST_MODE: [model: RegExp, factor: number][] = [
  [/opus-4[-.][67]$/, 6],
  [/opus-(?:4[-.]8|5|5[-.]5)$/, 2],
];
/** For a model of which the table has no such tier. */
const USUAL_TIERS: Record<string, number> = { priority: 2, fast: 2, flex: 0.5, batch: 0.5 };

/** The model, and its tier if that has a price of its own. `prices` can be given under this name. */
export function billedName(model: string, usage?: Pick<Usage, "tier">): string {
  return usage?.tier && Object.hasOwn(USUAL_TIERS, usage.tier) ? `${model} ${usage.tier}` : model;
}

/** API list prices: the configuration's, over the bundled table's. */
export class Prices {
  private readonly configured: Map<string, ListPrice>;
  private readonly found = new Map<string, { price: ListPrice; factor: number } | undefined>();

  constructor(configured: ConfiguredPrices = {}) {
    this.configured = new Map(
      Object.entries(configured).map(([model, price]) => [
        model.trim().toLowerCase(),
        Object.fromEntries(Object.entries(price).map(([kind, dollars]) => [`${kind}_mtok`, dollars])),
      ]),
    );
  }

  /** What `call`'s model charged at its time (else today) for a prompt of that size. Nothing, if it has no price. */
  ratesOf(call: Pick<Call, "model" | "time" | "usage">, promptTokens: number): Rates | undefined {
    const { model, time = Date.now(), usage } = call;
    if (model === undefined) return undefined;
    const key = `${Math.floor(time / PERIOD_MS)} ${model} ${usage?.tier}`;
    const found = getOrMake(this.found, key, () => this.priceOf(model.trim().toLowerCase(), time, usage));
    const input = perToken(found?.price.input_mtok, promptTokens);
    if (!found || input === undefined) return undefined;
    const factor = found.factor * (usage?.region ? IN_ONE_REGION : 1);
    const rate = (kind: string, otherwise: number): number =>
      factor * (perToken(found.price[kind], promptTokens) ?? otherwise);
    return {
      input: factor * input,
      cacheRead: rate("cache_read_mtok", input),
      cacheWrite: rate("cache_write_mtok", input),
      cacheWriteHour: rate("cache_write_1h_mtok", 2 * input),
      output: rate("output_mtok", 0),
    };
  }

  private priceOf(model: string, time: number, usage?: Usage): ReturnType<typeof this.found.get> {
    const configured = (of?: Usage): ListPrice | undefined =>
      this.configured.get(billedName(model, of)) ?? this.configured.get(billedName(withoutReleaseTags(model), of));
    const own = configured(usage);
    if (own) return { price: own, factor: 1 };
    const price = configured() ?? listPrice(model, new Date(time));
    const factor = billedName(model, usage) === model ? 1 : tierFactor(model, usage!.tier!);
    return price && factor ? { price, factor } : undefined;
  }
}

/** The table has no history of its tiers, so today's ratio holds for earlier calls too. */
function tierFactor(model: string, tier: string): number | undefined {
  if (tier === "fast" && model.includes("claude"))
    return FAST_MODE.find(([models]) => models.test(withoutReleaseTags(model)))?.[1];
  const [inTier, usual] = [tierPrice(model, tier), listPrice(model, new Date())].map((each) =>
    perToken(each?.input_mtok, 0),
  );
  return inTier && usual ? inTier / usual : USUAL_TIERS[tier];
}

/** A long prompt moves the whole call to the higher tier, not just the tokens past its start. */
function perToken(price: ListPrice[string], promptTokens: number): number | undefined {
  if (price === undefined) return undefined;
  if (typeof price === "number") return price / 1e6;
  return (price.tiers.findLast(({ start }) => promptTokens > start)?.price ?? price.base) / 1e6;
}

export function inputDollars(
  { input, cacheRead = 0, cacheWrite = 0, cacheWriteHour = 0 }: Usage,
  rates: Rates,
): number {
  return (
    (input - cacheRead - cacheWrite) * rates.input +
    cacheRead * rates.cacheRead +
    (cacheWrite - cacheWriteHour) * rates.cacheWrite +
    cacheWriteHour * rates.cacheWriteHour
  );
}

export function outputDollars({ output = 0 }: Usage, rates: Rates): number {
  return output * rates.output;
}
