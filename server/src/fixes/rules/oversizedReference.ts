import { nameOf } from "../../files/paths";
import { skillAt } from "../../inventory/skills/skills";
import type { Finding } from "../../rules/rule";
import type { RuleFixes } from "../fix";
import { fitFix, unsafeFitFix } from "../move/fitToBudget";
import { modeFix } from "../staticContext";

export const oversizedReference: RuleFixes = {
  *automatic(workspace, finding) {
    yield fitFix(workspace, referenceOf(finding), `Split ${nameOf(referenceOf(finding))}`);
  },
  *byChoice(workspace, finding) {
    yield { ...modeFix(skillAt(workspace, finding.checkedPath)!, "lazy"), kind: "alternative" };
    yield* unsafeFitFix(workspace, referenceOf(finding));
  },
};

/** The finding is shown both on the entry and in the file. */
function referenceOf({ source, checkedPath, echo }: Finding): string {
  return (source.path === checkedPath && echo ? echo.source : source).path;
}
