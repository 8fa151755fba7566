import { closest } from "fastest-levenshtein";
import { quantity } from "../../../shared/src/format";
import { declaredReferences, linkedReferences } from "../inventory/references";
import { skillAt } from "../inventory/skills";
import { CONTEXT_MODES, type ContextMode, type Skill } from "../documents/skill";
import { AGENT_SKILLS_LINES } from "../rules/oversizedSkillBody";
import type { Finding } from "../rules/rule";
import type { SourceText, Span } from "../text/sourceText";
import { query, type Workspace } from "../workspace/workspace";
import { allowSize, useAgentSkillsLimit } from "./allowSize";
import { isHeldBack, type FixResult } from "./change";
import { fitToBudget } from "./move/fitToBudget";
import type { MoveOptions } from "./move/moveChange";
import { moveSection, moveSelection, sectionAt } from "./move/moveChosen";
import { originAt } from "./move/origin";
import { remedyFor } from "./remedies";
import { changeMode, listAndMakeLazy, listsNewFiles } from "./staticContext";

/** Something that an editor can do at the cursor. Nothing is worked out until `make`. */
export interface Offer {
  /** Finds it again when the same place is asked about. */
  id: string;
  /** `remedy` is the usual fix for its findings, and `allowance` raises a budget. */
  kind: "remedy" | "alternative" | "allowance" | "move" | "rewrite";
  /** Its title where it is held back. */
  purpose: string;
  finding?: Finding;
  make(): FixResult;
}

export interface Cursor {
  source: SourceText;
  selection: Span;
  /** The user asked for actions. Otherwise the cursor only moved, and few places should light up. */
  isAsked: boolean;
}

/** What can be done about some findings, then what can be done at the cursor regardless. */
export function offersAt(workspace: Workspace, cursor: Cursor, findings: readonly Finding[]): Offer[] {
  const skill = skillAt(workspace, cursor.source.path);
  return [
    ...findings.flatMap((finding) => [...offersFor(workspace, finding)]),
    ...moveOffers(workspace, cursor),
    ...(skill ? listOffers(workspace, skill, cursor) : []),
  ];
}

function* offersFor(workspace: Workspace, finding: Finding): Generator<Offer> {
  const { rule, checkedPath, excess } = finding;
  const skill = skillAt(workspace, checkedPath);
  const remedy = remedyFor(workspace, finding);
  if (remedy) yield { ...remedy, kind: "remedy", finding, make: () => remedy.make("create") };

  if (skill && rule === "oversized-skill-body" && hasEagerList(skill)) {
    const purpose = "Move sections and make static_context lazy";
    yield { id: "fit lazily", kind: "alternative", purpose, finding, make: () => fitLazily(workspace, checkedPath) };
  }
  if (skill && rule === "oversized-reference")
    yield { ...modeOffer(workspace, skill, "lazy"), kind: "alternative", finding };
  if (skill && rule === "unknown-context-mode") {
    const meant = closest(skill.typedMode!.text.toLowerCase(), CONTEXT_MODES) as ContextMode;
    yield { ...modeOffer(workspace, skill, meant), kind: "remedy", finding };
  }

  if (!excess?.budget) return;
  const allowance = { kind: "allowance", finding, purpose: "Allow this size in the configuration" } as const;
  const id = `allow ${excess.budget} ${excess.observed} ${excess.unit} ${checkedPath}`;
  yield { ...allowance, id, make: () => allowSize(workspace, finding) };
  if (
    rule === "oversized-skill-body" &&
    !skill?.isOlav &&
    excess.unit === "lines" &&
    excess.limit < AGENT_SKILLS_LINES
  ) {
    const purpose = `Allow ${AGENT_SKILLS_LINES} lines for every skill`;
    yield { ...allowance, id: "agent skills", purpose, make: () => useAgentSkillsLimit(workspace, checkedPath) };
  }
}

