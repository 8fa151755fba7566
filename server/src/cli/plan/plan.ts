import { asJson, shellWord } from "../../../../shared/src/format";
import type { Plan } from "../../../../shared/src/plan";
import { followLatestSessions } from "../../api/latestSessions";
import { Planner, planQuestion, previewOf, readForPlan } from "../../api/plan";
import { undoIn } from "../../api/steps";
import { controlOf } from "../../api/threads";
import { printDiff } from "../diff";
import { absolutePath, cwd, openWorkspace, shownPath } from "../project";
import { ProgressLine } from "../simulation/progress";
import { print, printAside } from "../terminal";
import { appliedText, planText, undoneText } from "./text";

export interface PlanFlags {
  format: "text" | "json";
  days?: number;
  all?: boolean;
  diff?: boolean;
  shared?: boolean;
  apply?: true | string[];
  undo?: true | string[];
}

export async function plan(typedPaths: readonly string[], flags: PlanFlags): Promise<void> {
  const { format, days, apply, diff, undo } = flags;
  const workspace = openWorkspace();
  const tell = format === "json" ? printAside : print;
  const idsOf = (given?: true | string[]): string[] => (Array.isArray(given) ? given : []);
  if (undo) {
    let count = 0;
    for await (const { title, left } of undoIn(workspace, cwd(), idsOf(undo))) {
      tell(undoneText(title, left));
      count++;
    }
    return tell(count > 0 ? "" : "No step was applied here.\n");
  }

  const paths = typedPaths.map(absolutePath);
  const question = planQuestion(workspace, { folder: cwd(), paths, days, isShared: flags.shared });
  const line = new ProgressLine();
  const sessions = await readForPlan(question, controlOf(line, "Reading sessions")).finally(() => line.clear());
  await followLatestSessions(workspace);
  const planner = new Planner(workspace, question, sessions);
  const shown: Plan = {
    ...planner.plan,
    steps: planner.plan.steps.map((step) => ({ ...step, files: step.files.map(shownPath) })),
  };
  const ids = apply || diff ? planner.chosen(idsOf(apply)) : [];
  const nothing =
    idsOf(apply).length > 0
      ? "That is applied already.\n"
      : `There is no safe step. Name one: ${diff ? "--diff " : ""}--apply ID\n`;
  if (diff) return ids.length > 0 ? printDiff(previewOf(workspace, planner, ids)) : printAside(nothing);
  for (const id of ids) tell(appliedText(planner.titleOf(id), await planner.apply(id)));
  if (apply)
    tell(ids.length > 0 ? "It holds from your next session. To take it back: context-budget plan --undo\n" : nothing);
  const command = ["context-budget plan", ...typedPaths.map(shellWord)].join(" ");
  if (format === "json") print(asJson(shown), format);
  else if (!apply) print(planText(shown, { all: flags.all, command }));
}
