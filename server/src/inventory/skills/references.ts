import { isDeepStrictEqual } from "node:util";
import { distinctBy, appendTo } from "../../../../shared/src/collections";
import type { Load } from "../../../../shared/src/items";
import { mentionsIn, possibleLinkTargets, type Mention } from "../../documents/markdown/mentions";
import { hasSkillName } from "../../documents/skill";
import { isToolLanguage } from "../../code/readTools";
import { enclosingRoot, foldersOver } from "../../project/search";
import { Size } from "../../text/size";
import type { SourceText, Span } from "../../text/sourceText";
import type { Tokenizer } from "../../text/tokenizers";
import { childPath, dirname, isWithin, nameOf, relative, resolve, selfAndAncestors } from "../../files/paths";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import { fileNamedIn } from "./behindLinks";
import type { Item } from "../item";
import { skillAt, skillPathsUnder } from "./skills";

/** A place where a skill names a file. */
export interface Reference {
  target: string;
  /** In the skill. */
  span: Span;
  path: string;
  /** Absent if the file cannot be read as text. */
  item?: Item;
}

/** A skill's `static_context` entries. */
export const declaredReferences = query((workspace, path): Reference[] => {
  const skill = skillAt(workspace, path);
  return (skill?.staticContext ?? []).map(({ target, span }) => {
    const file = fileNamedIn(workspace, path, target);
    return { target, span, path: file, item: referenceItem(workspace, path, file, skill!.mode) };
  });
});

/** A skill's `system_prompt_file`. */
export const promptFileOf = query((workspace, path): Reference | undefined => {
  const skill = skillAt(workspace, path);
  if (!skill?.promptFile) return undefined;
  const file = fileNamedIn(workspace, path, skill.promptFile.target);
  const item = referenceItem(workspace, path, file, "always");
  return { ...skill.promptFile, path: file, item: item && { ...item, kind: "prompt", name: skill.name } };
});

/** Every link of a skill's body to a local path, and each path in backticks that is a file. */
export const linkedReferences = query((workspace, path): Reference[] => {
  const skill = skillAt(workspace, path);
  return (skill ? mentionsIn(skill.source) : []).flatMap((mention) => {
    const file = mentionedFile(workspace, path, mention);
    if (!mention.isLink && workspace.kindOf(file) !== "file") return [];
    return [{ ...mention, path: file, item: referenceItem(workspace, path, file, "lazy") }];
  });
});

/** Each file once. One that is both declared and linked loads as declared. */
export function referenceItems(workspace: Workspace, path: string): Item[] {
  const linked = mayMentionOthers(workspace, path) ? linkedReferences(workspace, path) : [];
  const references = [...declaredReferences(workspace, path), ...linked];
  const others = references.filter((reference) => !workspace.isSameFile(reference.path, path));
  return eachFileOnce(workspace, others);
}

/** It spares a parse. A skill that is alone in its folder reaches another file only by a link, or by way of `..`. */
function mayMentionOthers(workspace: Workspace, path: string): boolean {
  const source = skillAt(workspace, path)?.source;
  if (!source) return false;
  const hasCompany = [path, workspace.realPath(path)].some((each) => workspace.entriesOf(dirname(each)).length !== 1);
  return hasCompany || /\.\.[/\\]/.test(source.text) || possibleLinkTargets(source).length > 0;
}

export function eachFileOnce(workspace: Workspace, references: readonly Reference[]): Item[] {
  const items = references.flatMap(({ item }) => item ?? []);
  return distinctBy(items, ({ source }) => workspace.realPath(source.path));
}

/** The skills whose frontmatter names a file to load. Opening code or a loose file must cost little, so no folder is searched for those. */
export function declarersOf(workspace: Workspace, path: string): string[] {
  const real = workspace.realPath(path);
  const above = [...selfAndAncestors(dirname(path))].flatMap((folder) =>
    ["SKILL.md", "AGENT.md"].map((name) => childPath(folder, name)),
  );
  const near = [...above, ...workspace.openPaths.filter(hasSkillName)];
  const isSearched = !isToolLanguage(path) && !hasSkillName(path);
  const roots = isSearched ? [enclosingRoot(workspace, dirname(path)) ?? [], workspace.options.roots].flat() : [];
  const declarers = [
    ...near.filter((skill) => declaredPaths(workspace, skill).includes(real)),
    ...roots.flatMap((root) => declarationsUnder(workspace, root).get(real) ?? []),
  ];
  return [...new Map(declarers.map((skill) => [workspace.realPath(skill), skill])).values()];
}

/** From the real path of each file that a `static_context` under the folder lists, to the skills that list it. */
export const declarationsUnder = query((workspace, folder): Map<string, string[]> => {
  const declarers = new Map<string, string[]>();
  for (const skill of skillPathsUnder(workspace, folder)) {
    for (const file of declaredPaths(workspace, skill)) appendTo(declarers, file, skill);
  }
  return declarers;
});

const declaredPaths = query((workspace, path): string[] => {
  const skill = /static_context|system_prompt_file/.test(workspace.read(path)?.text ?? "") && skillAt(workspace, path);
  const entries = skill ? skill.staticContext.concat(skill.promptFile ?? []) : [];
  return [...new Set(entries.map(({ target }) => workspace.realPath(fileNamedIn(workspace, path, target))))];
}, isDeepStrictEqual);

export function mentionedFile(workspace: Workspace, skillPath: string, mention: Omit<Mention, "span">): string {
  return fileNamedIn(workspace, skillPath, mention.target, (from) => locate(workspace, from, mention));
}

/**
 * An agent works from a project's top, so a path that is right from a folder above the skill is right too.
 * In backticks it counts only if it leads back into the skill: `package.json` is not the skill's reference.
 */
export function locate(workspace: Workspace, skillPath: string, { target, isLink }: Omit<Mention, "span">): string {
  const beside = resolve(dirname(skillPath), target);
  const mayBeFromAbove = isLink ? !target.startsWith("../") : target.includes(`${nameOf(dirname(skillPath))}/`);
  if (!mayBeFromAbove || workspace.exists(beside)) return beside;
  const folders = foldersOver(workspace, skillPath);
  const isMeant = (path: string): boolean => (isLink || isWithin(folders[0]!, path)) && workspace.exists(path);
  return folders.map((folder) => resolve(folder, target)).find(isMeant) ?? beside;
}

function referenceItem(workspace: Workspace, skillPath: string, path: string, load: Load): Item | undefined {
  const source = workspace.read(path);
  if (!source) return undefined;
  const size = sizeOfFile(source, settingsFor(workspace, skillPath).tokenizer);
  const span = source.whole;
  return { kind: "reference", name: relative(dirname(skillPath), path), load, source, span, size };
}

const sizes = new WeakMap<SourceText, Size>();

/** Shared, so that a file is not tokenised again for each skill that names it, nor for each edit of that skill. */
function sizeOfFile(source: SourceText, tokenizer: Tokenizer): Size {
  if (sizes.get(source)?.tokenizer !== tokenizer) sizes.set(source, new Size(source.text, tokenizer));
  return sizes.get(source)!;
}
