import { closest } from "fastest-levenshtein";
import { skillAt } from "../inventory/skills/skills";
import { CONTEXT_MODES } from "../documents/skill";
import type { Rule } from "./rule";

export const unknownContextMode: Rule = {
  id: "unknown-context-mode",
  summary: "static_context_mode is none of always, on_intent and lazy.",
  *check({ workspace, path }) {
    const skill = skillAt(workspace, path);
    if (!skill?.typedMode || skill.typedMode.known) return;
    const { text, span } = skill.typedMode;
    yield {
      source: skill.source,
      span,
      severity: "warning",
      message:
        `"${text}" is none of always, on_intent and lazy, so it counts as always and every reference is sent on ` +
        `every call. Did you mean ${closest(text.toLowerCase(), CONTEXT_MODES)}?`,
    };
  },
};
