import { setTimeout as sleep } from "node:timers/promises";
import { CodeActionKind, CodeActionTriggerKind } from "vscode-languageserver";
import { causeOf } from "../../errors";
import type { Change } from "../../fixes/change";
import type { Session } from "../session";
import { actionsAt, APPLY_FIX, asText, PREVIEW_FIX } from "./actions";
import { Applier } from "./editor";
import { showPreview } from "./preview";
import { redeem, type Ticket } from "./chosenFix";

/** An editor asks at every keystroke. Waiting lets diagnostics go first, and lets it cancel what is out of date. */
const CURSOR_REST_MS = 100;

export function registerCodeActions(session: Session): void {
  const { connection } = session;
  session.capabilities.codeActionProvider = {
    codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.RefactorExtract, CodeActionKind.RefactorRewrite],
  };
  connection.onCodeAction(async (params, cancellation) => {
    await sleep(params.context.triggerKind === CodeActionTriggerKind.Automatic ? CURSOR_REST_MS : 0);
    if (cancellation.isCancellationRequested) return null;
    return session.answer(params.textDocument.uri, (source) => actionsAt(session, source, params));
  });

  // One at a time, so that no fix is planned while another's files may still be taken back.
  let queue = Promise.resolve();
  const command = (run: (change: Change, ticket: Ticket) => Promise<void>) => (ticket: Ticket) =>
    (queue = queue
      .then(async () => run(await redeem(session, ticket), ticket))
      .catch((error: unknown) => void connection.window.showErrorMessage(asText(causeOf(error)))));
  const applier = new Applier(session);
  session.commands.set(
    APPLY_FIX,
    command(async (change) => {
      await applier.apply(change);
      for (const note of change.notes) connection.window.showInformationMessage(asText(note));
    }),
  );
  session.commands.set(
    PREVIEW_FIX,
    command((change, ticket) => showPreview(session, change, ticket)),
  );
}
