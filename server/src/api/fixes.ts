import { isHeldBack, type Change, type HeldBack } from "../fixes/change";
import { changeOf, type Fix, type FixKind } from "../fixes/fix";
import { findingsToFix, fixAll, type FixAllOptions, type Outcome } from "../fixes/fixAll";
import { fixesAt, type Cursor } from "../fixes/fixesAt";
import { automaticFixesFor } from "../fixes/rules";
import { unifiedDiff, versionsOf, type FileVersions } from "../fixes/unifiedDiff";
import { quantity } from "../../../shared/src/format";
import { InputError } from "../errors";
import type { Finding } from "../rules/rule";
import { objectionTo, shortName } from "../saving/checks";
import { saveChange, type Editor } from "../saving/saveChange";
import { settingsFor } from "../project/settings";
import type { Workspace } from "../project/workspace";

export { isHeldBack, saveChange, unifiedDiff, versionsOf };
export type { Change, Cursor, Editor, FileVersions, FixKind, Outcome };

export interface PlannedFix extends Omit<Fix, "plan"> {
  /** Those that it mends. */
  findings: Finding[];
  change: Change | HeldBack;
}

/** The wanted ones of the fixes that an editor offers at a cursor, the usual ones first. */
export function plannedFixesAt(workspace: Workspace, cursor: Cursor, isWanted: (fix: Fix) => boolean): PlannedFix[] {
  return fixesAt(workspace, cursor)
    .filter(({ fix }) => isWanted(fix))
    .map(({ fix, findings }) => {
      const change = changeOf(fix, { toolHelp: "create", unsafe: false });
      const objection = !isHeldBack(change) && objectionTo(workspace, change, [cursor.source.path]);
      return { ...fix, findings, change: objection ? { heldBack: objection } : change };
    });
}

/** Whether `fix` would try anything for a finding. */
export function hasAutomaticFix(workspace: Workspace, finding: Finding): boolean {
  return automaticFixesFor(workspace, finding).length > 0;
}

export interface FixRun {
  workspace: Workspace;
  /** The files and folders that the user named. */
  targets: readonly string[];
  files: readonly string[];
}

/** Makes the automatic fixes. Given `previewed`, it writes nothing and gathers there what each file would become. */
export function fixFiles(
  { workspace, targets, files }: FixRun,
  options: FixAllOptions,
  previewed?: Map<string, FileVersions>,
): AsyncGenerator<Outcome> {
  return fixAll(workspace, { files, targets }, options, async (change) => {
    if (previewed) layOver(workspace, change, targets, previewed);
    else await saveChange(workspace, change, targets);
  });
}

/** Lets later fixes see a change that is not written. */
function layOver(
  workspace: Workspace,
  change: Change,
  targets: readonly string[],
  previewed: Map<string, FileVersions>,
): void {
  const objection = objectionTo(workspace, change, targets);
  if (objection) throw new InputError(objection);
  for (const versions of versionsOf(workspace, change)) {
    // A patch cannot be applied through a symbolic link.
    const path = workspace.realPath(versions.path);
    previewed.set(path, { ...(previewed.get(path) ?? versions), path, after: versions.after });
    workspace.setBuffer(versions.path, versions.after);
  }
}

export async function errorsLeft({ workspace, files }: FixRun): Promise<number> {
  const findings = await workspace.settle(() =>
    files.flatMap((path) => (workspace.exists(path) ? findingsToFix(workspace, path) : [])),
  );
  const errors = findings.filter(({ severity }) => severity === "error");
  return new Set(errors.map(({ source, span, message }) => `${source.path}:${span.start}:${message}`)).size;
}

/** With what it saves. */
export function titleOf({ title, savedTokens, savesOnEveryCall }: Change): string {
  const effect = `${savedTokens > 0 ? "saves" : "adds"} ${quantity(Math.abs(savedTokens), "token")}`;
  return savedTokens === 0 ? title : `${title} (${effect}${savesOnEveryCall ? " on every call" : ""})`;
}

/** The one that counted what a change saves. */
export function tokenizerOf(workspace: Workspace, { source }: Change): string {
  return settingsFor(workspace, source.path).tokenizer.name;
}

/** With paths from the top of the workspace. */
export function diffOf(workspace: Workspace, change: Change): string {
  return unifiedDiff(versionsOf(workspace, change), (path) => shortName(workspace, path));
}
