import { skillAt } from "../../inventory/skills";
import { nameOf } from "../../workspace/paths";
import type { RuleFixes } from "../fix";
import { fitFix } from "../move/fitToBudget";
import { modeFix } from "../staticContext";

export const oversizedReference: RuleFixes = {
  rule: "oversized-reference",
  *automatic(workspace, { source, checkedPath, echo }) {
    const { path } = source.path === checkedPath && echo ? echo.source : source;
    yield fitFix(workspace, path, `Split ${nameOf(path)}`);
  },
  *byChoice(workspace, { checkedPath }) {
    yield { ...modeFix(workspace, skillAt(workspace, checkedPath)!, "lazy"), kind: "alternative" };
  },
};
