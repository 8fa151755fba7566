import { mentionsIn, possibleLinkTargets } from "../documents/markdown/mentions";
import { isMarkdownPath } from "../documents/markdown/parse";
import { dirname, resolve } from "../files/paths";
import { instructionsAt, itemsOf, type ResolvedImport } from "../inventory/instructions/instructions";
import { declaredReferences, mentionedFile, promptFileOf, type Reference } from "../inventory/skills/references";
import { skillAt } from "../inventory/skills/skills";
import type { Workspace } from "../project/workspace";
import type { SourceText } from "../text/sourceText";
import type { Report, Rule } from "./rule";

export const missingReference: Rule = {
  id: "missing-reference",
  summary: "A file that a skill or instructions declare, link or import cannot be read.",
  *check({ workspace, path }) {
    const skill = skillAt(workspace, path);
    for (const reference of declaredReferences(workspace, path).concat(promptFileOf(workspace, path) ?? [])) {
      if (reference.item) continue;
      const message = `${cannotRead(workspace, reference)} The agent runs without it. Mend the path, or remove the entry.`;
      yield { source: skill!.source, span: reference.span, subject: reference.target, severity: "error", message };
    }
    const ways = instructionsAt(workspace, path);
    const sources = new Set([...(skill ? [skill.source] : []), ...ways.flatMap(itemsOf).map(({ source }) => source)]);
    for (const source of sources) if (isMarkdownPath(source.path)) yield* brokenLinks(workspace, source);
    for (const each of ways.flatMap(({ imports }) => imports)) {
      if (each.outcome === "missing") yield* brokenImport(workspace, each);
    }
  },
};

function cannotRead(workspace: Workspace, { target, path }: Pick<Reference, "target" | "path">): string {
  return `Cannot read ${target}: ${workspace.problemReading(path)}.`;
}

function* brokenLinks(workspace: Workspace, source: SourceText): Generator<Report> {
  const linkTo = (target: string): Pick<Reference, "target" | "path"> => ({
    target,
    path: mentionedFile(workspace, source.path, { target, isLink: true }),
  });
  // Parsing Markdown is the slowest part of a check, and nearly every file can be cleared without it.
  if (!possibleLinkTargets(source).some((target) => isBrokenLink(workspace, linkTo(target)))) return;
  for (const { target, span, isLink } of mentionsIn(source)) {
    if (!isLink || !isBrokenLink(workspace, linkTo(target))) continue;
    const message = `${cannotRead(workspace, linkTo(target))} An agent that follows the link gets nothing. Mend it, or add the file.`;
    yield { source, span, subject: target, severity: "warning", message };
  }
}

function* brokenImport(workspace: Workspace, each: ResolvedImport): Generator<Report> {
  const { source, span, target } = each;
  const spaced = /^@[^\n@]{1,200}?\.\w+(?=\.?(?:\s|$))/.exec(
    source.slice({ start: span.start, end: source.lineAround(span.start).end }),
  )?.[0];
  if (spaced?.includes(" ") && workspace.kindOf(resolve(dirname(source.path), spaced.slice(1))) === "file") {
    const whole = { start: span.start, end: span.start + spaced.length };
    const message = `A space ends an import, so ${spaced.slice(1)} is not loaded. Rename it, or for Claude Code escape each space.`;
    const fix = { title: "Escape the spaces", edits: [{ ...whole, text: spaced.replace(/(?<!\\) /g, "\\ ") }] };
    yield { source, span: whole, subject: target, severity: "warning", message, fix };
  } else if (isMeantAsImport(target)) {
    const message = `${cannotRead(workspace, each)} The import loads nothing. Mend the path, or put it in backticks.`;
    yield { source, span, subject: target, severity: "warning", message };
  }
}

/** Other words that start with @ are handles, packages and aliases. A file under ~ or / is each user's own. */
export function isMeantAsImport(target: string): boolean {
  return isMarkdownPath(target) && !/^[~/]|\.local\./.test(target) && !isExamplePath(target);
}

/** A link may well lead to an image or a folder, unless its name promises a document. */
function isBrokenLink(workspace: Workspace, { target, path }: Pick<Reference, "target" | "path">): boolean {
  const kind = workspace.kindOf(path);
  return kind ? kind === "other" || (isMarkdownPath(path) && !workspace.read(path)) : !isExamplePath(target);
}

/** Stands for a path that the agent will fill in, or for no file at all: `url`, `wiki/page`, `{name}.md`, `path/to/file.md`. */
export function isExamplePath(target: string): boolean {
  return (
    !/^\.\.?\/|\.[a-z]\w*$/i.test(target) ||
    /[{}<>$*[\]|…]|\.{3}/.test(target) ||
    /(?:^|[/_-])(?:path[/_-]to|your|my|foo|xxx+|n{3,}|yyyy)(?:[/_.-]|$)/i.test(target)
  );
}
