import { groupBy } from "../../../shared/src/collections";
import { listOf, quantity } from "../../../shared/src/format";
import { isInside, markdownTree } from "../documents/markdown/parse";
import { relative } from "../files/paths";
import { startingInstructions } from "../inventory/accounts/standing";
import {
  agentDuplicates,
  duplicatesOfStanding,
  standingDuplicates,
  type Duplicate,
} from "../inventory/instructions/duplicates";
import { instructionsAt } from "../inventory/instructions/instructions";
import { listedAs } from "../inventory/listings/listings";
import { shelvedBody } from "../inventory/listings/shelvedFiles";
import { readersFor, type Reader } from "../inventory/readers/readers";
import { rootOf } from "../project/search";
import type { Workspace } from "../project/workspace";
import type { SourceText } from "../text/sourceText";
import type { OwnFix, Report, Rule } from "./rule";

export const duplicateContext: Rule = {
  id: "duplicate-context",
  summary: "One reader is sent the same passage twice, or nearly the same.",
  *check({ workspace, path }) {
    const found = duplicatesFrom(workspace, path);
    for (const alike of groupBy(found, ([, { item, span }]) => `${item.source.path}:${span.start}`).values()) {
      const readers = alike.map(([reader]) => reader);
      yield reportOf(workspace, path, alike[0][1], readers);
    }
  },
};

/** The second copies in a file and in what it brings in, each with the name of a reader that is sent both. */
function* duplicatesFrom(workspace: Workspace, path: string): Generator<[string, Duplicate]> {
  const named = ({ runtime }: Reader, duplicates: Duplicate[]): [string, Duplicate][] =>
    duplicates.map((duplicate) => [runtime.title, duplicate]);
  for (const { reader, item } of instructionsAt(workspace, path)) {
    const isOwn = ({ item: { source, broughtBy } }: Duplicate): boolean => (broughtBy ?? source.path) === path;
    const isStanding = alwaysLoads(workspace, reader, path);
    if (item.load === "always") yield* named(reader, standingDuplicates(workspace, reader).filter(isOwn));
    else if (!isStanding) yield* named(reader, duplicatesOfStanding(workspace, reader, item));
  }
  for (const { entry, listing } of listedAs(workspace, path)) {
    const body = entry.kind !== "subagent" && shelvedBody(workspace, path);
    if (body) yield* named(listing.reader, duplicatesOfStanding(workspace, listing.reader, body));
  }
  for (const duplicate of agentDuplicates(workspace, path)) yield ["The agent", duplicate];
}

function reportOf(workspace: Workspace, path: string, duplicate: Duplicate, readers: string[]): Report {
  const { item, span, first, tokens, isExact } = duplicate;
  const other = first.item.source;
  const where = `${relative(rootOf(workspace, path), other.path)}:${other.lineNumberAt(first.span.start)}`;
  const when = item.load === "always" ? "on every call" : "once this file loads";
  const sent = `${listOf(readers)} ${readers.length > 1 ? "are" : "is"} sent both ${when}`;
  return {
    source: item.source,
    span,
    severity: "warning",
    owner: other.path,
    amount: tokens,
    message:
      `These ${quantity(tokens, "token")} ${isExact ? "repeat" : "nearly repeat"} ${where}. ${sent}. ` +
      (isExact ? "Remove one copy." : "Merge the two, and keep one."),
    related: { source: other, span: first.span, message: "The first copy" },
    fix: isExact ? removalOf(workspace, path, duplicate) : undefined,
  };
}

function removalOf(workspace: Workspace, path: string, { item, span, first }: Duplicate): OwnFix {
  const fix = { title: "Remove this copy" };
  const holds = (reader: Reader, source: SourceText): boolean => alwaysLoads(workspace, reader, source.path);
  const readsSecond = (reader: Reader): boolean =>
    holds(reader, item.source) ||
    instructionsAt(workspace, path).some((each) => each.reader === reader) ||
    listedAs(workspace, path).some(({ listing }) => listing.reader === reader);
  const isOneFile = first.item.source === item.source;
  const deprived = isOneFile
    ? []
    : readersFor(workspace, path).filter((each) => readsSecond(each) && !holds(each, first.item.source));
  if (deprived.length > 0) {
    const names = listOf(deprived.map(({ runtime }) => runtime.title));
    return { ...fix, heldBack: `${names} would no longer be sent this text, since only this copy loads there.` };
  }
  if (isOneFile ? first.span.start === span.start : workspace.isSameFile(first.item.source.path, item.source.path)) {
    return { ...fix, heldBack: "Both copies are this one file, which is imported twice. Remove one import." };
  }
  if (item.source.slice(span).includes("<!--") || [span.start, span.end].some((at) => isInsideBlock(item.source, at))) {
    return { ...fix, heldBack: "The copy starts or ends inside a code block or a table, or has a comment in it." };
  }
  const end = span.end + Number(item.source.text[span.end] === "\n");
  return { ...fix, edits: [{ start: span.start, end, text: "" }], keptIn: first.item.source };
}

function alwaysLoads(workspace: Workspace, reader: Reader, path: string): boolean {
  const { items } = startingInstructions(workspace, reader);
  return items.some(({ source, load }) => load === "always" && workspace.isSameFile(source.path, path));
}

function isInsideBlock(source: SourceText, offset: number): boolean {
  return isInside(markdownTree(source).cursorAt(offset), /^(?:FencedCode|Table|HTMLBlock)$/);
}
