import { bodyMeasures } from "../inventory/measures/skillMeasures";
import { skillAt } from "../inventory/skills/skills";
import { AGENT_SKILLS_LINES } from "../project/configuration";
import { olav } from "../runtimes/olav";
import { overBudget, severityOfSize } from "./excess";
import type { Rule } from "./rule";

export const oversizedSkillBody: Rule = {
  id: "oversized-skill-body",
  summary: "A skill's body has more lines or tokens than its budget.",
  measures: bodyMeasures,
  explain(measure, { workspace, path }) {
    const { unit, limit, item } = measure;
    const isBorrowed = unit === "lines" && limit === olav.bodyLines && !skillAt(workspace, path)!.isPrompt;
    const origin = isBorrowed ? ` (${olav.title}'s limit; Agent Skills advises ${AGENT_SKILLS_LINES})` : "";
    const cost =
      item.load === "always" ? "It is sent on every call" : "Once the skill is active, every call pays for it";
    return {
      severity: severityOfSize(measure),
      message: `The body has ${overBudget(measure)}${origin}. ${cost}. Move a section to a lazy reference.`,
    };
  },
};
