import { stringify } from "yaml";
import { TIER_WINDOWS } from "../../../shared/src/tiers";
import { AGENT_POLICY_KEYS, type AgentPolicy, type Policy } from "./policy";

export function policyToYaml(policy: Policy): string {
  return stringify(policy, { aliasDuplicateObjects: false });
}

/** As Harnest's `TokenPolicy(...)`. A comment names each setting that it cannot carry. */
export function policyToPython(policy: Policy): string {
  const window = policy.tier ? TIER_WINDOWS[policy.tier] : undefined;
  const construct = (own: AgentPolicy, indent = ""): string => tokenPolicy({ context_window: window, ...own }, indent);
  const lines = [...leftOut(policy).map((note) => `# ${note}`), "from harnest.tokens import TokenPolicy", ""];
  lines.push(`token_policy = ${construct(policy)}`);
  const agents = Object.entries(policy.agents ?? {});
  if (agents.length > 0) {
    lines.push(
      "",
      "# TokenPolicy cannot carry agents. Apply each with token_policy_scope(policy, agent_name=name); None is every agent.",
      "agent_policies = {",
      ...agents.map(
        ([name, own]) => `    ${name === "*" ? "None" : literal(name)}: ${own ? construct(own, "    ") : "None"},`,
      ),
      "}",
    );
  }
  return `${lines.join("\n")}\n`;
}

function tokenPolicy(own: AgentPolicy, indent: string): string {
  const settings = AGENT_POLICY_KEYS.flatMap((key) => {
    const value = own[key];
    if (value == null || key === "strategies") return [];
    if (!Array.isArray(value)) return `${key}=${literal(value)}`;
    // Harnest refuses a name that is not among the request's tools.
    const allowed = `[${value.map(literal).join(", ")}]`;
    return `tool_selector=lambda request: [tool["name"] for tool in request.tools if tool["name"] in ${allowed}]`;
  });
  if (settings.length === 0) return "TokenPolicy()";
  return ["TokenPolicy(", ...settings.map((setting) => `${indent}    ${setting},`), `${indent})`].join("\n");
}

function leftOut(policy: Policy): string[] {
  const { counter, tier, tool_limits: toolLimits, memory, guard, cache, agents } = policy;
  const notes = [
    counter && counter !== "estimate" && `counter: Harnest enforces on its own estimate, not on ${counter}.`,
    tier && "tier: only its window is carried, not its memory and tool limits.",
    toolLimits && "tool_limits: apply them in the tools.",
    memory && "memory: apply it where memories are recalled.",
    guard !== undefined && "guard: it belongs to the runtime.",
    cache && "cache: it only prices a replay.",
    [policy, ...Object.values(agents ?? {})].some((own) => own?.strategies) &&
      "strategies: write them in Python, and pass each by its name.",
  ];
  return notes.filter((note) => typeof note === "string").map((note) => `TokenPolicy cannot carry ${note}`);
}

/** A JSON string is a Python string too. */
function literal(value: string | number | boolean): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  return JSON.stringify(value);
}
