import type * as Library from "@pydantic/genai-prices";
import { getOrMake } from "../../../shared/src/collections";
import recent from "./recent.json";

/** The release of @pydantic/genai-prices that is bundled, and its date. A test holds them to the lock file. */
export const PRICE_TABLE = { version: "0.1.13", date: "2026-10-15" };

/** Dollars per million tokens, by keys such as `input_mtok`. A price may rise with the size of the prompt. */
export type ListPrice = Library.ModelPrice;

/** The makers' current models, for those that are newer than the table. `npm run prices` writes them. */
const RECENT = new Map<string, { window: number; price: ListPrice }>(Object.entries(recent.models));

/** What follows a model's name and leaves its price alone: a date, a channel, a revision, Claude Code's `[1m]`. */
const RELEASE_TAG = /\[1m\]$|[-@](?:20\d\d-?\d\d-?\d\d|\d\d-(?:20)?\d\d|00\d|latest|preview|v\d+(?::\d+)?)(?![a-z\d])/g;
/** What a cloud or a proxy puts around a name: Bedrock's ARN, Vertex's resource path and its `@default`. */
const WRAPPING = /^(?:.*\barn:aws[^/]*|(?:.*\/)?models|litellm_proxy)\/|(?:@default)?(?:\[1m\])?$/g;
const MAKER = /^(?:anthropic|openai|openai-codex|google|gemini|vertex_ai)[/:]/;
const BEDROCK = /^(?:bedrock\/)?(?:[a-z-]+\.)?anthropic\./;

/** What Anthropic and Bedrock charge for a call that stays in one region, as a multiple of every price. */
export const IN_ONE_REGION = 1.1;

export function withoutReleaseTags(model: string): string {
  return model.replace(WRAPPING, "").replace(RELEASE_TAG, "");
}

const DAY_MS = 24 * 60 * 60_000;
const datedPrices = new Map<string, ListPrice | undefined>();

/** The bundled price for `model`, in lower case, as it stood at `time`. */
export function listPrice(model: string, time: Date): ListPrice | undefined {
  const found = lookUp(model);
  if (!found || !Array.isArray(found.model.prices)) return found?.model_price ?? recentModel(model)?.price;
  // Asking takes long, and most prices change only from one day to the next.
  const isHourly = found.model.prices.some(({ constraint }) => constraint?.type === "time_of_date");
  const key = `${model} ${isHourly ? time.getTime() : Math.floor(time.getTime() / DAY_MS)}`;
  return getOrMake(datedPrices, key, () => {
    const provider = { ...found.provider, models: [{ ...found.model, match: { equals: "it" } }] };
    return library().calcPrice({}, "it", { provider, timestamp: time })?.model_price;
  });
}

/** The context window of `model`, in lower case. A current model's repeats the table's, so that a check need not load that. */
export function listedWindow(model: string): number | undefined {
  return RECENT.get(model)?.window ?? tableWindow(model) ?? recentModel(model)?.window;
}

export function tableWindow(model: string): number | undefined {
  return lookUp(model)?.model.context_window;
}

/** The names of the main makers' models. */
export function listedModels(): string[] {
  const providers = ["anthropic", "openai", "google"].map((providerId) => library().findProvider({ providerId }));
  return [...RECENT.keys(), ...providers.flatMap((provider) => provider?.models.map(({ id }) => id) ?? [])];
}

/** Today's price for a tier of service such as `flex`, if the table has one. */
export function tierPrice(model: string, tier: string): ListPrice | undefined {
  return lookUp(model)?.model.price_variants?.findLast(({ when }) => Object.values(when).includes(tier))?.prices;
}

function recentModel(model: string): ReturnType<typeof RECENT.get> {
  const unwrapped = model.replace(WRAPPING, "");
  const onBedrock = BEDROCK.exec(unwrapped)?.[0];
  const name = unwrapped.replace(onBedrock ?? MAKER, "");
  const found = RECENT.get(name) ?? [...RECENT].find(([id]) => spelling(id) === spelling(name))?.[1];
  if (!found || !onBedrock || onBedrock.includes("global.")) return found;
  const raised = (key: string, value: unknown): unknown =>
    typeof value === "number" && key !== "start" ? value * IN_ONE_REGION : value;
  return { ...found, price: JSON.parse(JSON.stringify(found.price), raised) as ListPrice };
}

function library(): typeof Library {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- A megabyte, read only once a price is wanted.
  return require("@pydantic/genai-prices") as typeof Library;
}

const entries = new Map<string, Library.PriceCalculation | undefined>();

function lookUp(model: string): Library.PriceCalculation | undefined {
  return getOrMake(entries, model, () => search(model));
}

function search(model: string): Library.PriceCalculation | undefined {
  let alias: Library.PriceCalculation | undefined;
  for (const { name, providerId } of readingsOf(model.replace(WRAPPING, ""))) {
    const found = library().calcPrice({}, name, { providerId });
    if (!found || !isSameModel(name, found.model)) continue;
    // A model's own entry beats one that only answers to its name.
    if (spelling(found.model.id) === spelling(name)) return found;
    alias ??= found;
  }
  return alias;
}

/** A name may be bare, or Bedrock's, or have its provider in front as in LiteLLM, Pydantic AI and OpenRouter. */
function readingsOf(model: string): { name: string; providerId?: string }[] {
  if (/^(?:[a-z-]+\.)+[a-z]/.test(model)) return [{ name: model, providerId: "aws" }];
  const [, providerId, name] = /^([\w-]+)[/:](.+)$/.exec(model) ?? [];
  if (!name) return [{ name: model }];
  return [{ name, providerId }, { name: model }, { name: model, providerId: "openrouter" }];
}

/** The table matches by prefix, so it would give `gemini-3.6-flash-lite` the price of `gemini-3.6-flash`. */
function isSameModel(name: string, { id, match }: Library.ModelInfo): boolean {
  const known = new Set(wordsOf(`${id} ${JSON.stringify(match)}`));
  return wordsOf(withoutReleaseTags(name)).every((word) => known.has(word));
}

function spelling(name: string): string {
  return wordsOf(withoutReleaseTags(name)).join(" ");
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z]+|\d+/g) ?? [];
}
