import type { Usage } from "./conversation";
import { asObject, valueAt } from "./json/values";

export type Warn = (warning: string) => void;

type Figures = Partial<
  Record<"input" | "cacheRead" | "cacheWrite" | "cacheWriteHour" | "output" | "reasoning", unknown>
>;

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

/** The `usage` of a Chat Completions, Responses or Anthropic response, told apart by its keys. */
export function providerUsage(value: unknown, warn: Warn): Usage | undefined {
  const usage = asObject(value);
  const details = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const outputDetails = asObject(usage.completion_tokens_details ?? usage.output_tokens_details);
  const figures = {
    input: usage.prompt_tokens ?? usage.promptTokens ?? usage.input_tokens,
    cacheRead: details.cached_tokens ?? usage.cache_read_input_tokens,
    cacheWrite: details.cache_write_tokens ?? usage.cache_creation_input_tokens,
    cacheWriteHour: valueAt(usage, "cache_creation", "ephemeral_1h_input_tokens"),
    output: usage.completion_tokens ?? usage.completionTokens ?? usage.output_tokens,
    reasoning: outputDetails.reasoning_tokens ?? outputDetails.thinking_tokens,
  };
  const anthropic = usage.prompt_tokens == null && details.cached_tokens == null;
  return anthropic ? usageBesideCache(figures, warn) : usageWithCache(figures, warn);
}

function validated(reported: Figures, warn: Warn): Usage | undefined {
  const { input, cacheRead, cacheWrite, cacheWriteHour, output, reasoning } = reported;
  const figures = [input, cacheRead, cacheWrite, output, reasoning];
  const isCount = (figure: unknown): figure is number => Number.isSafeInteger(figure) && (figure as number) >= 0;
  if (figures.every((figure) => figure == null || figure === 0)) return undefined;
  if (!isCount(input) || figures.some((figure) => figure != null && !isCount(figure))) {
    warn("Some calls have usage that is incomplete or not in whole numbers, which was taken as unknown.");
    return undefined;
  }
  const given = (figure: unknown): number | undefined => (isCount(figure) ? figure : undefined);
  return {
    input,
    cacheRead: given(cacheRead),
    cacheWrite: given(cacheWrite),
    cacheWriteHour: Math.min(given(cacheWriteHour) ?? 0, given(cacheWrite) ?? 0) || undefined,
    output: given(output),
    reasoning: given(reasoning),
  };
}

function cached({ cacheRead = 0, cacheWrite = 0 }: Usage): number {
  return cacheRead + cacheWrite;
}
