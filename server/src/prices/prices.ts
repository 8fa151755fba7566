import type { Call, Usage } from "../recordings/conversation";
import type { ConfiguredPrices } from "./configured";
import { listPrice, withoutReleaseTags, type ListPrice } from "./table";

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

/** API list prices: the configuration's, over the bundled table's. */
export class Prices {
  private readonly configured: Map<string, ListPrice>;
  /** By period and model. */
  private readonly found = new Map<string, ListPrice | undefined>();

  constructor(configured: ConfiguredPrices = {}) {
    this.configured = new Map(
      Object.entries(configured).map(([model, price]) => [
        model.trim().toLowerCase(),
        Object.fromEntries(Object.entries(price).map(([kind, dollars]) => [`${kind}_mtok`, dollars])),
      ]),
    );
  }

  /** What `call`'s model charged at its time (else today) for a prompt of that size. Nothing, if it has no price. */
  ratesOf({ model, time = Date.now() }: Pick<Call, "model" | "time">, promptTokens: number): Rates | undefined {
    const price = model === undefined ? undefined : this.priceOf(model, time);
    const input = perToken(price?.input_mtok, promptTokens);
    if (!price || input === undefined) return undefined;
    return {
      input,
      cacheRead: perToken(price.cache_read_mtok, promptTokens) ?? input,
      cacheWrite: perToken(price.cache_write_mtok, promptTokens) ?? input,
      cacheWriteHour: perToken(price.cache_write_1h_mtok, promptTokens) ?? 2 * input,
      output: perToken(price.output_mtok, promptTokens) ?? 0,
    };
  }

  private priceOf(model: string, time: number): ListPrice | undefined {
    const key = `${Math.floor(time / PERIOD_MS)} ${model}`;
    if (!this.found.has(key)) {
      const name = model.trim().toLowerCase();
      const configured = this.configured.get(name) ?? this.configured.get(withoutReleaseTags(name));
      this.found.set(key, configured ?? listPrice(name, new Date(time)));
    }
    return this.found.get(key);
  }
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
