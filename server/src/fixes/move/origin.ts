import { layoutOf } from "../../documents/frontmatter";
import { AS_MARKDOWN, importsIn } from "../../documents/instructions";
import { linksOf } from "../../documents/markdown/links";
import { pathOfDestination } from "../../documents/markdown/mentions";
import { isMarkdownPath } from "../../documents/markdown/parse";
import { blockAt, outlineOf, type Outline } from "../../documents/markdown/sections";
import { stemOf, type Skill } from "../../documents/skill";
import { childPath, dirname, nameOf, relative, resolve } from "../../files/paths";
import { importersOf, isInstructionsPath } from "../../inventory/instructions/instructions";
import { declarersOf } from "../../inventory/skills/references";
import { skillAt } from "../../inventory/skills/skills";
import { filesUnder, rootOf } from "../../project/search";
import { settingsFor, type Settings } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import { remembered } from "../../remembered";
import { Size } from "../../text/size";
import type { SourceText } from "../../text/sourceText";
import { findAnchor } from "./anchors";

/** A file that text can move out of: a skill, a Markdown reference that a skill injects, or instructions. */
export interface Origin {
  workspace: Workspace;
  kind: "skill" | "reference" | "instructions";
  source: SourceText;
  outline: Outline;
  /** The skill's name, else the file's stem. */
  name: string;
  /** The file itself, if it is a skill. */
  skill?: Skill;
  /** Every skill whose agent has to follow a pointer in this file. */
  readers: Skill[];
  /** The folder from which the model looks for a path: the skill's, or the project's. */
  base: string;
  settings: Settings;
  budget: { lines: number; tokens: number };
  /** What the budget is measured on, in this version of the file or another: a body, or all of a reference. */
  sizeOf(version: SourceText): Size;
  /** Where the new files go. */
  folder: string;
  /** Matches what the runtime expands in this file and in no other. */
  substitution?: RegExp;
  /** The blocks that cannot move, each with the reason. */
  pins: Map<number, string>;
}

export const originAt = query((workspace, path): Origin | undefined => {
  const source = isMarkdownPath(path) ? workspace.read(path) : undefined;
  if (!source) return undefined;
  const skill = skillAt(workspace, path);
  const readers = skill ? [skill] : injectorsOf(workspace, path);
  const kind = skill ? "skill" : readers.length > 0 ? "reference" : "instructions";
  if (kind === "instructions" && !isInstructionsPath(workspace, path) && importersOf(workspace, path).length === 0)
    return undefined;

  const budgets = readers.map(({ source: reader, mode }) => {
    const { budgets: all } = settingsFor(workspace, reader.path);
    return skill ? all.skill_body : mode === "always" ? all.always_reference : all.on_intent_reference;
  });
  const strictest = (unit: "lines" | "tokens"): number => Math.min(...budgets.map((budget) => budget[unit]));
  const base = readers[0] ? dirname(readers[0].source.path) : rootOf(workspace, path);
  const settings = settingsFor(workspace, readers[0]?.source.path ?? path);
  const origin: Origin = {
    workspace,
    kind,
    source,
    outline: outlineOf(source),
    name: skill?.name ?? stemOf(path),
    skill,
    readers,
    base,
    settings,
    budget: { lines: strictest("lines"), tokens: strictest("tokens") },
    sizeOf: remembered(
      (version: SourceText) =>
        new Size(skill ? version.slice(layoutOf(version).body) : version.text, settings.tokenizer),
    ),
    folder: folderFor(kind, base, path),
    substitution: skill && substitutionsOf(skill),
    pins: new Map(),
  };
  pinSubstitutions(origin);
  pinLinkedAnchors(origin);
  if (kind === "instructions") pinImportsAndManagedText(origin);
  return origin;
});

function folderFor(kind: Origin["kind"], base: string, path: string): string {
  if (kind === "instructions") return childPath(projectFolderOf(base, path), "agent-docs");
  const isAmongReferences = kind === "reference" && relative(base, path).split("/").includes("references");
  return isAmongReferences ? dirname(path) : childPath(dirname(path), "references");
}

/** Where instructions apply: above any hidden folder, since a runtime may load all that is in one of its own. */
function projectFolderOf(root: string, path: string): string {
  return resolve(root, relative(root, dirname(path)).replace(/(?:^|\/)\.[^./].*/, ""));
}

function injectorsOf(workspace: Workspace, path: string): Skill[] {
  return declarersOf(workspace, path)
    .flatMap((declarer) => skillAt(workspace, declarer) ?? [])
    .filter(({ mode }) => mode !== "lazy");
}

const ALWAYS_EXPANDED = [/\$ARGUMENTS/, /\$\{CLAUDE_\w+\}/, /\{baseDir\}/, /(?<![\w`])!`[^`\n]+`/, /^ *`{3,}!/];

/** `$1` is mostly a price or a shell's own argument, so it counts only where it is known to be expanded. */
function substitutionsOf({ source: { path }, frontmatter: { values } }: Skill): RegExp {
  const patterns = ALWAYS_EXPANDED.map(({ source }) => source);
  if ("arguments" in values || "argument-hint" in values || path.includes("/.claude/")) {
    const declared = [values.arguments].flat().filter((name) => typeof name === "string");
    const names = declared.join(" ").match(/[\w-]+/g) ?? [];
    patterns.push(`\\$(?:${["\\d", ...names].join("|")})\\b`);
  }
  return new RegExp(patterns.join("|"), "gm");
}

function pinSubstitutions({ source, outline, substitution, pins }: Origin): void {
  for (const { 0: typed, index } of substitution ? source.text.matchAll(substitution) : []) {
    if (index < layoutOf(source).body.start) continue;
    const line = source.lineNumberAt(index);
    pins.set(blockAt(outline, index), `${typed.trim()} on line ${line} expands only in ${nameOf(source.path)}`);
  }
}

const MANAGED = /<!--[^>\n]*?\b(?:BEGIN|START)\b[^]*?<!--[^>\n]*?\bEND\b/gi;

function pinImportsAndManagedText({ workspace, source, outline, pins }: Origin): void {
  for (const { target, span } of importsIn(source, AS_MARKDOWN)) {
    if (!/^~|\.md$/.test(target) && !workspace.exists(resolve(dirname(source.path), target))) continue;
    pins.set(blockAt(outline, span.start), `@${target} is imported only from ${nameOf(source.path)}`);
  }
  for (const { 0: text, index } of source.text.matchAll(MANAGED)) {
    const reason = `Another tool maintains the text from line ${source.lineNumberAt(index)}`;
    for (let at = blockAt(outline, index); at <= blockAt(outline, index + text.length); at++) pins.set(at, reason);
  }
}

/** A fix edits one file, so a heading that another file of the skill or project links to has to stay where it is. */
function pinLinkedAnchors({ workspace, source, outline, base, readers, pins }: Origin): void {
  const folders = [base, ...readers.map((reader) => dirname(reader.source.path))];
  const files = folders.flatMap((folder) => filesUnder(workspace, folder));
  for (const path of new Set(files.filter((file) => isMarkdownPath(file) && file !== source.path))) {
    const other = workspace.read(path);
    if (!other?.text.includes(`${nameOf(source.path)}#`)) continue;
    for (const destination of linksOf(other).destinations.map((span) => other.slice(span))) {
      const [, id] = destination.split("#");
      const anchor =
        id && resolve(dirname(path), pathOfDestination(destination)) === source.path && findAnchor(source, id);
      if (anchor) pins.set(blockAt(outline, anchor.offset), `${relative(dirname(source.path), path)} links to #${id}`);
    }
  }
}
