import { stringify } from "yaml";
import { quantity } from "../../../shared/src/format";
import { isObject } from "../../../shared/src/objects";
import type { ContextMode, Skill } from "../documents/skill";
import { InputError } from "../errors";
import { dirname, relative } from "../files/paths";
import { insertion, type SourceText, type TextEdit } from "../text/sourceText";
import type { Change } from "./change";
import type { Fix } from "./fix";
import { settingEdits } from "./settingEdits";

const LIST = "static_context";
const MODE = "static_context_mode";

/** Whether a file can be listed without being injected. The mode is one value for the whole list. */
export function listsNewFiles({ mode, isPrompt, frontmatter: { values } }: Skill): boolean {
  return mode === "lazy" || (isPrompt && !(LIST in values) && !(MODE in values));
}

/** Edits that add files to `static_context`, written like the entry before them, and make its mode lazy. */
export function listLazily(skill: Skill, relativePaths: readonly string[]): TextEdit[] {
  const present: unknown = skill.frontmatter.values[LIST] ?? [];
  if (!Array.isArray(present)) throw new InputError("static_context is not a list. Mend it first.");
  const entries = relativePaths.map((path) => entryLike(present.at(-1), path));
  const list = { [LIST]: [...(present as unknown[]), ...entries] };
  return setInFrontmatter(skill, skill.mode === "lazy" ? list : { ...list, [MODE]: "lazy" });
}

export function modeFix(skill: Skill, mode: ContextMode): Fix {
  const purpose = `Set ${MODE} to ${mode}`;
  const title = `${purpose} for ${referencesOf(skill)}`;
  const plan = (): Change => editing(skill.source, setInFrontmatter(skill, { [MODE]: mode }), title);
  return { id: `mode ${mode}`, kind: "rewrite", purpose, plan };
}

/** Listing a file in it would inject that file. */
export function hasEagerList(skill: Skill): boolean {
  return (skill.isPrompt || skill.typedMode !== undefined) && !listsNewFiles(skill);
}

/** With a title that says so. */
export function madeLazy(skill: Skill, change: Change): Change {
  return { ...change, title: `${change.title} and make ${LIST} lazy, which changes ${referencesOf(skill)}` };
}

function referencesOf({ staticContext }: Skill): string {
  return quantity(staticContext.length, "reference");
}

/** Lists a file that the body only links. */
export function listAndMakeLazy(skill: Skill, path: string): Change {
  const target = relative(dirname(skill.source.path), path);
  const change = editing(skill.source, listLazily(skill, [target]), `List ${target}`);
  return hasEagerList(skill) ? madeLazy(skill, change) : change;
}

function editing(source: SourceText, edits: TextEdit[], title: string): Change {
  return { source, edits, writes: [], title, notes: [] };
}

function entryLike(model: unknown, path: string): unknown {
  const key = isObject(model) && "$ref" in model && !("path" in model) ? "$ref" : "path";
  const typed = isObject(model) ? model[key] : model;
  const prefix = typeof typed === "string" ? /^(?:\$ref:\s*)?(?:\.\/)?/.exec(typed)![0] : "./";
  return typeof model === "string" ? prefix + path : { [key]: prefix + path };
}

function setInFrontmatter({ source, yaml, frontmatter, problems }: Skill, settings: object): TextEdit[] {
  const [problem] = problems;
  if (problem) throw new InputError(`The frontmatter has to change, so mend it first. ${problem.message}.`);
  const wanted = { ...frontmatter.values, ...settings };
  if (!yaml) return [insertion(0, `---\n${stringify(wanted, { lineWidth: 0 })}---\n`)];
  // Up to the closing fence, which starts the line after `yaml.end`.
  return settingEdits(source, { start: source.lineSpan(1).start, end: yaml.end + 1 }, wanted);
}
