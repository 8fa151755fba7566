import { formatNumber } from "../../../shared/src/format";
import { agentAt, overheadOf } from "../inventory/agents";
import { tokensIn } from "../inventory/item";
import type { Rule } from "./rule";

export const oversizedOverhead: Rule = {
  id: "oversized-overhead",
  summary: "An agent's body, always references and tools take too much of the window.",
  *check({ workspace, path, settings: { window, budgets, tokenizer } }) {
    const agent = agentAt(workspace, path);
    if (!agent) return;
    const { body, references, tools } = agent;
    const items = [body, ...references, ...tools];
    const limit = budgets.overhead.percent;
    const allowed = (window * limit) / 100;
    if (items.reduce((sum, { size }) => sum + size.mostTokens, 0) <= allowed || tokensIn(items) <= allowed) return;

    const { percent: observed, partial } = overheadOf(agent, window);
    const parts = Object.entries({ body: [body], references, tools })
      .filter(([, part]) => part.length > 0)
      .map(([name, part]) => `${name} ${formatNumber(tokensIn(part))}`);
    const atLeast = partial ? "at least " : "";
    const largest = items.reduce((a, b) => (b.size.tokens > a.size.tokens ? b : a));
    yield {
      source: body.source,
      span: agent.nameSpan,
      severity: "warning",
      excess: { unit: "percent", limit, observed, budget: "overhead" },
      message:
        `${agent.name} takes ${atLeast}${observed}% of the ${formatNumber(window)}-token window before the first ` +
        `message, over the budget of ${limit}% (${tokenizer.name} tokens: ${parts.join(", ")}). That leaves less for ` +
        `the conversation. Start with the largest part, ${largest === body ? "the body" : largest.name}.`,
    };
  },
};
