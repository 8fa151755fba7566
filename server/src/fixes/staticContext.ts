import { dirname, relative } from "pathe";
import { stringify } from "yaml";
import { isObject } from "../../../shared/src/objects";
import { declaredReferences, eachFileOnce } from "../inventory/references";
import { tokensIn } from "../inventory/item";
import type { ContextMode, Skill } from "../documents/skill";
import { insertion, type TextEdit } from "../text/sourceText";
import { nameOf } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import type { FixResult, HeldBack } from "./change";
import { settingEdits } from "./settingEdits";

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
  const list = { [LIST]: [...(present as unknown[]), ...entries] };
  return setInFrontmatter(skill, skill.mode === "lazy" ? list : { ...list, [MODE]: "lazy" });
}

export function changeMode(workspace: Workspace, skill: Skill, mode: ContextMode): FixResult {
  const edits = setInFrontmatter(skill, { [MODE]: mode });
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

function setInFrontmatter({ source, yaml, frontmatter, problems }: Skill, settings: object): TextEdit[] | HeldBack {
  const [problem] = problems;
  if (problem) return { heldBack: `The frontmatter has to change, so mend it first. ${problem.message}.` };
  const wanted = { ...frontmatter.values, ...settings };
  if (!yaml) return [insertion(0, `---\n${stringify(wanted, { lineWidth: 0 })}---\n`)];
  // Up to the closing fence, which starts the line after `yaml.end`.
  return settingEdits(source, { start: source.lineSpan(1).start, end: yaml.end + 1 }, wanted);
}
