import { skillAt } from "../../inventory/skills/skills";
import { AGENT_SKILLS_LINES } from "../../project/configuration";
import { useAgentSkillsLimit } from "../allowSize";
import type { RuleFixes } from "../fix";
import { fitFix, fitToBudget, unsafeFitFix } from "../move/fitToBudget";
import { originAt } from "../move/origin";
import { hasEagerList, madeLazy } from "../staticContext";

export const oversizedSkillBody: RuleFixes = {
  automatic: (workspace, { checkedPath }) => [fitFix(workspace, checkedPath, "Move sections to lazy references")],
  *byChoice(workspace, { checkedPath, excess }) {
    const skill = skillAt(workspace, checkedPath)!;
    yield* unsafeFitFix(workspace, checkedPath);
    if (hasEagerList(skill)) {
      yield {
        id: "fit lazily",
        kind: "alternative",
        purpose: "Move sections and make static_context lazy",
        plan: () => madeLazy(skill, fitToBudget(originAt(workspace, checkedPath)!, { makeLazy: true })),
      };
    }
    if (!skill.isPrompt && excess?.unit === "lines" && excess.observed <= AGENT_SKILLS_LINES) {
      yield useAgentSkillsLimit(workspace, checkedPath);
    }
  },
};
