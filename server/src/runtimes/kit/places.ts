import type { Entry } from "../../files/disk";
import { childPath, dirname, resolve, selfAndAncestors } from "../../files/paths";
import type { Site, Values } from "../runtime";

/** A path as a setting gives it: from `folder`, absolute, or from `~`. Nothing for `~` where the home is left out. */
export function settingPath(site: Site, folder: string, typed: string): string | undefined {
  return typed.startsWith("~/") ? site.inHome(typed.slice(2)) : resolve(folder, typed);
}

/** Empty where the user's own files are left out. */
export function valuesInHome(site: Site, path: string): Values {
  const file = site.inHome(path);
  return file ? site.valuesIn(file) : {};
}

/** Likewise. */
export function foldersInHome(site: Site, path: string): Entry[] {
  const folder = site.inHome(path);
  return folder ? site.entriesOf(folder).filter(({ kind }) => kind === "folder") : [];
}

/** The top of the repository around the project and, if that is a linked worktree, the top of its main checkout. */
export function checkoutsOf(site: Site): { own: string; main: string } {
  const own = [...selfAndAncestors(site.root)].find((folder) => site.exists(childPath(folder, ".git"))) ?? site.root;
  const shared = /^gitdir: (.+[\\/]\.git)[\\/]worktrees[\\/]/.exec(site.textOf(childPath(own, ".git")) ?? "")?.[1];
  return { own, main: shared ? dirname(resolve(own, shared)) : own };
}

/** Whether a file belongs to a main checkout that the project, a linked worktree, lies inside. */
export function isMainCheckouts(site: Site, path: string): boolean {
  if (path.startsWith(childPath(site.root, ""))) return false;
  const { own, main } = checkoutsOf(site);
  return path.startsWith(childPath(main, "")) && !path.startsWith(childPath(own, ""));
}
