import type { Load } from "../../../../shared/src/items";
import type { Candidate, Refusal } from "../runtime";

/** A file at the top loads always, as do the user's own; a deeper one, once the agent works in its folder. */
export function byDepth(file: Candidate, levels = 0): Load {
  return file.isTopLevel(levels) ? "always" : "on_activation";
}

/** Whether the file is the first of `names` that its folder has. */
export function isFirstOf(file: Candidate, names: readonly string[]): boolean {
  return names.includes(file.name) && file.name === names.find((name) => file.has(name));
}

/** For a file that is nearly `name` at the project's root: in another letter case, or inside the runtime's `folder`. */
export function nearMiss(file: Candidate, name: string, folder?: string): Refusal | undefined {
  if (file.isUsers) return undefined;
  if (file.relativePath === `${folder}/${name}`) {
    return { cause: `it reads ${name} at the project's root, not in ${folder}`, mend: { moveTo: `../${name}` } };
  }
  const isMiscased = file.name !== name && file.relativePath.toLowerCase() === name.toLowerCase() && !file.has(name);
  return isMiscased ? { cause: `on this file system the name must be ${name}`, mend: { moveTo: name } } : undefined;
}

/** How many folders lie between the project and a file under `folder`, such as `.claude/rules`. */
export function levelsUnder(file: Candidate, folder: string): number | undefined {
  const at = file.path.lastIndexOf(`/${folder}/`);
  return at < 0 ? undefined : file.path.slice(at + 1).split("/").length - 1;
}

/** A list of globs, or globs with commas between. */
export function globsIn(value: unknown): string[] {
  return stringsIn(value).flatMap((each) => each.split(/,(?![^{}]*\})/).flatMap((glob) => glob.trim() || []));
}

/** A string, or the strings of a list. */
export function stringsIn(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === "string");
}
