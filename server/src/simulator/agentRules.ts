import { TIER_WINDOWS } from "../../../shared/src/tiers";
import type { Call } from "../recordings/conversation";
import { DEFAULT_GUARD, type AgentPolicy, type Policy } from "./policy";
import { TIER_SETTINGS } from "./tiers";

/** What a policy means for one agent. */
export interface AgentRules {
  /** Its own `TokenPolicy`, with the tier's window. Empty if it is disabled. */
  own: AgentPolicy;
  /** The settings that describe the runtime, and so hold for every agent. */
  toolLimits: Pick<Policy, "tier" | "tool_limits">;
  topK?: number;
  skipBelowHeadroom?: number;
  guard?: typeof DEFAULT_GUARD;
  /** The policy's, for the guard and for memory. */
  window?: number;
}

export function rulesFor(policy: Policy, agent: string, isRoot: boolean): AgentRules {
  const agents = policy.agents ?? {};
  const key = [agent, "*"].find((name) => Object.hasOwn(agents, name));
  const own = key === undefined ? (isRoot ? policy : undefined) : agents[key];
  const { tier, tool_limits, memory, guard } = policy;
  const runtimeWindow = policy.context_window === undefined ? tier && TIER_WINDOWS[tier] : policy.context_window;
  const window = own?.context_window ?? runtimeWindow ?? undefined;
  // Switching the top level off also stops the runtime's limits, for all but an agent with a policy of its own.
  if ((own ?? policy).enabled === false) return { own: {}, toolLimits: {}, window };
  return {
    // A tier describes the runtime, so its window is a budget even for a subagent that inherits nothing else.
    own: own === null ? {} : { context_window: tier && runtimeWindow, ...own },
    toolLimits: { tier, tool_limits },
    topK: (memory?.top_k === undefined ? tier && TIER_SETTINGS[tier].topK : memory.top_k) ?? undefined,
    skipBelowHeadroom: memory?.skip_below_headroom ?? undefined,
    guard:
      guard === undefined
        ? undefined
        : {
            maxPercent: guard?.maxPercent ?? DEFAULT_GUARD.maxPercent,
            maxRunTokens: guard?.maxRunTokens ?? DEFAULT_GUARD.maxRunTokens,
          },
    window,
  };
}

export function windowOf(rules: AgentRules, call: Call): number | undefined {
  return rules.window ?? call.window;
}
