import { isToolLanguage } from "../code/readTools";
import { InputError } from "../errors";
import { isDocumentPath } from "../inventory/measures/fileItems";
import { isInstructionsPath } from "../inventory/instructions/instructions";
import { findingsOf, findingsOn } from "../rules/findings";
import type { Finding } from "../rules/rule";
import { rootOf } from "../project/search";
import type { Workspace } from "../project/workspace";
import { isHeldBack, type Change, type HeldBack } from "./change";
import { changeOf, type Fix, type FixOptions } from "./fix";
import { savingByMove, slimFix } from "./move/slimInstructions";
import { automaticFixesFor } from "./rules";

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
}

/**
 * Tries each automatic fix once. A file is read again after every change, so that no two changes overlap.
 * `apply` makes a change so that the workspace sees it, or throws `InputError` with the reason.
 */
export async function* fixAll(
  workspace: Workspace,
  { files, targets }: { files: readonly string[]; targets: readonly string[] },
  options: FixAllOptions,
  apply: (change: Change) => Promise<void>,
): AsyncGenerator<Outcome> {
  const tried = new Set<string>();
  /** A help module that is only previewed, or is in an ignored folder, is not found by a search. */
  const rootsWithHelp = new Set<string>();
  const isToSlim = (path: string): boolean =>
    targets.includes(path) ? isInstructionsPath(workspace, path) : savingByMove(workspace, path) > 0;
  const nextIn = (path: string): { finding?: Finding; fix: Fix } | undefined =>
    [
      ...findingsToFix(workspace, path).flatMap((finding) =>
        automaticFixesFor(workspace, finding).map((fix) => ({ finding, fix })),
      ),
      ...(options.instructions && isToSlim(path) ? [{ fix: slimFix(workspace, path) }] : []),
    ].find(({ fix }) => !tried.has(fix.id));

  async function* fixesIn(path: string): AsyncGenerator<Outcome> {
    for (let next; (next = await workspace.settle(() => nextIn(path)));) {
      const { finding, fix } = next;
      tried.add(fix.id);
      const root = rootOf(workspace, finding?.source.path ?? path);
      const fixOptions: FixOptions = {
        toolHelp: rootsWithHelp.has(root) ? "assume" : options.createToolHelp ? "create" : "require",
        unsafe: options.unsafeFixes === true,
      };
      let change = await workspace.settle(() => changeOf(fix, fixOptions));
      try {
        if (!isHeldBack(change)) await apply(change);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        change = { heldBack: error.message };
      }
      if (!isHeldBack(change) && finding?.rule === "oversized-docstring") rootsWithHelp.add(root);
      yield { path, finding, purpose: fix.purpose, change };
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