const fitLazily = query((workspace, path): FixResult => {
  const origin = originAt(workspace, path)!;
  return madeLazy(origin.skill, fitToBudget(origin, { makeLazy: true }));
});

function* moveOffers(workspace: Workspace, { source, selection, isAsked }: Cursor): Generator<Offer> {
  const line = source.lineAround(selection.start);
  const isSelecting = selection.end > line.end;
  const mayBeHeading = /^ {0,3}#|\n {0,3}[=-]+\s*$/.test(
    source.slice({ ...line, end: source.lineAround(line.end + 1).end }),
  );
  const origin = (isAsked || isSelecting || mayBeHeading) && originAt(workspace, source.path);
  if (!origin || selection.end < (origin.outline.blocks[0]?.start ?? Infinity)) return;

  const moves: [string, (options: MoveOptions) => FixResult][] = [];
  if (isSelecting || (isAsked && selection.start < selection.end)) {
    moves.push(["the selection", (options) => moveSelection(origin, selection, options)]);
  }
  const section = sectionAt(origin, selection.start);
  if (section && !isSelecting && (isAsked || selection.start <= origin.outline.blocks[section.first - 1]!.end)) {
    moves.push(["this section", (options) => moveSection(origin, selection.start, options)]);
  }
  for (const [what, move] of moves) {
    yield { id: what, kind: "move", purpose: `Move ${what} to a lazy reference`, make: () => move({}) };
    if (origin.isReference || !hasEagerList(origin.skill)) continue;
    const purpose = `Move ${what} and make static_context lazy`;
    yield { id: `${what} lazily`, kind: "move", purpose, make: () => madeLazy(origin.skill, move({ makeLazy: true })) };
  }
}

/** On the `static_context` keys: the other modes. On a link to a file that is not listed: listing it. */
function* listOffers(workspace: Workspace, skill: Skill, { source, selection }: Cursor): Generator<Offer> {
  const isOnKey = skill.frontmatter.entries.some(
    ({ key, keySpan, valueSpan }) =>
      /^static_context(?:_mode)?$/.test(key) && keySpan.start <= selection.start && selection.start <= valueSpan.end,
  );
  for (const mode of isOnKey ? CONTEXT_MODES : []) {
    if (mode !== skill.mode || skill.typedMode?.known === false) yield modeOffer(workspace, skill, mode);
  }

  const line = source.lineAround(selection.start);
  if (!skill.isOlav || !/\]\(|`/.test(source.slice(line))) return;
  const listed = declaredReferences(workspace, source.path).map(({ path }) => path);
  const link = linkedReferences(workspace, source.path).find(
    ({ span, path, item }) =>
      item && span.start >= line.start && span.end <= line.end && ![source.path, ...listed].includes(path),
  );
  if (!link) return;
  const make = (): FixResult => {
    const result = listAndMakeLazy(workspace, skill, link.path);
    return hasEagerList(skill) ? madeLazy(skill, result) : result;
  };
  yield { id: "list", kind: "rewrite", purpose: `List ${link.target} in static_context`, make };
}

function modeOffer(workspace: Workspace, skill: Skill, mode: ContextMode): Offer {
  const make = (): FixResult => {
    const result = changeMode(workspace, skill, mode);
    return isHeldBack(result) ? result : { ...result, title: `${result.title} for ${referencesOf(skill)}` };
  };
  return { id: `mode ${mode}`, kind: "rewrite", purpose: `Set static_context_mode to ${mode}`, make };
}

function hasEagerList(skill: Skill): boolean {
  return (skill.isOlav || skill.typedMode !== undefined) && !listsNewFiles(skill);
}

function madeLazy(skill: Skill, result: FixResult): FixResult {
  if (isHeldBack(result)) return result;
  return { ...result, title: `${result.title} and make static_context lazy, which changes ${referencesOf(skill)}` };
}

function referencesOf({ staticContext }: Skill): string {
  return quantity(staticContext.length, "reference");
}
