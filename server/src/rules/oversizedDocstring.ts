import { toolsDeclaredIn } from "../inventory/agents/tools";
import { overBudget } from "./excess";
import type { Excess, Rule } from "./rule";

export const oversizedDocstring: Rule = {
  id: "oversized-docstring",
  summary: "A tool's docstring has more lines than its budget.",
  *check({ workspace, path, settings }) {
    const limit = settings.budgets.docstring.lines;
    for (const { tool } of toolsDeclaredIn(workspace, path)) {
      // Beside an explicit description, the docstring is for people and costs nothing.
      if (!tool.docstring?.isSent || tool.docstring.lines <= limit) continue;
      const excess: Excess = { unit: "lines", limit, observed: tool.docstring.lines, budget: "docstring" };
      yield {
        source: tool.source,
        span: tool.docstring.span,
        severity: "error",
        excess,
        message:
          `The docstring of ${tool.name} has ${overBudget(excess)}. A tool's description is sent on every call. ` +
          `Keep the summary and arguments, and serve the rest from tool_help('${tool.name}').`,
      };
    }
  },
};
