import { TIER_WINDOWS } from "../../../shared/src/tiers";
import type { Call } from "../recordings/conversation";
import { DEFAULT_GUARD, type AgentPolicy, type Policy } from "./policy";

/** What a policy means for one agent. */
export interface AgentRules {
  /** Its own settings, with the tier's window. Empty if it is disabled. */
  own: AgentPolicy;
  /** The whole policy, for the settings that describe the runtime. Empty if it is disabled. */
  runtime: Policy;
  guard?: typeof DEFAULT_GUARD;
  /** The policy's, for the guard and for memory. */
  window?: number;
}

/** The key under `agents` that governs an agent. Without one, the top level governs the root and nothing the others. */
export function entryFor({ agents }: Policy, agent: string): string | undefined {
  return [agent, "*"].find((name) => Object.hasOwn(agents ?? {}, name));
}

export function rulesFor(policy: Policy, agent: string, isRoot: boolean): AgentRules {
  const key = entryFor(policy, agent);
  const own = key === undefined ? (isRoot ? policy : undefined) : policy.agents![key];
  const { tier, guard } = policy;
  const runtimeWindow = policy.context_window === undefined ? tier && TIER_WINDOWS[tier] : policy.context_window;
  const window = own?.context_window ?? runtimeWindow ?? undefined;
  // Switching the top level off also stops the runtime's limits, for all but an agent with a policy of its own.
  if ((own ?? policy).enabled === false) return { own: {}, runtime: {}, window };
  return {
    // A tier describes the runtime, so its window is a budget even for a subagent that inherits nothing else.
    own: own === null ? {} : { context_window: tier && runtimeWindow, ...own },
    runtime: policy,
    guard: guard === undefined ? undefined : { ...DEFAULT_GUARD, ...guard },
    window,
  };
}

export function windowOf(rules: AgentRules, call: Call): number | undefined {
  return rules.window ?? call.window;
}
