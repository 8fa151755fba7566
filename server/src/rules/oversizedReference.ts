import { declaredReferences } from "../inventory/skills/references";
import { skillAt } from "../inventory/skills/skills";
import { excessesOf, overBudget } from "./excess";
import type { Rule } from "./rule";

const COSTS = { always: "is added to every prompt", on_intent: "is added whole whenever a first turn matches" };

export const oversizedReference: Rule = {
  id: "oversized-reference",
  summary: "A static_context file has more lines or tokens than its mode allows.",
  *check({ workspace, path, settings }) {
    const skill = skillAt(workspace, path);
    if (!skill || skill.mode === "lazy") return;
    const advice = `In mode ${skill.mode} it ${COSTS[skill.mode]}. Split it, or set static_context_mode to lazy.`;
    for (const { target, span, item } of declaredReferences(workspace, path)) {
      if (!item) continue;
      for (const { excess, offset, severity } of excessesOf(item.size, settings.budgets, `${skill.mode}_reference`)) {
        const over = overBudget(excess, item.size);
        yield {
          source: skill.source,
          span,
          severity,
          excess,
          message: `${target} has ${over}. ${advice}`,
          echo: {
            source: item.source,
            span: item.source.lineAround(offset),
            message: `This reference of ${skill.name} has ${over}. ${advice}`,
          },
        };
      }
    }
  },
};
