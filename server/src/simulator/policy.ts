import * as z from "zod";
import { TIER_NAMES } from "../../../shared/src/tiers";
import { anyCase } from "../text/readSettings";

// No default is filled in here: a policy stays as its author wrote it, so that it can be edited and saved again.
// `agentRules.ts` works out what holds for each agent.

const COUNTER_CHOICES = ["auto", "calibrated", "estimate", "o200k_base", "cl100k_base"] as const;

export const DEFAULT_GUARD = { maxPercent: 90, maxRunTokens: 0 };
export const DEFAULT_CACHE_READ = 0.1;

const limit = (description: string, least = 1): z.ZodOptional<z.ZodNullable<z.ZodInt>> =>
  z.int().min(least).nullable().optional().describe(description);

const flag = (description: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().describe(description);

/** Harnest's `TokenPolicy`. */
const agentPolicySchema = z.strictObject({
  enabled: flag("False: nothing is reduced or stopped, and no strategy runs. Default: true."),
  observe: flag("False: the observer strategy is not called. Default: true."),
  enforce: flag("True: a call that exceeds a budget is blocked. Reductions run either way. Default: false."),
  max_input_tokens: limit("Budget for one call's input, after reductions."),
  context_window: limit("Budget for one call's input plus the room kept for its output."),
  max_output_tokens: limit("Ceiling on one call's output. That much of the window is kept free."),
  max_model_calls: limit("Budget for this agent's calls from one human turn to the next."),
  keep_recent_turns: limit("Drop everything before the Nth last human turn, except system and developer messages."),
  max_tool_result_chars: limit("Cut each text in a tool result to this many characters, marker included."),
  reserve_output_tokens: z.int().min(0).optional().describe("Tokens of the window kept free for output. Default: 0."),
  output_token_parameter: anyCase(["max_tokens", "max_completion_tokens", "max_output_tokens"])
    .nullable()
    .optional()
    .describe("The provider's name for the output ceiling. It changes no count."),
  allowed_tools: z
    .array(z.string().min(1))
    .nullable()
    .optional()
    .describe("Send only these tools' descriptors, in their original order."),
  strategies: z
    .string()
    .min(1)
    .nullable()
    .optional()
    .describe(
      "A JavaScript module, relative to this file, that exports any of count_tokens, request_transform, tool_selector and observer.",
    ),
});

const toolLimitSchema = z.strictObject({
  max_rows: limit("Keep this many entries of a JSON array, or of the longest array directly in a JSON object."),
  max_lines: limit("Keep this many lines of the text or, in JSON, of each string."),
  max_chars: limit("Keep this many characters of the text or, in JSON, of each string."),
  max_bytes: limit("Keep this many UTF-8 bytes of the text or, in JSON, of each string."),
  hard: flag("True: the limit holds even for a call with the argument `full: true`. Default: false."),
});

export const policySchema = z.strictObject({
  $schema: z.string().optional().describe("The JSON Schema that an editor checks this file against."),
  ...agentPolicySchema.shape,
  agents: z
    .record(z.string(), agentPolicySchema.nullable().describe("This agent's whole policy. Null disables it."))
    .nullable()
    .optional()
    .describe('A whole policy for each named agent, or for "*". A subagent inherits nothing from the top level.'),
  counter: anyCase(COUNTER_CHOICES)
    .optional()
    .describe("How requests are counted. Default: auto, which is calibrated where there is usage, else o200k_base."),
  tier: anyCase(TIER_NAMES)
    .nullable()
    .optional()
    .describe("Sets context_window, memory and tool_limits for a model of this size. Explicit keys win, one by one."),
  tool_limits: z
    .record(z.string().min(1).max(1000), toolLimitSchema.nullable().describe("This tool's limits. Null lifts them."))
    .nullable()
    .optional()
    .describe("Limits on tool results, by tool name or glob."),
  memory: z
    .strictObject({
      top_k: limit("Keep this many <memory> elements of each <relevant-memories> block.", 0),
      skip_below_headroom: z
        .number()
        .min(0)
        .max(100)
        .nullable()
        .optional()
        .describe("After the first turn, drop a turn's block if less than this percent of the window is free."),
    })
    .nullable()
    .optional()
    .describe("Limits on recalled memories."),
  guard: z
    .strictObject({
      maxPercent: z
        .number()
        .min(1)
        .max(100)
        .optional()
        .describe(`Abort when the context reaches this percent of the window. Default: ${DEFAULT_GUARD.maxPercent}.`),
      maxRunTokens: z
        .int()
        .min(0)
        .max(10_000_000)
        .optional()
        .describe("Abort when a run's reported tokens reach this figure. Default: 0, which is off."),
    })
    .nullable()
    .optional()
    .describe("Aborts a run on the provider's reported usage. Off unless this key is present."),
  cache: z
    .strictObject({
      read: z.number().min(0).optional().describe(`Price of a cached token. Default: ${DEFAULT_CACHE_READ}.`),
      write: z.number().min(0).optional().describe("Price of a new token. Default: 1.25 for Anthropic models, else 1."),
    })
    .nullable()
    .optional()
    .describe("Prompt cache prices, relative to uncached input."),
});

/** A policy file's content. `{}` only observes. */
export type Policy = z.infer<typeof policySchema>;
export type AgentPolicy = z.infer<typeof agentPolicySchema>;
export type ToolLimit = z.infer<typeof toolLimitSchema>;

export const AGENT_POLICY_KEYS = agentPolicySchema.keyof().options;

/** The top level's `TokenPolicy`, without the settings that describe the runtime. */
export function ownPolicyIn(policy: Policy): AgentPolicy {
  return Object.fromEntries(AGENT_POLICY_KEYS.filter((key) => key in policy).map((key) => [key, policy[key]]));
}
