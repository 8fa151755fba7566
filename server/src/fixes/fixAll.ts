import { isToolLanguage } from "../code/readTools";
import { InputError } from "../errors";
import { isDocumentPath } from "../inventory/measures/fileItems";
import { rootOf } from "../project/search";
import type { Workspace } from "../project/workspace";
import { findingsOf, findingsOn } from "../rules/findings";
import type { Finding } from "../rules/rule";
import { combined, isHeldBack, type Change, type HeldBack } from "./change";
import { changeOf, type Fix } from "./fix";
import { originAt } from "./move/origin";
import { hasReferenceMatter, slimFix } from "./move/slimInstructions";
import { automaticFixesFor } from "./rules";
import { savingOf, type Saving } from "./savings";

export interface FixAllOptions {
  createToolHelp?: boolean;
  unsafeFixes?: boolean;
  /** Also move reference matter out of instructions that have no finding, if they load on every call or are named. */
  instructions?: boolean;
}

export interface Outcome {
  /** The file that was being fixed. */
  path: string;
  finding?: Finding;
  purpose: string;
  change: Change | HeldBack;
  /** Of a change that was made. */
  saving?: Saving;
}

/** How a change is made, so that the workspace sees it. */
export interface Applier {
  objectionTo: (change: Change) => string | undefined;
  /** Throws `InputError` with the reason. */
  apply(change: Change): Promise<void>;
}

interface Offer {
  finding?: Finding;
  fix: Fix;
}

/** Tries each automatic fix once. A file is read again after every change, so that no two changes overlap. */
export async function* fixAll(
  workspace: Workspace,
  { files, targets }: { files: readonly string[]; targets: readonly string[] },
  options: FixAllOptions,
  applier: Applier,
): AsyncGenerator<Outcome> {
  const tried = new Set<string>();
  /** A help module in an ignored folder is not found by a search. */
  const rootsWithHelp = new Set<string>();
  const isToSlim = (path: string): boolean =>
    targets.includes(path) ? originAt(workspace, path)?.kind === "instructions" : hasReferenceMatter(workspace, path);
  const offersIn = (path: string): Offer[] =>
    [
      ...findingsToFix(workspace, path).flatMap((finding) =>
        automaticFixesFor(workspace, finding).map((fix) => ({ finding, fix })),
      ),
      ...(options.instructions && isToSlim(path) ? [{ fix: slimFix(workspace, path) }] : []),
    ].filter(({ fix }) => !tried.has(fix.id));

  function plan({ finding, fix }: Offer, path: string): Change | HeldBack {
    const hasHelp = rootsWithHelp.has(rootOf(workspace, finding?.source.path ?? path));
    const toolHelp = hasHelp ? "assume" : options.createToolHelp ? "create" : "require";
    return changeOf(fix, { toolHelp, unsafe: options.unsafeFixes === true }, applier.objectionTo);
  }

  /** The first offer's change, with those of its batch that can join it. */
  function batchOf(first: Offer, others: Offer[], path: string): { change: Change | HeldBack; ids: string[] } {
    let change = plan(first, path);
    const ids = [first.fix.id];
    if (isHeldBack(change)) return { change, ids };
    for (const offer of others.filter(({ fix }) => fix.batch && fix.batch === first.fix.batch)) {
      const next = plan(offer, path);
      if (isHeldBack(next) || next.source !== change.source) continue;
      const joined = combined([change, next], offer.fix.batch!(ids.length + 1));
      if (joined) ids.push(offer.fix.id);
      change = joined ?? change;
    }
    return { change, ids };
  }

  async function* fixesIn(path: string): AsyncGenerator<Outcome> {
    for (let offers = await workspace.settle(() => offersIn(path)); offers.length > 0;) {
      const [first, ...others] = offers as [Offer, ...Offer[]];
      const { change, ids } = await workspace.settle(() => batchOf(first, others, path));
      for (const id of ids) tried.add(id);
      const made = isHeldBack(change) ? { change } : await make(change);
      if (!isHeldBack(made.change) && first.finding?.rule === "oversized-docstring") {
        rootsWithHelp.add(rootOf(workspace, made.change.source.path));
      }
      yield { path, finding: first.finding, purpose: first.fix.purpose, ...made };
      offers = isHeldBack(change)
        ? others.filter(({ fix }) => !tried.has(fix.id))
        : await workspace.settle(() => offersIn(path));
    }
  }

  async function make(change: Change): Promise<Pick<Outcome, "change" | "saving">> {
    try {
      const saving = await workspace.settle(() => savingOf(workspace, change));
      await applier.apply(change);
      return { change, saving };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { change: { heldBack: error.message } };
    }
  }

  // A finding about an account sits on its largest file, so a change can move it to a file that was passed.
  for (let triedBefore = -1; triedBefore < tried.size;) {
    triedBefore = tried.size;
    for (const path of files) yield* fixesIn(path);
  }
}

/** A reference that is named by itself has no findings of its own, only those of the skills that list it. */
export function findingsToFix(workspace: Workspace, path: string): Finding[] {
  const hasOwn = isToolLanguage(path) || isDocumentPath(workspace, path);
  return hasOwn ? findingsOf(workspace, [path]) : findingsOn(workspace, path);
}
