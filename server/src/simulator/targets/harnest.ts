import { sumOf } from "../../../../shared/src/collections";
import { TIER_WINDOWS } from "../../../../shared/src/tiers";
import { estimateScale } from "../counters/estimate";
import type { AgentPolicy } from "../policy";
import { pythonLiteral, source, textList } from "./code";
import type { Target } from "./target";

/** The arguments of `TokenPolicy` that take a value as a policy file has it. */
const ARGUMENTS = [
  "enabled",
  "observe",
  "enforce",
  "max_input_tokens",
  "context_window",
  "max_output_tokens",
  "max_model_calls",
  "keep_recent_turns",
  "max_tool_result_chars",
  "reserve_output_tokens",
  "output_token_parameter",
] as const;

export const harnest: Target = {
  name: "harnest",
  title: "Harnest",
  carries: { ...Object.fromEntries(ARGUMENTS.map((key) => [key, {}])), allowed_tools: {}, agents: {} },
  tunedTogether: true,
  counting: {
    method: "a quarter of the request's JSON, as `counter: estimate` does",
    sizes: ["max_input_tokens", "context_window"],
    sameAs: ["estimate"],
    count: ({ preamble, history }) =>
      estimateScale.preamble(preamble).total + sumOf(history.messages(), (each) => estimateScale.message(each)),
    countsPreamble: true,
  },
  remarks: ({ tier, keep_recent_turns: turns }) => [
    tier && "The tier's window is written as context_window.",
    turns != null &&
      "Claude 5.1 and later refuse their earlier thinking once a turn is dropped. Set thinking.block_binding.prefix_mismatch_behavior to drop_block on such a model.",
  ],
  write(policy, notes) {
    const window = policy.tier ? TIER_WINDOWS[policy.tier] : undefined;
    const construct = (own: AgentPolicy, indent = ""): string =>
      tokenPolicy({ context_window: window, ...own }, indent);
    const agents = Object.entries(policy.agents ?? {}).map(
      ([name, own]) => `    ${name === "*" ? "None" : pythonLiteral(name)}: ${own ? construct(own, "    ") : "None"},`,
    );
    return source("#", notes, [
      "from harnest.tokens import TokenPolicy",
      "",
      `token_policy = ${construct(policy)}`,
      agents.length > 0 &&
        `
# Apply each with token_policy_scope(policy, agent_name=name). None is every agent.
agent_policies = {
${agents.join("\n")}
}`,
    ]);
  },
};

function tokenPolicy(own: AgentPolicy, indent: string): string {
  const settings = ARGUMENTS.flatMap((key) => (own[key] == null ? [] : `${key}=${pythonLiteral(own[key])}`));
  if (own.allowed_tools) {
    // Harnest refuses a name that is not among the request's tools.
    const allowed = textList(own.allowed_tools);
    settings.push(
      `tool_selector=lambda request: [tool["name"] for tool in request.tools if tool["name"] in ${allowed}]`,
    );
  }
  if (settings.length === 0) return "TokenPolicy()";
  return ["TokenPolicy(", ...settings.map((setting) => `${indent}    ${setting},`), `${indent})`].join("\n");
}
