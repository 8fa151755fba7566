import { CodeActionKind, CodeActionTriggerKind, type CodeAction, type CodeActionParams } from "vscode-languageserver";
import { quantity } from "../../../../shared/src/format";
import { isHeldBack, type Change, type FixResult } from "../../fixes/change";
import { offersAt, type Cursor, type Offer } from "../../fixes/fixesAt";
import { findingsOn } from "../../rules/findings";
import type { Finding } from "../../rules/rule";
import { objectionTo } from "../../saving/checks";
import type { SourceText } from "../../text/sourceText";
import { diagnosticOf } from "../diagnostics";
import { spanOf } from "../locations";
import type { Session } from "../session";
import { ticketFor } from "./chosenFix";
import { workspaceEditOf } from "./workspaceEdit";

export const APPLY_FIX = "contextBudget.applyFix";
export const PREVIEW_FIX = "contextBudget.previewFix";

/** None is a `source` action, so none can run on save. */
const KINDS: Record<Offer["kind"], CodeActionKind> = {
  remedy: CodeActionKind.QuickFix,
  alternative: CodeActionKind.QuickFix,
  allowance: CodeActionKind.QuickFix,
  move: CodeActionKind.RefactorExtract,
  rewrite: CodeActionKind.RefactorRewrite,
};

export function actionsAt(session: Session, source: SourceText, params: CodeActionParams): CodeAction[] {
  const { workspace } = session;
  const { only, triggerKind, diagnostics } = params.context;
  const isAsked = triggerKind !== CodeActionTriggerKind.Automatic;
  const cursor = { source, selection: spanOf(source, params.range), isAsked };
  const findings = findingsOn(workspace, source.path).filter(
    (finding) => isOnLinesOf(cursor, finding) || (isAsked && diagnostics.length === 0 && isAboutWholeFile(finding)),
  );
  const offers = offersAt(workspace, cursor, findings).filter(
    ({ kind }) => !only || only.some((wanted) => `${KINDS[kind]}.`.startsWith(wanted ? `${wanted}.` : "")),
  );
  return offers
    .filter((offer) => offer === offers.find(({ id }) => id === offer.id))
    .sort((a, b) => Number(a.kind === "allowance") - Number(b.kind === "allowance"))
    .flatMap((offer) => {
      const mended = offers.flatMap(({ id, finding }) => (id === offer.id && finding) || []);
      return actionsFor(session, params.textDocument.uri, cursor, offer, mended);
    });
}

/** With what it saves. */
export function titleOf({ title, savedTokens }: Change): string {
  const effect = `${savedTokens > 0 ? "saves" : "adds"} ${quantity(Math.abs(savedTokens), "token")}`;
  return asText(savedTokens === 0 ? title : `${title} (${effect})`);
}

/** VS Code would draw `$(name)` as an icon, and make `[text](command:…)` in a notification a link. */
export function asText(text: string): string {
  return text.replace(/(?<=[$\]])\(/g, " (");
}

function actionsFor(session: Session, uri: string, cursor: Cursor, offer: Offer, mended: Finding[]): CodeAction[] {
  const result = permitted(session, cursor, offer.make());
  const shared = { kind: KINDS[offer.kind], diagnostics: mended.length > 0 ? mended.map(diagnosticOf) : undefined };
  const running = (command: string, title: string): CodeAction => ({
    ...shared,
    title,
    command: { title, command, arguments: [ticketFor(uri, cursor, offer)] },
  });
  if (isHeldBack(result)) {
    const [title, reason] = [asText(offer.purpose), asText(result.heldBack)];
    // VS Code hides a disabled quick fix wherever another is on offer, so that one stays, and says why when chosen.
    const canDisable = session.client.textDocument?.codeAction?.disabledSupport && offer.kind !== "remedy";
    if (canDisable) return [{ ...shared, title, disabled: { reason } }];
    return cursor.isAsked || offer.kind === "remedy" ? [running(APPLY_FIX, `${title}: not available, show why`)] : [];
  }

  const title = titleOf(result);
  const isPlainEdit = result.writes.length + result.notes.length === 0 && result.source.path === cursor.source.path;
  const action = isPlainEdit ? { ...shared, title, edit: workspaceEditOf(session, result) } : running(APPLY_FIX, title);
  if (offer.kind === "remedy") action.isPreferred = true;
  const isTrifle = offer.kind === "allowance" || (offer.kind === "remedy" && isPlainEdit && result.savedTokens === 0);
  return isTrifle ? [action] : [action, running(PREVIEW_FIX, `Preview: ${title}`)];
}

function permitted({ workspace }: Session, { source }: Cursor, result: FixResult): FixResult {
  const objection = !isHeldBack(result) && objectionTo(workspace, result, [source.path]);
  return objection ? { heldBack: objection } : result;
}

function isOnLinesOf({ source, selection }: Cursor, { span }: Finding): boolean {
  return span.start <= source.lineAround(selection.end).end && span.end >= source.lineAround(selection.start).start;
}

/** Its place is only where the budget runs out. */
function isAboutWholeFile({ rule, source, checkedPath }: Finding): boolean {
  return rule === "oversized-skill-body" || (rule === "oversized-reference" && source.path !== checkedPath);
}
