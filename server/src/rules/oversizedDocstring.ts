import { docstringMeasures } from "../inventory/measures/toolMeasures";
import { overBudget } from "./excess";
import type { Rule } from "./rule";

export const oversizedDocstring: Rule = {
  id: "oversized-docstring",
  summary: "A tool's docstring has more lines than its budget.",
  measures: docstringMeasures,
  explain: (measure) => ({
    severity: "error",
    message:
      `The docstring of ${measure.item.name} has ${overBudget(measure)}. A tool's description is sent on every call. ` +
      `Keep the summary and arguments, and serve the rest from tool_help('${measure.item.name}').`,
  }),
};
