import * as z from "zod";
import type { Call, Usage } from "./conversation";
import { asObject, asText, objectsIn, valueAt, type JsonObject } from "./json/values";

export type Warn = (warning: string) => void;

const count = z.int().min(0);
const figuresSchema = z.object({
  input: count,
  cacheRead: count.nullish(),
  cacheWrite: count.nullish(),
  cacheWriteHour: count.nullish(),
  output: count.nullish(),
  reasoning: count.nullish(),
});
type Figures = Partial<Record<keyof z.input<typeof figuresSchema>, unknown>>;

/** For providers whose input figure leaves the cache out. Missing, invalid and all-zero usage are all unknown. */
export function usageBesideCache(figures: Figures, warn: Warn): Usage | undefined {
  const usage = validated(figures, warn);
  if (usage) usage.input += cached(usage);
  return usage;
}

/** For providers whose input figure has the cache in it. A cache larger than the input shows that it was left out. */
export function usageWithCache(figures: Figures, warn: Warn): Usage | undefined {
  const usage = validated(figures, warn);
  if (!usage || cached(usage) <= usage.input) return usage;
  warn("Some calls report more cached tokens than input tokens, so their input was taken to leave the cache out.");
  return usageBesideCache(figures, warn);
}

/** What a provider's response says of its call. OpenAI gives the tier beside the usage. */
export function billOf(
  { id, usage: reported, service_tier: tier }: JsonObject,
  warn: Warn,
): Pick<Call, "id" | "usage"> {
  const usage = providerUsage(reported, warn);
  if (usage && asText(tier)) usage.tier = asText(tier);
  return { id: usage && asText(id), usage };
}

/**
 * The `usage` of a Chat Completions, Responses or Anthropic response, told apart by its keys. One of Anthropic's that
 * compacted or ran a server tool took several passes. The last is the call, since its prompt is the size of the context.
 */
export function providerUsage(value: unknown, warn: Warn): Usage | undefined {
  const whole = asObject(value);
  const passes = objectsIn(whole.iterations);
  if (passes.length < 2 && passes.every(({ type }) => type === "message")) return usageOfPass(whole, whole, warn);
  const last = passes.findLast(({ type }) => type === "message") ?? passes.at(-1)!;
  const otherPasses = passes.flatMap((pass) => {
    const usage = pass !== last && usageOfPass(pass, pass.model ? { ...whole, speed: null } : whole, warn);
    const purpose = pass.type === "message" ? "server tool" : asText(pass.type)?.replace(/_message$/, "");
    return usage ? { model: asText(pass.model), purpose: purpose ?? "unknown", usage } : [];
  });
  const usage = usageOfPass(last, whole, warn);
  return usage && { ...usage, otherPasses };
}

function usageOfPass(pass: JsonObject, whole: JsonObject, warn: Warn): Usage | undefined {
  const details = asObject(pass.prompt_tokens_details ?? pass.input_tokens_details);
  const outputDetails = asObject(pass.completion_tokens_details ?? pass.output_tokens_details);
  const figures = {
    input: pass.prompt_tokens ?? pass.promptTokens ?? pass.input_tokens,
    cacheRead: details.cached_tokens ?? pass.cache_read_input_tokens,
    cacheWrite: details.cache_write_tokens ?? pass.cache_creation_input_tokens,
    cacheWriteHour: valueAt(pass, "cache_creation", "ephemeral_1h_input_tokens"),
    output: pass.completion_tokens ?? pass.completionTokens ?? pass.output_tokens,
    reasoning: outputDetails.reasoning_tokens ?? outputDetails.thinking_tokens,
  };
  const anthropic = pass.prompt_tokens == null && details.cached_tokens == null;
  const usage = anthropic ? usageBesideCache(figures, warn) : usageWithCache(figures, warn);
  if (!usage) return undefined;
  // Anthropic's own priority tier is paid by commitment, and has no list price.
  if (whole.speed === "fast") usage.tier = "fast";
  else if (whole.service_tier === "batch") usage.tier = "batch";
  if (whole.inference_geo === "us") usage.region = "us";
  return usage;
}

function validated(reported: Figures, warn: Warn): Usage | undefined {
  if (Object.values(reported).every((figure) => figure == null || figure === 0)) return undefined;
  const { data } = figuresSchema.safeParse(reported);
  if (!data)
    return void warn("Some calls have usage that is incomplete or not in whole numbers, which was taken as unknown.");
  return {
    input: data.input,
    cacheRead: data.cacheRead ?? undefined,
    cacheWrite: data.cacheWrite ?? undefined,
    cacheWriteHour: Math.min(data.cacheWriteHour ?? 0, data.cacheWrite ?? 0) || undefined,
    output: data.output ?? undefined,
    reasoning: data.reasoning ?? undefined,
  };
}

function cached({ cacheRead = 0, cacheWrite = 0 }: Usage): number {
  return cacheRead + cacheWrite;
}
