import { descriptionMeasures } from "../inventory/measures/skillMeasures";
import { overBudget } from "./excess";
import type { Rule } from "./rule";

export const oversizedDescription: Rule = {
  id: "oversized-description",
  summary: "A skill's description has more characters than its budget.",
  measures: descriptionMeasures,
  explain: (measure) => ({
    severity: "error",
    message:
      `The description has ${overBudget(measure)}. It is sent on every call, and runtimes cut a long one. ` +
      "Say what the skill does and when to use it, and move the rest to the body.",
  }),
};
