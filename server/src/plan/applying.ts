import { applyPatch, createPatch } from "diff";
import { settingAt } from "../../../shared/src/settingsTree";
import { InputError } from "../errors";
import { Git } from "../files/git";
import { dirname, relative } from "../files/paths";
import { editedSource, type Change } from "../fixes/change";
import type { AccountSaving } from "../fixes/savings";
import type { Reader } from "../inventory/readers/readers";
import { settingsProblemAt, valuesIn } from "../inventory/readers/settingsFiles";
import { isPrivate, repositoryOver } from "../project/ignored";
import type { Workspace } from "../project/workspace";
import { saveChange, type Editor } from "../saving/saveChange";
import { SourceText } from "../text/sourceText";
import { changeOfEdit, type Ledger, type LedgerEntry } from "./ledger";
import type { Proposal } from "./proposal";
import { changeTo, editedFiles, isMade } from "./settingEdits";

/** A step as it would be made on the files as they are now. */
export interface Prepared {
  /** In the order in which they are saved. */
  changes: Change[];
  entry: LedgerEntry;
}

/** Throws `InputError` where it cannot be made. */
export function prepare(
  workspace: Workspace,
  proposal: Pick<Proposal, "id" | "title" | "reader" | "change" | "edits">,
  byAccount: readonly AccountSaving[],
  at: number,
): Prepared {
  const { id, title, reader, change, edits = [] } = proposal;
  const tokens = Object.fromEntries(byAccount.map((each) => [each.id, each.tokens]));
  const changes = change
    ? [change]
    : editedFiles(workspace, edits).flatMap((after) => [
        ...keptFromGit(workspace, reader!, after.path),
        changeTo(workspace, after, title),
      ]);
  const created = changes
    .flatMap(({ writes }) => writes)
    .filter(({ path }) => !workspace.exists(path) && !path.endsWith("/info/exclude"));
  const entry: LedgerEntry = {
    id,
    title,
    at,
    runtime: reader?.runtime.id,
    tokens,
    created,
    edits: edits.flatMap((edit) => {
      const values = valuesIn(workspace, edit.file);
      const isEmptyAt = (depth: number): boolean => isEmpty(settingAt(values, edit.path.slice(0, depth + 1)));
      const before = "value" in edit ? settingAt(values, edit.path) : undefined;
      return isMade(values, edit)
        ? []
        : { ...edit, before, keeps: edit.path.findIndex((_, depth) => isEmptyAt(depth)) + 1 };
    }),
    reverse: change && {
      file: change.source.path,
      patch: createPatch("", editedSource(change).text, change.source.text),
    },
  };
  return { changes, entry };
}

/** The record comes first, so that a run which is killed midway can still be taken back. */
export async function apply(
  workspace: Workspace,
  ledger: Ledger,
  { changes, entry }: Prepared,
  editorFor?: (change: Change) => Editor | undefined,
): Promise<void> {
  // Another step that is not in the files may be one that a second run is about to make.
  await ledger.save([...ledger.entries.filter((each) => each.id !== entry.id || isInForce(workspace, each)), entry]);
  for (const change of changes) await saveChange(workspace, change, [change.source.path], editorFor?.(change));
}

/** Whether any of it is still in the files. */
export function isInForce(workspace: Workspace, { edits, reverse }: LedgerEntry): boolean {
  if (reverse) return restoredText(workspace, reverse) !== false;
  return edits.some(
    (edit) => settingsProblemAt(workspace, edit.file) ?? isMade(valuesIn(workspace, edit.file), changeOfEdit(edit)),
  );
}

export function restoredText(
  workspace: Workspace,
  { file, patch }: NonNullable<LedgerEntry["reverse"]>,
): string | false {
  const source = workspace.read(file);
  return source ? applyPatch(source.text, patch) : false;
}

export function isEmpty(value: unknown): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length === 0;
}

/** One person's settings must not be committed, so git is told of a file that it does not ignore yet. */
function keptFromGit(workspace: Workspace, reader: Reader, file: string): Change[] {
  const top = repositoryOver(workspace, dirname(file));
  const isPersonal = reader.layers.some(({ name, scope }) => name === file && scope === "personal");
  const [exclude] = top && isPersonal && !isPrivate(workspace, file) ? workspace.repositoryAt(top).excludeFiles() : [];
  if (!exclude) return [];
  const name = relative(workspace.realPath(top!), workspace.realPath(file));
  const git = new Git(top!);
  if (git.text("ls-files", "--", `:(literal)${name}`)) {
    throw new InputError(`Git tracks ${name}, so your own settings would be committed. Untrack it, or use --shared.`);
  }
  // Only a rule with a "!" can match here, and it would beat ours.
  const rule = git.text("check-ignore", "--verbose", "--", name)?.split("\t")[0];
  if (rule)
    throw new InputError(
      `${rule} shows ${name} to git, so your own settings could be committed. Have git ignore it, or use --shared.`,
    );
  const text = (workspace.read(exclude)?.text ?? "").replace(/[^\n]$/, "$&\n");
  return [
    changeTo(
      workspace,
      new SourceText(exclude, `${text}/${name.replace(/[*?[\\]/g, "\\$&")}\n`),
      `Have git ignore ${name}`,
    ),
  ];
}
