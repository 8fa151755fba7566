import { quantity } from "../../../shared/src/format";
import { skillAt } from "../inventory/skills/skills";
import { countChars } from "../text/counting";
import { quoteValue } from "./quoteValue";
import type { Rule } from "./rule";

export const truncatedDescription: Rule = {
  id: "truncated-description",
  summary: "An unquoted # ends a description early.",
  *check({ workspace, path }) {
    const skill = skillAt(workspace, path);
    if (skill?.description?.cutAt === undefined) return;
    const span = { start: skill.description.cutAt, end: skill.description.span.end };
    const lost = quantity(countChars(skill.source.slice(span)), "character");
    yield {
      source: skill.source,
      span,
      severity: "warning",
      message: `YAML reads this # as a comment, so the model never sees the last ${lost} of the description. Put the description in quotes.`,
      fix: quoteValue(skill.source, "description"),
    };
  },
};
