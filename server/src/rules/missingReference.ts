import { instructionsAt } from "../inventory/instructions";
import { declaredReferences, linkedReferences, mentionedFile, type Reference } from "../inventory/references";
import { skillAt } from "../inventory/skills";
import { possibleLinkTargets } from "../documents/markdown/mentions";
import { isMarkdownPath } from "../documents/markdown/parse";
import type { Skill } from "../documents/skill";
import type { Workspace } from "../workspace/workspace";
import type { Rule } from "./rule";

export const missingReference: Rule = {
  id: "missing-reference",
  summary: "A file that a skill declares or links, or that instructions import, cannot be read.",
  *check({ workspace, path }) {
    const cannotRead = ({ target, path: file }: Pick<Reference, "target" | "path">): string =>
      `Cannot read ${target}: ${workspace.problemReading(file)}.`;

    const skill = skillAt(workspace, path);
    for (const reference of declaredReferences(workspace, path)) {
      if (reference.item) continue;
      const message = `${cannotRead(reference)} The agent runs without it. Mend the path, or remove the entry.`;
      yield { source: skill!.source, span: reference.span, severity: "error", message };
    }
    for (const reference of skill && mayHaveBrokenLink(workspace, skill) ? linkedReferences(workspace, path) : []) {
      if (!isBrokenLink(workspace, reference)) continue;
      const message = `${cannotRead(reference)} An agent that follows the link gets nothing. Mend it, or add the file.`;
      yield { source: skill!.source, span: reference.span, severity: "warning", message };
    }
    for (const each of instructionsAt(workspace, path).flatMap(({ imports }) => imports)) {
      if (each.outcome !== "missing" || !isMeantAsImport(each.target)) continue;
      const message = `${cannotRead(each)} The import loads nothing. Mend the path, or put it in backticks.`;
      yield { source: each.source, span: each.span, severity: "warning", message };
    }
  },
};

/** Other words that start with @ are handles, packages and aliases. A file under ~ or / is each user's own. */
function isMeantAsImport(target: string): boolean {
  return isMarkdownPath(target) && !/^[~/]|\.local\./.test(target) && !isExamplePath(target);
}

/** Parsing Markdown is the slowest part of a check, and nearly every skill can be cleared without it. */
function mayHaveBrokenLink(workspace: Workspace, { source }: Skill): boolean {
  return possibleLinkTargets(source).some((target) =>
    isBrokenLink(workspace, { target, path: mentionedFile(workspace, source.path, { target, isLink: true }) }),
  );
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
