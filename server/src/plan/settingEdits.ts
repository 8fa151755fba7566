import { groupBy } from "../../../shared/src/collections";
import { sameSettings, settingAt } from "../../../shared/src/settingsTree";
import { InputError } from "../errors";
import { isWithin } from "../files/paths";
import type { Change } from "../fixes/change";
import { originOf, settingsFileOf } from "../inventory/readers/layers";
import type { Reader } from "../inventory/readers/readers";
import { settingsProblemAt } from "../inventory/readers/settingsFiles";
import type { Workspace } from "../project/workspace";
import type { SettingChange, Values } from "../runtimes/rules/site";
import { shortName } from "../saving/checks";
import { editsBetween, withValue } from "../text/dataEdits";
import { parseValues } from "../text/dataFiles";
import { SourceText } from "../text/sourceText";
import type { SettingEdit } from "./proposal";

/**
 * Where a change to a reader's settings goes. Sessions are one person's, so it is their own file: the project's, or else
 * the one in the home folder. Nothing where a stronger layer or the environment would override it, or defines the
 * thing that it is about: a switch for a server that other projects lack can stop the runtime there.
 */
export function editFor(
  reader: Reader,
  change: SettingChange | undefined,
  isShared: boolean,
  definedIn?: string,
): SettingEdit | undefined {
  if (!change || (isShared && change.isUsersOnly)) return undefined;
  const personal = change.isUsersOnly ? undefined : settingsFileOf(reader, "personal");
  const file = isShared ? settingsFileOf(reader, "team") : (personal ?? settingsFileOf(reader, "user"));
  const rank = (name?: string): number => reader.layers.findIndex((layer) => layer.name === name);
  const isAddedUp = "entry" in change && reader.runtime.settings?.joins?.test(change.path.join("."));
  const origin = isAddedUp || change.isUsersOnly ? undefined : originOf(reader, change.path);
  if (!file || Math.max(rank(origin?.name), rank(definedIn)) > rank(file)) return undefined;
  if ("value" in change || !origin || origin.name === file) return { ...change, file };
  // This list replaces the one below it, so it has to repeat that.
  return { file, path: change.path, value: [settingAt(origin.values, change.path), change.entry].flat() };
}

/** Whether it changes the runtime in every project. */
export function isForAllProjects(reader: Reader, { file, onlyFile }: SettingEdit): boolean {
  if (onlyFile && isWithin(reader.root, onlyFile)) return false;
  return reader.layers.some(({ name, scope }) => name === file && scope === "user");
}

/** Each file as the edits leave it. Throws `InputError`, which names the file, where one cannot be changed. */
export function editedFiles(workspace: Workspace, edits: readonly SettingEdit[]): SourceText[] {
  return [...groupBy(edits, ({ file }) => file)].map(([file, own]) =>
    changing(workspace, file, (source) => own.reduce(withEdit, source)),
  );
}

export function changing(workspace: Workspace, file: string, change: (source: SourceText) => SourceText): SourceText {
  try {
    const problem = settingsProblemAt(workspace, file);
    if (problem) throw new InputError(problem.message);
    return change(workspace.read(file) ?? new SourceText(file, ""));
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`Cannot change ${shortName(workspace, file)}: ${error.message}.`)
      : error;
  }
}

export function withEdit(source: SourceText, edit: SettingEdit): SourceText {
  const { values } = parseValues(source);
  if (isMade(values, edit)) return source;
  if ("value" in edit) return withValue(source, edit.path, edit.value);
  const list = settingAt(values, edit.path) ?? [];
  if (!Array.isArray(list)) throw new InputError(`${edit.path.join(".")} is not a list`);
  return withValue(source, edit.path, [...(list as unknown[]), edit.entry]);
}

export function isMade(values: Values, edit: SettingChange): boolean {
  const present = settingAt(values, edit.path);
  if ("value" in edit) return sameSettings(present, edit.value);
  return Array.isArray(present) && present.some((entry) => sameSettings(entry, edit.entry));
}

/** The change that leaves a file as `after` has it, be it new or not. */
export function changeTo(workspace: Workspace, after: SourceText, title: string): Change {
  const source = workspace.read(after.path);
  if (source) return { source, edits: editsBetween(source.text, after.text), writes: [], title, notes: [] };
  return {
    source: new SourceText(after.path, ""),
    edits: [],
    writes: [{ path: after.path, text: after.text }],
    title,
    notes: [],
  };
}
