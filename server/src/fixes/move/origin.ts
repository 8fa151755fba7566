import { dirname, relative, resolve } from "pathe";
import { blockAt, outlineOf, type Outline } from "../../documents/markdown/sections";
import { declarersOf } from "../../inventory/references";
import { skillAt } from "../../inventory/skills";
import { layoutOf } from "../../documents/frontmatter";
import { linksOf } from "../../documents/markdown/links";
import { pathOfDestination } from "../../documents/markdown/mentions";
import { isMarkdownPath } from "../../documents/markdown/parse";
import type { Skill } from "../../documents/skill";
import { remembered } from "../../remembered";
import { Size } from "../../text/size";
import type { SourceText } from "../../text/sourceText";
import { childPath, nameOf } from "../../workspace/paths";
import { filesUnder } from "../../workspace/search";
import { settingsFor, type Settings } from "../../workspace/settings";
import { query, type Workspace } from "../../workspace/workspace";
import { findAnchor } from "./anchors";

/** A file that text can move out of: a skill, or a Markdown reference that a skill injects. */
export interface Origin {
  workspace: Workspace;
  source: SourceText;
  outline: Outline;
  /** The file itself, or the first skill that injects it. */
  skill: Skill;
  isReference: boolean;
  /** Every skill whose agent has to follow a pointer in this file. */
  readers: Skill[];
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
  const own = skillAt(workspace, path);
  const readers = own ? [own] : injectorsOf(workspace, path);
  const [skill] = readers;
  if (!skill) return undefined;

  const budgets = readers.map(({ source: reader, mode }) => {
    const { budgets: all } = settingsFor(workspace, reader.path);
    return own ? all.skill_body : mode === "always" ? all.always_reference : all.on_intent_reference;
  });
  const strictest = (unit: "lines" | "tokens"): number => Math.min(...budgets.map((budget) => budget[unit]));
  const isAmongReferences = !own && relative(dirname(skill.source.path), path).split("/").includes("references");
  const settings = settingsFor(workspace, skill.source.path);
  const origin: Origin = {
    workspace,
    source,
    outline: outlineOf(source),
    skill,
    isReference: !own,
    readers,
    settings,
    budget: { lines: strictest("lines"), tokens: strictest("tokens") },
    sizeOf: remembered(
      (version: SourceText) => new Size(own ? version.slice(layoutOf(version).body) : version.text, settings.tokenizer),
    ),
    folder: isAmongReferences ? dirname(path) : childPath(dirname(path), "references"),
    substitution: own && substitutionsOf(own),
    pins: new Map(),
  };
  pinSubstitutions(origin);
  pinLinkedAnchors(origin);
  return origin;
});

function injectorsOf(workspace: Workspace, path: string): Skill[] {
  return declarersOf(workspace, path)
    .flatMap((declarer) => skillAt(workspace, declarer) ?? [])
    .filter(({ mode }) => mode !== "lazy");
}

const ALWAYS_EXPANDED = [/\$ARGUMENTS/, /\$\{CLAUDE_\w+\}/, /\{baseDir\}/, /(?<![\w`])!`[^`\n]+`/, /^ *`{3,}!/];

/** `$1` is mostly a price or a shell's own argument, so it counts only in a skill that says it takes arguments. */
function substitutionsOf({ frontmatter: { values } }: Skill): RegExp {
  const patterns = ALWAYS_EXPANDED.map(({ source }) => source);
  if ("arguments" in values || "argument-hint" in values) {
    const declared = [values.arguments].flat().filter((name) => typeof name === "string");
    const names = declared.join(" ").match(/[\w-]+/g) ?? [];
    patterns.push(`\\$(?:${["\\d", ...names].join("|")})\\b`);
  }
  return new RegExp(patterns.join("|"), "gm");
}

function pinSubstitutions({ source, outline, skill, substitution, pins }: Origin): void {
  for (const { 0: typed, index } of substitution ? source.text.matchAll(substitution) : []) {
    if (index < skill.body.start) continue;
    const line = source.positionAt(index).line + 1;
    pins.set(blockAt(outline, index), `${typed.trim()} on line ${line} expands only in ${nameOf(source.path)}`);
  }
}

/** A fix edits one file, so a heading that another file of the skill links to has to stay where it is. */
function pinLinkedAnchors({ workspace, source, outline, readers, pins }: Origin): void {
  const files = readers.flatMap((reader) => filesUnder(workspace, dirname(reader.source.path)));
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
