import { linksOf } from "../documents/markdown/links";
import { pathOfDestination } from "../documents/markdown/mentions";
import { isMarkdownPath } from "../documents/markdown/parse";
import { InputError } from "../errors";
import { dirname, resolve } from "../files/paths";
import type { Workspace } from "../project/workspace";
import type { Finding, OwnFix } from "../rules/rule";
import type { SourceText, TextEdit } from "../text/sourceText";
import type { Change } from "./change";
import type { Fix } from "./fix";
import { linkTo } from "./move/labels";

/** The fix that a finding carries as plain data, if it has one. */
export function ownFixOf(workspace: Workspace, { rule, source, message, fix }: Finding): Fix[] {
  if (!fix) return [];
  const id = `${rule} ${fix.title} ${message} ${source.path}`;
  return [{ id, kind: "usual", purpose: fix.title, plan: () => changeFrom(workspace, source, fix) }];
}

function changeFrom(workspace: Workspace, source: SourceText, fix: OwnFix): Change {
  const { title, edits = [], moveTo, dropsBom, keptIn, heldBack } = fix;
  if (heldBack !== undefined) throw new InputError(heldBack);
  const isKeptElsewhere = keptIn && !workspace.isSameFile(keptIn.path, source.path);
  return {
    source,
    edits: [...edits, ...(moveTo ? linksAfterMove(workspace, source, moveTo) : [])],
    writes: isKeptElsewhere ? [{ path: workspace.realPath(keptIn.path), text: keptIn.text }] : [],
    moveTo,
    dropsBom,
    title,
    notes: [],
    toReview: moveTo,
  };
}

/** A link that leads nowhere now may have been written for the new place, so it stays as typed. */
function linksAfterMove(workspace: Workspace, source: SourceText, path: string): TextEdit[] {
  if (!isMarkdownPath(source.path) || dirname(path) === dirname(source.path)) return [];
  return linksOf(source).destinations.flatMap((span) => {
    const typed = source.slice(span);
    const target = resolve(dirname(source.path), pathOfDestination(typed));
    if (/^(?:[a-z][\w+.-]*:|[/~?#]|$)/i.test(typed) || !workspace.exists(target)) return [];
    const link = linkTo(dirname(path), target === source.path ? path : target) || ".";
    return { ...span, text: link + (/[#?].*/.exec(typed)?.[0] ?? "") };
  });
}
