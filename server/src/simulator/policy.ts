import * as z from "zod";
import { settingAt } from "../../../shared/src/settingsTree";
import { TIER_NAMES } from "../../../shared/src/tiers";
import { anyCase } from "../text/readSettings";
import { COUNTER_CHOICES } from "./counters/counter";
import { flag, limit, setting, withDefault } from "./settings";
import { STAGES, stageSettings } from "./stages";

export const DEFAULT_GUARD = { maxPercent: 90, maxRunTokens: 0 };

const budgets = {
  max_input_tokens: limit("Budget for one call's input, after reductions."),
  context_window: limit("Budget for one call's input plus the room kept for its output."),
  max_output_tokens: limit("Ceiling on one call's output. That much of the window is kept free."),
  reserve_output_tokens: withDefault(z.int().min(0), "Tokens of the window kept free for output.", 0),
  max_model_calls: limit("Budget for this agent's calls from one human turn to the next."),
  enforce: flag("True: a call that exceeds a budget is blocked. Reductions run either way.", false),
};

const switches = {
  enabled: flag("False: nothing is reduced or stopped, and no strategy runs.", true),
  observe: flag("False: the observer strategy is not called.", true),
  output_token_parameter: setting(
    anyCase(["max_tokens", "max_completion_tokens", "max_output_tokens"]),
    "The provider's name for the output ceiling. It changes no count.",
  ),
  strategies: setting(
    z.string().min(1),
    "A JavaScript module, relative to this file, that exports any of count_tokens, request_transform, tool_selector and observer.",
    { placeholder: "path to a module" },
  ),
};

const model = {
  counter: anyCase(COUNTER_CHOICES)
    .optional()
    .describe(
      "How requests are counted. Default: auto, which is calibrated where there is usage, else the model's tokenizer.",
    ),
  tier: setting(
    anyCase(TIER_NAMES),
    "Sets context_window, memory and tool_limits for a model of this size. Explicit keys win, one by one.",
  ),
};

const guard = setting(
  z.strictObject({
    maxPercent: withDefault(
      z.number().min(1).max(100),
      "Abort when the context reaches this percent of the window.",
      DEFAULT_GUARD.maxPercent,
    ),
    maxRunTokens: withDefault(
      z.int().min(0).max(10_000_000),
      "Abort when a run's reported tokens reach this figure. 0 is off.",
      DEFAULT_GUARD.maxRunTokens,
    ),
  }),
  "Aborts a run on the provider's reported usage. Off unless this key is present.",
  { switched: true, onWhenNull: true },
);

const price = z.number().min(0).optional();
const cache = setting(
  z.strictObject({
    read: price.describe("Price of a cached token. Default: the model's, else 0.1."),
    write: price.describe("Price of a new token. Default: the model's, else 1.25 for Anthropic's and 1 for others."),
  }),
  "Prompt cache prices, relative to uncached input.",
);

/** The settings that are no stage's, by the heading of their controls. */
export const OTHER_GROUPS: Record<string, z.ZodRawShape> = {
  Budgets: budgets,
  "Tier and counter": model,
  Guard: { guard },
  "Cache prices": { cache },
  "Strategies and switches": switches,
};

/** What governs one agent. */
const agentPolicySchema = z.strictObject({ ...stageSettings("agent"), ...budgets, ...switches });

export const policySchema = z
  .strictObject({
    $schema: z.string().optional().describe("The JSON Schema that an editor checks this file against."),
    ...agentPolicySchema.shape,
    agents: setting(
      z.record(z.string(), agentPolicySchema.nullable().describe("This agent's whole policy. Null disables it.")),
      'A whole policy for each named agent, or for "*". A subagent inherits nothing from the top level.',
    ),
    ...model,
    ...stageSettings("runtime"),
    guard,
    cache,
  })
  .superRefine((policy, context) => {
    const others = [...STAGES.flatMap(({ settings }) => Object.keys(settings)), "tier", "agents", "strategies"];
    const beside = others.find(
      (key) => !["runtime", "keep_thinking"].includes(key) && settingAt(policy, [key]) != null,
    );
    if (policy.runtime && beside)
      context.addIssue({
        code: "custom",
        path: ["runtime"],
        message: `A coding agent has no ${beside}, so replay that in a policy of its own`,
      });
  });

/** A policy file's content. `{}` only observes. */
export type Policy = z.infer<typeof policySchema>;
export type AgentPolicy = z.infer<typeof agentPolicySchema>;

export const AGENT_POLICY_KEYS = agentPolicySchema.keyof().options;

/** The modules that a replay under `policy` may run, as it names them. */
export function strategyModulesOf(policy: Policy): string[] {
  const enabled = [policy, ...Object.values(policy.agents ?? {})].filter((own) => own?.enabled !== false);
  return [...new Set(enabled.flatMap((own) => own?.strategies ?? []))];
}
