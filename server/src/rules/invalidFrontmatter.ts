import { skillAt } from "../inventory/skills/skills";
import { quoteValue } from "./quoteValue";
import type { Rule } from "./rule";

export const invalidFrontmatter: Rule = {
  id: "invalid-frontmatter",
  summary: "The frontmatter does not parse, never closes, or has a static_context of the wrong shape.",
  *check({ workspace, path }) {
    const skill = skillAt(workspace, path);
    if (!skill) return;
    const { source, description, problems } = skill;
    for (const { message, span } of problems) {
      yield {
        source,
        span,
        severity: "error",
        message: `${message}. As it is, a runtime may skip the skill or ignore these settings.`,
        fix: description?.colonAt === span.start ? quoteValue(source, "description") : undefined,
      };
    }
  },
};
