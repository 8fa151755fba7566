import type { CodeLens } from "vscode-languageserver";
import { describeHolding, describeSaves, type Plan, type Step } from "../../../../shared/src/plan";
import {
  APPLY_STEP,
  describeGains,
  describeLoss,
  PLANS,
  PREVIEW_STEP,
  UNDO_STEP,
  type ProjectPlan,
  type StepAddress,
} from "../../../../shared/src/planMessages";
import { InputError } from "../../api/errors";
import { settingEffectsIn } from "../../api/settingEffects";
import { applyStep, undoIn, versionsAfter, type Recipe } from "../../api/steps";
import type { ConnectedEditor } from "../codeActions/editor";
import { showPreview } from "../codeActions/preview";
import { lensAt, pathOf, uriOf } from "../locations";
import type { Session } from "../session";
import type { Surveys } from "./surveys";

/** The plan in the budget view, and in the lenses of a runtime's settings. */
export function registerPlan(session: Session, surveys: Surveys, editor: ConnectedEditor): void {
  const { connection, workspace, commands } = session;
  const planOf = (root?: string): Plan | undefined => surveys.latest?.plans.find((each) => each.root === root)?.plan;
  const rootOf = (address?: StepAddress): string => {
    const root = typeof address?.root === "string" ? pathOf(address.root) : undefined;
    if (!root || !planOf(root)) throw new InputError("This command runs from a step of the plan.");
    return root;
  };
  const stepAt = (address: StepAddress): { plan: Plan; step: Step; recipe: Recipe } => {
    const root = rootOf(address);
    const recipe = surveys.latest!.recipes.find((each) => each.root === root && each.id === address.id);
    if (!recipe) throw new InputError("The plan no longer has that step.");
    const plan = planOf(root)!;
    return { plan, recipe, step: plan.steps.find(({ id }) => id === recipe.id)! };
  };
  /** It ends once the plan shows what it did. */
  const changing = async (work: () => Promise<string[]>): Promise<void> => {
    await session.inTurn(async () => {
      session.disk.update(workspace);
      const notes = await work().finally(() => workspace.dropOutdatedTabs());
      session.tell(notes);
    });
    session.changed.fire();
    await surveys.refresh();
  };

  connection.onRequest(PLANS, async (): Promise<ProjectPlan[] | null> => {
    await session.configured;
    surveys.keepUp();
    return surveys.latest?.plans.map((each) => ({ ...each, root: uriOf(each.root) })) ?? null;
  });
  commands.set(PREVIEW_STEP, (address: StepAddress) =>
    session.inTurn(() => {
      const { plan, step, recipe } = stepAt(address);
      const title = [`${step.title}.`, ...describeGains(step, plan.priced_dollars), describeLoss(step)].join(" ");
      return showPreview(session, title, versionsAfter(workspace, recipe), {
        command: APPLY_STEP,
        arguments: [address],
      });
    }),
  );
  commands.set(APPLY_STEP, (address: StepAddress) =>
    changing(() => applyStep(workspace, stepAt(address).recipe, editor)),
  );
  commands.set(UNDO_STEP, (address: StepAddress) =>
    changing(async () => {
      const notes: string[] = [];
      for await (const { left } of undoIn(workspace, rootOf(address), [address.id])) notes.push(...left);
      return notes;
    }),
  );

  session.lensProviders.push((source): CodeLens[] =>
    settingEffectsIn(workspace, source).map(({ offset, text, root, stepId }) =>
      lensAt(source, offset, [text, ...remarksOn(stepId, planOf(root))].join(" · ")),
    ),
  );
}

/** What the sessions say of a key: whether its step held, and what another value would save. */
function remarksOn(stepId: string, plan?: Plan): string[] {
  const applied = plan?.sessions ? plan.applied.find(({ id }) => id === stepId) : undefined;
  const { title, saves } = plan?.steps.find(({ id }) => id === stepId) ?? {};
  return [
    ...(applied ? [describeHolding(applied)] : []),
    ...(saves ? [`${title!} to save ${describeSaves(saves, plan!.priced_dollars)}`] : []),
  ];
}
