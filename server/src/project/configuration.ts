import * as z from "zod";
import { SEVERITIES } from "../../../shared/src/rules";
import { TIER_NAMES } from "../../../shared/src/tiers";
import { configuredPrices } from "../prices/configured";
import { olav } from "../runtimes/olav";
import type { LimitName } from "../runtimes/runtime";
import { RUNTIMES } from "../runtimes/runtimes";
import { isTame, TOO_WILD } from "../text/globs";
import { anyCase } from "../text/readSettings";
import { TOKENIZER_NAMES } from "../text/tokenizers";

export const CONFIGURATION_NAMES = ["context-budget.yaml", "context-budget.yml"] as const;

export const DEFAULT_BUDGETS = {
  skill_body: { lines: olav.bodyLines, tokens: 5000 },
  always_reference: { lines: 200, tokens: 3000 },
  on_intent_reference: { lines: 500, tokens: 7500 },
  docstring: { lines: 20 },
  tool: { tokens: 500 },
  description: { chars: 1024 },
  overhead: { percent: 25, tokens: 10_000 },
};

/** What the Agent Skills specification advises. */
export const AGENT_SKILLS_LINES = 500;

export type BudgetName = keyof typeof DEFAULT_BUDGETS;
/** A lifted limit is `Infinity`. */
export type Budgets = typeof DEFAULT_BUDGETS;

const BUDGET_SUBJECTS: Record<BudgetName, string> = {
  skill_body: "The body of a SKILL.md. In a plugin or a runtime's folder, the default is 500 lines.",
  always_reference: "A static_context file in mode always.",
  on_intent_reference: "A static_context file in mode on_intent.",
  docstring: "A tool's docstring.",
  tool: "A tool's name, description and schema together.",
  description: "A skill's description.",
  overhead: "What an account loads on every call: as a share of the window and, for a runtime or a plugin, in tokens.",
};

/** A key with nothing after it, as when its entries are commented out, is null. */
function keyed<Key extends string, Value extends z.ZodType>(
  keys: readonly Key[],
  valueOf: (key: Key) => Value,
): z.ZodOptional<z.ZodType<Partial<Record<Key, z.output<Value>>> | null>> {
  const shape = Object.fromEntries(keys.map((key) => [key, valueOf(key).optional()]));
  return z.strictObject(shape).nullish() as unknown as ReturnType<typeof keyed<Key, Value>>;
}

/** The rules lie above this layer, so their ids are handed in. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The configuration's type is read from it.
export function configurationSchemaFor(ruleIds: readonly string[]) {
  const limit = (unit: string): z.ZodType<number | null> =>
    (unit === "percent" ? z.number().positive() : z.int().min(1)).nullable();

  const budgets = keyed(Object.keys(DEFAULT_BUDGETS) as BudgetName[], (name) =>
    keyed(Object.keys(DEFAULT_BUDGETS[name]), (unit) =>
      limit(unit).describe(`Default ${(DEFAULT_BUDGETS[name] as Record<string, number>)[unit]}. null lifts the limit.`),
    ).describe(BUDGET_SUBJECTS[name]),
  ).describe("Size limits. A value equal to its limit is within budget, and null lifts a limit.");

  const rules = keyed(ruleIds, () => anyCase([...SEVERITIES, "off"])).describe("Each rule's severity, or off.");
  const patterns = z.array(z.string().min(1).refine(isTame, TOO_WILD));
  const RUNTIME_IDS = RUNTIMES.map(({ id }) => id);

  const runtimeLimits = keyed(RUNTIME_IDS, (id) => {
    const { limits } = RUNTIMES.find((runtime) => runtime.id === id)!;
    return keyed(Object.keys(limits) as LimitName[], (name) =>
      z.number().positive().nullable().describe(`${limits[name]!.meaning} Default ${limits[name]!.value}.`),
    );
  });

  return z.strictObject({
    tier: anyCase(TIER_NAMES)
      .optional()
      .describe("The window: small 8,000 tokens, medium 32,000, large 200,000. Default: the model's, else large."),
    context_window: z.int().min(1).optional().describe("The model's window in tokens. Beats tier."),
    tokenizer: anyCase(["auto", ...TOKENIZER_NAMES])
      .optional()
      .describe("Counts the tokens. The default, auto, takes that of the model that reads the text."),
    model: z
      .string()
      .min(1)
      .optional()
      .describe("Sets the tokenizer, the price and, unless given, the window. Default: each reader's own."),
    runtimes: z
      .array(anyCase(RUNTIME_IDS))
      .nullish()
      .describe("The runtimes whose caps apply. Default: those whose files or folders the workspace has."),
    runtime_limits: runtimeLimits.describe("Replaces a runtime's own limit, where your version or settings differ."),
    budgets,
    rules,
    keep_sections: patterns.nullish().describe("Headings that an automatic fix never moves. * matches any text."),
    overrides: z
      .array(z.strictObject({ files: patterns.describe("Globs, relative to this file."), budgets, rules }))
      .nullish()
      .describe("Budgets and rules for some files. A later entry beats an earlier one."),
    exclude: patterns.nullish().describe("Globs that the search skips, relative to this file."),
    prices: configuredPrices.nullish().describe("Dollars per million tokens for each model, over the bundled table."),
  });
}

export type ConfigurationSchema = ReturnType<typeof configurationSchemaFor>;
export type Configuration = z.output<ConfigurationSchema>;
