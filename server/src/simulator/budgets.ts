import type { Violation } from "../../../shared/src/replay";
import { asPositive, type JsonObject } from "../recordings/json/values";
import type { AgentPolicy } from "./policy";

export interface Admission {
  /** In the order in which they are tested. */
  exceeded: Violation[];
  /** The budget that blocks the call. */
  violation?: Violation;
  /** The agent's calls in this run, with this one unless it was blocked on tokens. */
  modelCalls: number;
}

/** Tests a reduced request of `tokens`, from an agent that has made `earlierCalls` in this run. */
export function admit(policy: AgentPolicy, tokens: number, earlierCalls: number): Admission {
  const reserve = Math.max(policy.reserve_output_tokens ?? 0, policy.max_output_tokens ?? 0);
  const exceeded = [
    ...test("input_tokens", policy.max_input_tokens, tokens),
    ...test("context_window", policy.context_window, tokens + reserve),
  ];
  if (policy.enforce && exceeded.length > 0) return { exceeded, violation: exceeded[0], modelCalls: earlierCalls };
  const modelCalls = earlierCalls + 1;
  exceeded.push(...test("model_calls", policy.max_model_calls, modelCalls));
  return { exceeded, violation: policy.enforce ? exceeded[0] : undefined, modelCalls };
}

const OUTPUT_SETTINGS = ["max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"];

/** The most that the model may write. A policy never raises a ceiling that the request already has. */
export function outputCeiling(policy: AgentPolicy, settings: JsonObject): number {
  if (!policy.enforce) return Infinity;
  const ceilings = [policy.max_output_tokens, ...OUTPUT_SETTINGS.map((key) => settings[key])];
  return Math.min(...ceilings.map((ceiling) => asPositive(ceiling) ?? Infinity));
}

function test(budget: Violation["budget"], limit: number | null | undefined, observed: number): Violation[] {
  return limit && observed > limit ? [{ budget, limit, observed }] : [];
}
