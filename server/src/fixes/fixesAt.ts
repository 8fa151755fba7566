import { getOrMake } from "../../../shared/src/collections";
import { CONTEXT_MODES, type Skill } from "../documents/skill";
import { isAlwaysLoaded } from "../inventory/instructions/instructions";
import { declaredReferences, linkedReferences } from "../inventory/skills/references";
import { skillAt } from "../inventory/skills/skills";
import type { Workspace } from "../project/workspace";
import { findingsOn } from "../rules/findings";
import type { Finding } from "../rules/rule";
import type { SourceText, Span } from "../text/sourceText";
import type { Change } from "./change";
import { FIX_KINDS, type Fix } from "./fix";
import { onDemandFixes } from "./move/loadOnDemand";
import type { MoveOptions } from "./move/moveChange";
import { moveSection, moveSelection, sectionAt } from "./move/moveChosen";
import { originAt } from "./move/origin";
import { hasReferenceMatter, slimFix } from "./move/slimInstructions";
import { toldListsFix, toldListsIn } from "./move/toldLists";
import { fixesFor } from "./rules";
import { hasEagerList, listAndMakeLazy, madeLazy, modeFix } from "./staticContext";

export interface Cursor {
  source: SourceText;
  selection: Span;
  /** The user asked for actions. Otherwise the cursor only moved, and few places should light up. */
  isAsked: boolean;
  /** A finding about the size of the whole file counts, whichever line it is on. */
  wantsWholeFile: boolean;
}

/** What can be done at a cursor, each fix once and with the findings that it mends. */
export function fixesAt(workspace: Workspace, cursor: Cursor): { fix: Fix; findings: Finding[] }[] {
  const found = new Map<string, { fix: Fix; findings: Finding[] }>();
  const add = (fix: Fix, ...findings: Finding[]): void => {
    getOrMake(found, fix.id, () => ({ fix, findings: [] })).findings.push(...findings);
  };
  for (const finding of findingsOn(workspace, cursor.source.path)) {
    const isHere = isOnLinesOf(cursor, finding);
    if (!isHere && !(cursor.wantsWholeFile && isAboutWholeFile(finding))) continue;
    // Away from the finding, the menu's room goes to what can be done at the cursor.
    for (const fix of fixesFor(workspace, finding)) if (isHere || fix.kind !== "allowance") add(fix, finding);
  }
  const skill = skillAt(workspace, cursor.source.path);
  for (const fix of [...moveFixes(workspace, cursor), ...(skill ? listFixes(workspace, skill, cursor) : [])]) add(fix);
  return [...found.values()].sort((a, b) => FIX_KINDS.indexOf(a.fix.kind) - FIX_KINDS.indexOf(b.fix.kind));
}

function isOnLinesOf({ source, selection }: Cursor, { span }: Finding): boolean {
  return span.start <= source.lineAround(selection.end).end && span.end >= source.lineAround(selection.start).start;
}

/** Its place is only where the budget runs out. */
function isAboutWholeFile({ rule, source, checkedPath }: Finding): boolean {
  return (
    ["oversized-skill-body", "oversized-instructions"].includes(rule) ||
    (rule === "oversized-reference" && source.path !== checkedPath)
  );
}

function* moveFixes(workspace: Workspace, { source, selection, isAsked }: Cursor): Generator<Fix> {
  const line = source.lineAround(selection.start);
  const isSelecting = selection.end > line.end;
  const mayBeHeading = /^ {0,3}#|\n {0,3}[=-]+\s*$/.test(
    source.slice({ ...line, end: source.lineAround(line.end + 1).end }),
  );
  const origin = (isAsked || isSelecting || mayBeHeading) && originAt(workspace, source.path);
  if (!origin || selection.end < (origin.outline.blocks[0]?.start ?? Infinity)) return;

  const isAtTop = selection.start <= origin.outline.blocks[0]!.end;
  if (isAtTop && hasReferenceMatter(workspace, source.path)) yield slimFix(workspace, source.path);

  const moves: [string, (options: MoveOptions) => Change][] = [];
  if (isSelecting || (isAsked && selection.start < selection.end)) {
    moves.push(["the selection", (options) => moveSelection(origin, selection, options)]);
  }
  const section = sectionAt(origin, selection.start);
  const isAtSection = section && !isSelecting && (isAsked || selection.start <= section.heading.end);
  if (isAtSection) moves.push(["this section", (options) => moveSection(origin, section, options)]);
  for (const [what, move] of moves) {
    yield { id: what, kind: "move", purpose: `Move ${what}`, plan: () => move({}) };
    const { skill } = origin;
    if (!skill || !hasEagerList(skill)) continue;
    const purpose = `Move ${what} and make static_context lazy`;
    yield { id: `${what} lazily`, kind: "move", purpose, plan: () => madeLazy(skill, move({ makeLazy: true })) };
  }
  if (origin.kind !== "instructions" || !isAlwaysLoaded(workspace, source.path)) return;
  if (isAtSection) yield* onDemandFixes(origin, section);
  if (toldListsIn(workspace, source.path).some((list) => isAtTop || (isAtSection && list.section === section)))
    yield toldListsFix(origin);
}

/** On the `static_context` keys: the other modes. On a link to a file that is not listed: listing it. */
function* listFixes(workspace: Workspace, skill: Skill, { source, selection }: Cursor): Generator<Fix> {
  const isOnKey = skill.frontmatter.entries.some(
    ({ key, keySpan, valueSpan }) =>
      /^static_context(?:_mode)?$/.test(key) && keySpan.start <= selection.start && selection.start <= valueSpan.end,
  );
  for (const mode of isOnKey ? CONTEXT_MODES : []) {
    if (mode !== skill.mode || skill.typedMode?.known === false) yield modeFix(skill, mode);
  }

  const line = source.lineAround(selection.start);
  if (!skill.isPrompt || !/\]\(|`/.test(source.slice(line))) return;
  const listed = declaredReferences(workspace, source.path).map(({ path }) => path);
  const link = linkedReferences(workspace, source.path).find(
    ({ span, path, item }) =>
      item && span.start >= line.start && span.end <= line.end && ![source.path, ...listed].includes(path),
  );
  if (!link) return;
  const plan = (): Change => listAndMakeLazy(skill, link.path);
  yield { id: "list", kind: "rewrite", purpose: `List ${link.target} in static_context`, plan };
}
