import { stringify } from "yaml";
import { quantity } from "../../../shared/src/format";
import { isObject } from "../../../shared/src/objects";
import type { ContextMode, Skill } from "../documents/skill";
import { dirname, relative } from "../files/paths";
import { insertion, type TextEdit } from "../text/sourceText";
import { isHeldBack, type Change, type HeldBack } from "./change";
import type { Fix } from "./fix";
import { settingEdits } from "./settingEdits";

const LIST = "static_context";
const MODE = "static_context_mode";

/** Whether a file can be listed without being injected. The mode is one value for the whole list. */
export function listsNewFiles({ mode, isPrompt, frontmatter: { values } }: Skill): boolean {
  return mode === "lazy" || (isPrompt && !(LIST in values) && !(MODE in values));
}

/** Edits that add files to `static_context`, written like the entry before them, and make its mode lazy. */
export function listLazily(skill: Skill, relativePaths: readonly string[]): TextEdit[] | HeldBack {
  const present: unknown = skill.frontmatter.values[LIST] ?? [];
  if (!Array.isArray(present)) return { heldBack: "static_context is not a list. Mend it first." };
  const entries = relativePaths.map((path) => entryLike(present.at(-1), path));
  const list = { [LIST]: [...(present as unknown[]), ...entries] };
  return setInFrontmatter(skill, skill.mode === "lazy" ? list : { ...list, [MODE]: "lazy" });
}

export function modeFix(skill: Skill, mode: ContextMode): Fix {
  const purpose = `Set ${MODE} to ${mode}`;
  const plan = (): Change | HeldBack => {
    const edits = setInFrontmatter(skill, { [MODE]: mode });
    if (isHeldBack(edits)) return edits;
    return { source: skill.source, edits, writes: [], title: `${purpose} for ${referencesOf(skill)}`, notes: [] };
  };
  return { id: `mode ${mode}`, kind: "rewrite", purpose, plan };
}

/** Listing a file in it would inject that file. */
export function hasEagerList(skill: Skill): boolean {
  return (skill.isPrompt || skill.typedMode !== undefined) && !listsNewFiles(skill);
}

/** With a title that says so. */
export function madeLazy(skill: Skill, change: Change | HeldBack): Change | HeldBack {
  if (isHeldBack(change)) return change;
  return { ...change, title: `${change.title} and make ${LIST} lazy, which changes ${referencesOf(skill)}` };
}

function referencesOf({ staticContext }: Skill): string {
  return quantity(staticContext.length, "reference");
}

/** Lists a file that the body only links. */
export function listAndMakeLazy(skill: Skill, path: string): Change | HeldBack {
  const target = relative(dirname(skill.source.path), path);
  const edits = listLazily(skill, [target]);
  if (isHeldBack(edits)) return edits;
  return { source: skill.source, edits, writes: [], title: `List ${target}`, notes: [] };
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
