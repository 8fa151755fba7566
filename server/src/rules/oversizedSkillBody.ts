import { bodyOf, skillAt } from "../inventory/skills/skills";
import { AGENT_SKILLS_LINES, DEFAULT_BUDGETS } from "../project/configuration";
import { excessesOf, overBudget } from "./excess";
import type { Rule } from "./rule";

export const oversizedSkillBody: Rule = {
  id: "oversized-skill-body",
  summary: "A skill's body has more lines or tokens than its budget.",
  *check({ workspace, path, settings }) {
    const body = bodyOf(workspace, path);
    if (body?.kind !== "skill-body") return;
    const { source, span, size } = body;
    const { isOlav } = skillAt(workspace, path)!;
    for (const { excess, offset, severity } of excessesOf(size, settings.budgets, "skill_body")) {
      const isOlavLimit = !isOlav && excess.unit === "lines" && excess.limit === DEFAULT_BUDGETS.skill_body.lines;
      const origin = isOlavLimit ? ` (OLAV's limit; Agent Skills advises ${AGENT_SKILLS_LINES})` : "";
      const cost = isOlav ? "It is sent on every call" : "Once the skill is active, every call pays for it";
      yield {
        source,
        span: source.lineAround(span.start + offset),
        severity,
        excess,
        message: `The body has ${overBudget(excess, size)}${origin}. ${cost}. Move a section to a lazy reference.`,
      };
    }
  },
};
