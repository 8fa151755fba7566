import { listed, quantity } from "../../../shared/src/format";
import { sumOfSaves, type Plan } from "../../../shared/src/plan";
import type { UsageReport } from "../../../shared/src/usage";
import { InputError } from "../errors";
import type { Change } from "../fixes/change";
import { runtimesIn } from "../inventory/readers/runtimeUse";
import { Prices } from "../prices/prices";
import type { Workspace } from "../project/workspace";
import { RUNTIMES } from "../runtimes/runtimes";
import type { SessionQuestion } from "../usage/measure";
import { ADVICE_LEVERS, adviceFor } from "./advice";
import { apply, isInForce, type Prepared } from "./applying";
import { Draft, type Lever } from "./draft";
import { habitsOf } from "./habits";
import { holdingOf } from "./holding";
import { Ledger } from "./ledger";
import { builtIns } from "./levers/builtIns";
import { cacheLife } from "./levers/cacheLife";
import { caps } from "./levers/caps";
import { compaction } from "./levers/compaction";
import { unused } from "./levers/unused";
import { unusedPlugins } from "./levers/unusedPlugins";
import { nearestStep, type Proposal } from "./proposal";
import { prepareRecipe, readersOf, type Recipe } from "./recipe";
import { withModelInUse, type Session, type Sessions } from "./sessions";

/** Each is priced after those before it. The window comes last, since the best one depends on how a session starts. */
const LEVERS: readonly Lever[] = [unused, unusedPlugins, builtIns, cacheLife, ...ADVICE_LEVERS, caps, compaction];

export interface PlanQuestion extends SessionQuestion {
  /** The project's folder. */
  root: string;
  isShared: boolean;
  /** The folder of the user's ledgers. */
  ledgers: string;
}

/** A plan, and the means to make its steps and to take them back. Paths in it are absolute. */
export class Planner {
  readonly plan: Plan;
  private readonly ledger: Ledger;
  private readonly draft: Draft;
  private readonly at = Date.now();

  /** Without `read` it has the steps that need no sessions. Not for use inside a query. */
  constructor(
    private readonly workspace: Workspace,
    { root, isShared, ledgers, prices }: PlanQuestion,
    read?: Sessions,
  ) {
    const { all: sessions = [], bill } = read ?? {};
    const inUse = [...runtimesIn(workspace, root).map(({ id }) => id), ...sessions.map(({ runtime }) => runtime)];
    const readers = readersOf(workspace, root, inUse).map((reader) => withModelInUse(reader, sessions));
    this.ledger = new Ledger(workspace, ledgers, root);
    const draft = (this.draft = new Draft(workspace, readers, sessions, isShared));
    // The safe steps are priced first, so that they add up to what --apply makes.
    const later: Proposal[] = [];
    for (const lever of LEVERS) {
      for (const proposal of lever(draft)) {
        if (proposal.kind === "hide" && !proposal.safe) later.push(proposal);
        else draft.take(proposal);
      }
      if (lever === cacheLife) for (const proposal of later) draft.take(proposal);
    }

    const steps = draft.steps.map(({ proposal, byAccount, ...step }) => step);
    const { dollars = null, priced_dollars = 0 } = bill ?? {};
    const applied = this.ledger.entries.filter((entry) => isInForce(workspace, entry));
    this.plan = {
      version: 1,
      sessions: bill?.sessions ?? 0,
      dollars: sessions.length > 0 ? dollars : null,
      priced_dollars,
      steps,
      saves: sumOfSaves(steps.map(({ saves }) => saves)),
      habits: habitsOf(draft, new Prices(prices), priced_dollars),
      applied: holdingOf(applied, readers, sessions),
      notes: [...draft.notes, ...(bill ? notesOn(bill, sessions) : [])],
    };
  }

  /** The named steps, or else the safe ones. */
  chosen(ids: readonly string[]): string[] {
    const { steps, applied } = this.plan;
    const others = ids.filter((id) => ![...steps, ...applied].some((step) => step.id === id));
    // `report` advises each change by itself, and an earlier step here may have left nothing for it.
    const unknown = others.find((id) => !this.advised(id));
    // A settings file that cannot be changed has left out the very steps that were asked for.
    const [obstacle] = unknown || ids.length === 0 ? this.draft.notes : [];
    if (obstacle) throw new InputError(obstacle);
    if (unknown) throw new InputError(`The plan has no step ${unknown}.${nearestStep(unknown, steps)}`);
    const own = steps.filter(({ id, safe }) => (ids.length > 0 ? ids.includes(id) : safe));
    return [...own.map(({ id }) => id), ...new Set(others)];
  }

  titleOf(id: string): string {
    return (this.plan.steps.find((step) => step.id === id) ?? this.advised(id)!.proposal).title;
  }

  recipeOf(id: string): Recipe {
    const { steps, readers } = this.draft;
    const { proposal, byAccount = [] } = steps.find((each) => each.id === id) ?? {};
    const settings = proposal?.edits && {
      title: proposal.title,
      runtime: proposal.reader!.runtime.id,
      edits: proposal.edits,
    };
    return { id, root: readers[0]!.root, runtimes: readers.map(({ runtime }) => runtime.id), byAccount, settings };
  }

  prepare(id: string): Prepared {
    return prepareRecipe(this.workspace, this.recipeOf(id), this.at);
  }

  async apply(id: string): Promise<Change[]> {
    const prepared = this.prepare(id);
    await apply(this.workspace, this.ledger, prepared);
    return prepared.changes;
  }

  private advised(id: string): ReturnType<typeof adviceFor>[number] | undefined {
    return adviceFor(this.workspace, this.draft.readers).find(({ proposal }) => proposal.id === id);
  }
}

function notesOn({ unpriced, skipped }: UsageReport, sessions: readonly Session[]): string[] {
  const foreign = new Set(
    sessions.map(({ runtime }) => runtime).filter((id) => !RUNTIMES.some((each) => each.id === id)),
  );
  return [
    unpriced.length > 0 &&
      `Calls to ${listed(unpriced)} are left out, having no price. Give one under prices in context-budget.yaml.`,
    skipped.length > 0 &&
      `${quantity(skipped.length, "file")} could not be read, first ${skipped[0]!.path}: ${skipped[0]!.reason}.`,
    foreign.size > 0 && `No setting reaches the ${listed(foreign)} recordings: use context-budget tune for those.`,
  ].filter((note) => note !== false);
}
