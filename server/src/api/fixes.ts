import { formatNumber, quantity } from "../../../shared/src/format";
import { isHeldBack, type Change, type HeldBack } from "../fixes/change";
import { changeOf, type Fix, type FixKind } from "../fixes/fix";
import { findingsToFix, fixAll, type FixAllOptions, type Outcome } from "../fixes/fixAll";
import { fixesAt, type Cursor } from "../fixes/fixesAt";
import { automaticFixesFor } from "../fixes/rules";
import { savingOf, type Saving } from "../fixes/savings";
import { unifiedDiff, versionsOf, type FileVersions } from "../fixes/unifiedDiff";
import type { Workspace } from "../project/workspace";
import { inOrder } from "../rules/findings";
import type { Finding } from "../rules/rule";
import { objectionTo, shortName } from "../saving/checks";
import { saveChange, type Editor } from "../saving/saveChange";
import type { Project } from "./project";

export { isHeldBack, saveChange, shortName, unifiedDiff, versionsOf };
export type { Change, Cursor, Editor, FileVersions, FixAllOptions, FixKind, Outcome, Saving };

export interface PlannedFix extends Omit<Fix, "plan"> {
  /** Those that it mends. */
  findings: Finding[];
  change: Change | HeldBack;
  saving?: Saving;
}

/** The wanted ones of the fixes that an editor offers at a cursor, the usual ones first. */
export function plannedFixesAt(workspace: Workspace, cursor: Cursor, isWanted: (fix: Fix) => boolean): PlannedFix[] {
  const objection = (change: Change): string | undefined => objectionTo(workspace, change, [cursor.source.path]);
  return fixesAt(workspace, cursor)
    .filter(({ fix }) => isWanted(fix))
    .map(({ fix, findings }) => {
      const change = changeOf(fix, { toolHelp: "create", unsafe: false }, objection);
      const saving = isHeldBack(change) || fix.kind === "allowance" ? undefined : savingOf(workspace, change);
      return { ...fix, findings, change, saving };
    });
}

/** Whether `fix` would try anything for a finding. */
export function hasAutomaticFix(workspace: Workspace, finding: Finding): boolean {
  return automaticFixesFor(workspace, finding).length > 0;
}

/** Makes the automatic fixes. Given `previewed`, it writes nothing and gathers there what each file would become. */
export function fixFiles(
  { workspace, targets, files }: Project,
  options: FixAllOptions,
  previewed?: Map<string, FileVersions>,
): AsyncGenerator<Outcome> {
  return fixAll(workspace, { files, targets }, options, {
    objectionTo: (change) => objectionTo(workspace, change, targets),
    apply: async (change) =>
      previewed ? layOver(workspace, change, previewed) : saveChange(workspace, change, targets),
  });
}

/** Lets later fixes see a change that is not written. */
export function layOver(workspace: Workspace, change: Change, previewed: Map<string, FileVersions>): void {
  for (const versions of versionsOf(workspace, change)) {
    // A patch cannot be applied through a symbolic link.
    const path = workspace.realPath(versions.path);
    previewed.set(path, { ...(previewed.get(path) ?? versions), path, after: versions.after });
    workspace.setBuffer(versions.path, versions.after);
  }
}

export async function errorsLeft({ workspace, files }: Project): Promise<number> {
  const findings = await workspace.settle(() =>
    files.flatMap((path) => (workspace.exists(path) ? findingsToFix(workspace, path) : [])),
  );
  return inOrder(findings.filter(({ severity }) => severity === "error")).length;
}

/** With what it saves. */
export function titleOf({ title }: Change, saving?: Saving): string {
  if (!saving?.tokens) return title;
  const { tokens, isOnEveryCall, stillRead } = saving;
  const [amount, when] = [quantity(Math.abs(tokens), "token"), isOnEveryCall ? " on every call" : ""];
  if (stillRead === 0) return `${title} (${tokens > 0 ? "saves" : "adds"} ${amount}${when})`;
  const read = stillRead < tokens ? `about ${formatNumber(stillRead)} of them` : "them all";
  return `${title} (${amount} fewer${when}, but the agent must still read ${read})`;
}
