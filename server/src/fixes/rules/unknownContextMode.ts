import { closest } from "fastest-levenshtein";
import { CONTEXT_MODES, type ContextMode } from "../../documents/skill";
import { skillAt } from "../../inventory/skills/skills";
import type { RuleFixes } from "../fix";
import { modeFix } from "../staticContext";

export const unknownContextMode: RuleFixes = {
  *byChoice(workspace, { checkedPath }) {
    const skill = skillAt(workspace, checkedPath)!;
    const meant = closest(skill.typedMode!.text.toLowerCase(), CONTEXT_MODES) as ContextMode;
    yield { ...modeFix(skill, meant), kind: "usual" };
  },
};
