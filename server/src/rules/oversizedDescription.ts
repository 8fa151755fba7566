import { skillAt } from "../inventory/skills/skills";
import { overBudget } from "./excess";
import type { Excess, Rule } from "./rule";

export const oversizedDescription: Rule = {
  id: "oversized-description",
  summary: "A skill's description has more characters than its budget.",
  *check({ workspace, path, settings }) {
    const skill = skillAt(workspace, path);
    if (!skill?.description || skill.isAgentFile) return;
    const [limit, observed] = [settings.budgets.description.chars, skill.description.chars];
    if (observed <= limit) return;
    const excess: Excess = { unit: "chars", limit, observed, budget: "description" };
    yield {
      source: skill.source,
      span: skill.description.span,
      severity: "error",
      excess,
      message:
        `The description has ${overBudget(excess)}. It is sent on every call, and runtimes cut a long one. ` +
        "Say what the skill does and when to use it, and move the rest to the body.",
    };
  },
};
