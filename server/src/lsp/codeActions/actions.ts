import { CodeActionKind, CodeActionTriggerKind, type CodeAction, type CodeActionParams } from "vscode-languageserver";
import { isHeldBack, plannedFixesAt, titleOf, type Cursor, type FixKind, type PlannedFix } from "../../api/fixes";
import { diagnosticOf } from "../diagnostics";
import { spanOf } from "../locations";
import { asText } from "../plainText";
import type { Session } from "../session";
import { digestOf, type ChosenFix } from "./chosenFix";

export const APPLY_FIX = "contextBudget.applyFix";
export const PREVIEW_FIX = "contextBudget.previewFix";

/** One of the fixes that the user may choose to preview. */
export interface Choice extends ChosenFix {
  title: string;
}

const MOST_ENTRIES = 5;

/** None is a `source` action, so none can run on save. */
const KINDS: Record<FixKind, CodeActionKind> = {
  usual: CodeActionKind.QuickFix,
  alternative: CodeActionKind.QuickFix,
  allowance: CodeActionKind.QuickFix,
  move: CodeActionKind.RefactorExtract,
  rewrite: CodeActionKind.RefactorRewrite,
};

/**
 * Every action is a command, since an edit in the action itself would go around the checks of saving. A fix that is
 * held back is not `disabled`: VS Code would hide it, or grey it out with no reason.
 */
export function actionsAt({ workspace }: Session, source: Cursor["source"], params: CodeActionParams): CodeAction[] {
  const { only, triggerKind, diagnostics } = params.context;
  const isAsked = triggerKind !== CodeActionTriggerKind.Automatic;
  const selection = spanOf(source, params.range);
  const cursor = { source, selection, isAsked, wantsWholeFile: isAsked && diagnostics.length === 0 };
  const planned = plannedFixesAt(
    workspace,
    cursor,
    ({ kind }) => !only || only.some((wanted) => `${KINDS[kind]}.`.startsWith(wanted ? `${wanted}.` : "")),
  );
  const fixes = planned
    .filter((fix) => fix === planned.find((other) => labelOf(other) === labelOf(fix)))
    .filter((fix) => isAsked || !isAside(fix))
    .sort((a, b) => Number(isAside(a)) - Number(isAside(b)));
  if (fixes.length === 0) return [];

  const place = { uri: params.textDocument.uri, selection, digest: digestOf(source) };
  const available = fixes.filter(({ change }) => !isHeldBack(change));
  const shown = fixes.slice(0, MOST_ENTRIES - 1);
  const actions = shown.map((fix): CodeAction => ({
    ...running(APPLY_FIX, labelOf(fix), fix.kind, [{ ...place, id: fix.id }]),
    diagnostics: fix.findings.length > 0 ? fix.findings.map(diagnosticOf) : undefined,
    isPreferred: (fix.kind === "usual" && available.includes(fix)) || undefined,
  }));
  if (available.length === 0) return actions;
  const more = available.filter((fix) => !shown.includes(fix)).length;
  const title = available.length === 1 ? "Preview the fix" : `Preview a fix${more > 0 ? `, or see ${more} more` : ""}…`;
  const choices = available.map((fix): Choice => ({ ...place, id: fix.id, title: labelOf(fix) }));
  return [...actions, running(PREVIEW_FIX, title, available[0]!.kind, choices)];
}

/** It is held back, and no finding leads the user to expect it. */
function isAside({ kind, change }: PlannedFix): boolean {
  return isHeldBack(change) && kind !== "usual";
}

/** Of a reason, the first sentence. Choosing the entry shows the rest. */
function labelOf({ purpose, change, saving }: PlannedFix): string {
  if (!isHeldBack(change)) return asText(titleOf(change, saving));
  const [reason] = change.heldBack.split(/(?<=\.) (?=[A-Z])/);
  return asText(`Cannot ${purpose.charAt(0).toLowerCase()}${purpose.slice(1)}. ${reason!}`);
}

function running(command: string, title: string, kind: FixKind, fixes: ChosenFix[]): CodeAction {
  return { title, kind: KINDS[kind], command: { title, command, arguments: fixes } };
}
