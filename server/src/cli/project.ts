import fs from "node:fs";
import os from "node:os";
import { dirname, relative, resolve } from "pathe";
import { measuredFilesUnder } from "../inventory/fileItems";
import { InputError } from "../errors";
import { checkSettings } from "../text/readSettings";
import { configurationSchema } from "../workspace/configuration";
import { canonicalPath, childPath, isWithin, nameOf } from "../workspace/paths";
import { impliedRoot } from "../workspace/search";
import { configurationIn } from "../workspace/settings";
import { Workspace } from "../workspace/workspace";
import type { ProjectFlags } from "./projectFlags";

/** What a command works on. */
export interface Project {
  workspace: Workspace;
  /** The files and folders named, or the working folder. */
  targets: string[];
  /** The files named, and those under the folders named that may hold or declare an item. */
  files: string[];
}

const cwd = (): string => canonicalPath(process.cwd());

/** How output names a file: relative to the working folder, with `/`. */
export function shownPath(path: string): string {
  return relative(cwd(), path) || ".";
}

export function absolutePath(typed: string): string {
  return canonicalPath(resolve(cwd(), typed));
}

export function openWorkspace({ tier, tokenizer, config }: ProjectFlags = {}): Workspace {
  const options = {
    home: canonicalPath(os.homedir()),
    flags: checkSettings({ tier, tokenizer }, configurationSchema, "Option"),
    configurationFile: config === undefined ? undefined : absolutePath(config),
  };
  const workspace = new Workspace(fs, { ...options, roots: [] });
  workspace.options = { ...options, roots: [projectAround(workspace, cwd())] };
  return workspace;
}

/** A command gives the same findings from any folder of a project. The home folder is no project. */
function projectAround(workspace: Workspace, folder: string): string {
  const implied = impliedRoot(workspace, folder);
  return implied === workspace.options.home ? folder : implied;
}

/** Refuses a path that does not exist, and any configuration that is wrong. */
export function openProject(typedPaths: readonly string[], flags: ProjectFlags): Project {
  const workspace = openWorkspace(flags);
  const targets = (typedPaths.length > 0 ? typedPaths : ["."]).map((typed) => {
    const path = absolutePath(typed);
    if (!workspace.exists(path)) throw new InputError(`Cannot read ${typed}: ${workspace.problemReading(path)}`);
    return path;
  });
  const isFolder = (path: string): boolean => workspace.kindOf(path) === "folder";
  const { roots, home } = workspace.options;
  // A folder outside the working project is measured as it would be from inside.
  const others = targets.filter((path) => path === home || (isFolder(path) && !isWithin(roots[0]!, path)));
  workspace.options = {
    ...workspace.options,
    roots: [...roots, ...others.map((path) => projectAround(workspace, path))],
  };
  const found = targets.flatMap((path) => (isFolder(path) ? measuredFilesUnder(workspace, path) : [path]));
  const once = new Map(found.toReversed().map((path) => [`${workspace.realPath(path)}/${nameOf(path)}`, path]));
  const files = targets.length > 1 ? [...once.values()].reverse() : found;

  for (const folder of new Set([...targets.filter(isFolder), ...files.map((path) => dirname(path))])) {
    const error = configurationIn(workspace, folder)?.error;
    if (error) throw new InputError(error.replaceAll(childPath(cwd(), ""), ""));
  }
  return { workspace, targets, files };
}
