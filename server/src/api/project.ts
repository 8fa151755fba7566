import fs from "node:fs";
import os from "node:os";
import { distinctBy } from "../../../shared/src/collections";
import { InputError } from "../errors";
import { measuredFilesUnder } from "../inventory/measures/fileItems";
import { configurationSchema } from "../rules/configurationSchema";
import { checkSettings, describeProblems } from "../text/readSettings";
import { listed } from "../../../shared/src/format";
import { CONFIGURATION_NAMES } from "../project/configuration";
import { readCommit } from "../files/commit";
import type { Disk, FileSystem } from "../files/disk";
import { canonicalPath, childPath, dirname, isWithin, nameOf, relative, resolve } from "../files/paths";
import { impliedRoot, isProjectTop } from "../project/search";
import { configurationIn } from "../project/settings";
import { Workspace, type WorkspaceOptions } from "../project/workspace";

/** What a question is about. */
export interface Project {
  workspace: Workspace;
  /** The files and folders named, or the workspace's roots. */
  targets: string[];
  /** The files named, and those under the folders named that may hold or declare an item. */
  files: string[];
}

/** As typed. */
export interface ProjectFlags {
  tier?: string;
  tokenizer?: string;
  config?: string;
}

export function newWorkspace(files: FileSystem = fs, options: Partial<WorkspaceOptions> = {}, disk?: Disk): Workspace {
  const defaults = { roots: [], home: canonicalPath(os.homedir()), env: { ...process.env }, configurationSchema };
  return new Workspace(files, { ...defaults, ...options }, disk);
}

/** For a command that is run in `folder`. */
export function workspaceAround(folder: string, { tier, tokenizer, config }: ProjectFlags = {}): Workspace {
  const hasFlags = tier !== undefined || tokenizer !== undefined;
  const workspace = newWorkspace(fs, {
    flags: hasFlags ? checkSettings({ tier, tokenizer }, configurationSchema(), "Option") : {},
    configurationFile: config === undefined ? undefined : resolve(folder, config),
  });
  workspace.options = { ...workspace.options, roots: [rootAround(workspace, folder)] };
  return workspace;
}

/** A command gives the same findings from any folder of a project. The home folder is no project. */
function rootAround(workspace: Workspace, folder: string): string {
  const implied = impliedRoot(workspace, folder);
  return implied === workspace.options.home ? folder : implied;
}

/** Refuses a path that does not exist, and any configuration that is wrong. */
export function projectAround(
  folder: string,
  typedPaths: readonly string[],
  flags: ProjectFlags,
): Project & { warnings: string[] } {
  const workspace = workspaceAround(folder, flags);
  const targets = (typedPaths.length > 0 ? typedPaths : ["."]).map((typed) => {
    const path = resolve(folder, typed);
    if (!workspace.exists(path)) throw new InputError(`Cannot read ${typed}: ${workspace.problemReading(path)}`);
    return path;
  });
  const isFolder = (path: string): boolean => workspace.kindOf(path) === "folder";
  const { roots, home } = workspace.options;
  // Another project, outside the working one or nested in it, is measured as it would be from inside.
  const isAnother = (path: string): boolean => !isWithin(roots[0]!, path) || isProjectTop(workspace, path);
  const others = targets.filter((path) => path === home || (isFolder(path) && path !== roots[0] && isAnother(path)));
  workspace.options = { ...workspace.options, roots: [...roots, ...others.map((path) => rootAround(workspace, path))] };
  const project = projectOf(workspace, targets);

  const shown = (message: string): string => message.replaceAll(childPath(folder, ""), "");
  const warnings = new Set<string>();
  for (const each of new Set([...targets.filter(isFolder), ...project.files.map(dirname)])) {
    const file = configurationIn(workspace, each);
    if (file?.error) throw new InputError(shown(file.error));
    if (file?.warnings.length)
      warnings.add(shown(describeProblems(workspace.read(file.path)!, file.warnings, file.path)));
  }
  return { ...project, warnings: [...warnings] };
}

export function projectOf(workspace: Workspace, targets = workspace.options.roots): Project {
  const found = targets.flatMap((path) => {
    const kind = workspace.kindOf(path);
    return kind === "folder" ? measuredFilesUnder(workspace, path) : kind ? [path] : [];
  });
  if (targets.length === 1) return { workspace, targets, files: found };
  return { workspace, targets, files: distinctBy(found, (path) => `${workspace.realPath(path)}/${nameOf(path)}`) };
}

/** The same project at a commit. */
export interface EarlierProject extends Project {
  ref: string;
  commit: string;
  renames: Map<string, string>;
  /** What could not be compared, a sentence each. */
  notes: string[];
}

export function projectAt({ workspace, targets }: Project, ref: string): EarlierProject {
  const folder = workspace.kindOf(targets[0]!) === "folder" ? targets[0]! : dirname(targets[0]!);
  const { id, disk, renames, uncompared } = readCommit(workspace.realPath(folder), ref, CONFIGURATION_NAMES);
  const names = listed(uncompared.map((path) => relative(folder, path)));
  const notes = names ? [`Not compared with ${ref}, since this checkout lacks one of their versions: ${names}.`] : [];
  return { ...projectOf(new Workspace(fs, workspace.options, disk), targets), ref, commit: id, renames, notes };
}

export { repositoryOver } from "../project/ignored";
