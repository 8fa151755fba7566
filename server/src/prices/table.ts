import type * as Library from "@pydantic/genai-prices";

/** The release of @pydantic/genai-prices that is bundled, and its date. A test holds them to the lock file. */
export const PRICE_TABLE = { version: "0.1.13", date: "2026-10-15" };

/** Dollars per million tokens, by keys such as `input_mtok`. A price may rise with the size of the prompt. */
export type ListPrice = Library.ModelPrice;

/** What follows a model's name and leaves its price alone: a date, a channel, a revision, Claude Code's `[1m]`. */
const RELEASE_TAG = /\[1m\]$|[-@](?:20\d\d-?\d\d-?\d\d|\d\d-(?:20)?\d\d|00\d|latest|preview|v\d+(?::\d+)?)(?![a-z\d])/g;

export function withoutReleaseTags(model: string): string {
  return model.replace(RELEASE_TAG, "");
}

/** The bundled table's price for `model`, in lower case, as it stood at `time`. */
export function listPrice(model: string, time: Date): ListPrice | undefined {
  return lookUp(model, time)?.model_price;
}

/** The context window of `model`, in lower case. */
export function listedWindow(model: string): number | undefined {
  return lookUp(model, new Date())?.model.context_window;
}

function lookUp(model: string, time: Date): Library.PriceCalculation | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- A megabyte, read only once a price is wanted.
  const { calcPrice } = require("@pydantic/genai-prices") as typeof Library;
  for (const { name, providerId } of readingsOf(model.replace(/^(?:models|litellm_proxy)\/|\[1m\]$/g, ""))) {
    const found = calcPrice({}, name, { providerId, timestamp: time });
    if (found && isSameModel(name, found.model)) return found;
  }
  return undefined;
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
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]+|\d+/g) ?? [];
  const known = new Set(wordsOf(`${id} ${JSON.stringify(match)}`));
  return wordsOf(withoutReleaseTags(name)).every((word) => known.has(word));
}
