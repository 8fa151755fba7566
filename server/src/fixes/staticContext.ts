import { isDeepStrictEqual } from "node:util";
import { diffLines } from "diff";
import { dirname, relative } from "pathe";
import { stringify } from "yaml";
import { isObject } from "../../../shared/src/objects";
import { declaredReferences, eachFileOnce } from "../inventory/references";
import { tokensIn } from "../inventory/item";
import { parseSkill, type ContextMode, type Skill } from "../documents/skill";
import type { TextEdit } from "../text/sourceText";
import { nameOf } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import type { FixResult, HeldBack } from "./change";
import { setInYaml, type YamlPath } from "./yamlEdit";

const LIST = "static_context";
const MODE = "static_context_mode";

/** The name by which `get_static_context` knows a file. */
export function stemOf(path: string): string {
  return nameOf(path).replace(/(?<=.)\.[^.]*$/, "");
}

/** Whether a file can be listed without being injected. The mode is one value for the whole list. */
export function listsNewFiles({ mode, isOlav, frontmatter: { values } }: Skill): boolean {
  return mode === "lazy" || (isOlav && !(LIST in values) && !(MODE in values));
}

/** Edits that add files to `static_context`, written like the entry before them, and make its mode lazy. */
export function listLazily(skill: Skill, relativePaths: readonly string[]): TextEdit[] | HeldBack {
  const present: unknown = skill.frontmatter.values[LIST] ?? [];
  if (!Array.isArray(present)) return { heldBack: "static_context is not a list. Mend it first." };
  const entries = relativePaths.map((path) => entryLike(present.at(-1), path));
  const settings = entries.map((entry, index): Setting => [[LIST, present.length + index], entry]);
  return setInFrontmatter(skill, skill.mode === "lazy" ? settings : [...settings, [[MODE], "lazy"]]);
}

export function changeMode(workspace: Workspace, skill: Skill, mode: ContextMode): FixResult {
  const edits = setInFrontmatter(skill, [[[MODE], mode]]);
  if ("heldBack" in edits) return edits;
  const savedTokens = tokensSavedByMode(workspace, skill, mode);
  return { source: skill.source, edits, writes: [], title: `Set ${MODE} to ${mode}`, savedTokens, notes: [] };
}

/** Lists a file that the body only links. */
export function listAndMakeLazy(workspace: Workspace, skill: Skill, path: string): FixResult {
  const target = relative(dirname(skill.source.path), path);
  const edits = listLazily(skill, [target]);
  if ("heldBack" in edits) return edits;
  const savedTokens = tokensSavedByMode(workspace, skill, "lazy");
  return { source: skill.source, edits, writes: [], title: `List ${target}`, savedTokens, notes: [] };
}

/** What no longer goes into every prompt, so it is negative for a change to `always`. */
export function tokensSavedByMode(workspace: Workspace, skill: Skill, mode: ContextMode): number {
  const sign = Number(skill.mode === "always") - Number(mode === "always");
  return sign && sign * tokensIn(eachFileOnce(workspace, declaredReferences(workspace, skill.source.path)));
}

function entryLike(model: unknown, path: string): unknown {
  const key = isObject(model) && "$ref" in model && !("path" in model) ? "$ref" : "path";
  const typed = isObject(model) ? model[key] : model;
  const prefix = typeof typed === "string" ? /^(?:\$ref:\s*)?(?:\.\/)?/.exec(typed)![0] : "./";
  return typeof model === "string" ? prefix + path : { [key]: prefix + path };
}

type Setting = [path: YamlPath, value: unknown];

/** The result is parsed again, to be sure that nothing else changed. */
function setInFrontmatter(skill: Skill, settings: readonly Setting[]): TextEdit[] | HeldBack {
  const [problem] = skill.problems;
  if (problem) return { heldBack: `The frontmatter has to change, so mend it first. ${problem.message}.` };
  let edited = skill;
  const wanted = structuredClone(skill.frontmatter.values);
  for (const [path, value] of settings) {
    const [key, index] = path as [string, number?];
    wanted[key] = index === undefined ? value : [...((wanted[key] as unknown[] | null) ?? []), value];
    const { source, frontmatter } = edited;
    const isEmpty = Object.keys(frontmatter.values).length === 0;
    const edit = isEmpty ? firstEntry(edited, wanted) : setInYaml(source, frontmatter.document, path, value);
    if (edit) edited = parseSkill(source.withEdits([edit]));
  }
  if (edited.problems.length > 0 || !isDeepStrictEqual(edited.frontmatter.values, wanted)) {
    return { heldBack: "static_context cannot change by itself, as when it is a YAML alias. Write it out in full." };
  }
  return differences(skill.source.text, edited.source.text);
}

function firstEntry({ yaml }: Skill, values: object): TextEdit {
  const lines = stringify(values, { lineWidth: 0 });
  return yaml
    ? { start: yaml.end, end: yaml.end, text: `\n${lines.trimEnd()}` }
    : { start: 0, end: 0, text: `---\n${lines}---\n` };
}

function differences(before: string, after: string): TextEdit[] {
  let offset = 0;
  const edits: TextEdit[] = [];
  for (const { added, removed, value } of diffLines(before, after)) {
    if (added && edits.at(-1)?.end === offset) edits.at(-1)!.text += value;
    else if (added) edits.push({ start: offset, end: offset, text: value });
    else if (removed) edits.push({ start: offset, end: offset + value.length, text: "" });
    if (!added) offset += value.length;
  }
  return edits;
}
