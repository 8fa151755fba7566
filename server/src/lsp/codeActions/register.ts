import { setTimeout as sleep } from "node:timers/promises";
import { CodeActionKind, CodeActionTriggerKind } from "vscode-languageserver";
import { causeOf, InputError } from "../../api/errors";
import { saveChange } from "../../api/fixes";
import type { Session } from "../session";
import { actionsAt, APPLY_FIX, asText, PREVIEW_FIX, type Choice } from "./actions";
import { changeFor, type ChosenFix } from "./chosenFix";
import { ConnectedEditor } from "./editor";
import { choose, showPreview } from "./preview";

/** VS Code clips a notification to one line unless it has a button. */
const DISMISS = { title: "OK" };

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

  const tell = (error: unknown): void => {
    const message = error instanceof InputError ? error.message : `Context Budget failed: ${causeOf(error)}`;
    session.inBackground(connection.window.showErrorMessage(asText(message), DISMISS));
  };
  // One at a time, so that no fix is planned while another's files may still be taken back.
  let queue = Promise.resolve();
  const inTurn = (work: () => Promise<void>): Promise<void> => (queue = queue.then(work).catch(tell));

  const editor = new ConnectedEditor(session);
  session.commands.set(APPLY_FIX, (chosen: ChosenFix) => inTurn(() => apply(session, editor, chosen)));
  session.commands.set(PREVIEW_FIX, async (...choices: Choice[]) => {
    const chosen = choices.length > 1 ? await choose(session, choices) : choices[0];
    if (!chosen && choices.length > 1) return;
    await inTurn(async () => showPreview(session, (await changeFor(session, chosen)).change, chosen!));
  });
}

async function apply(session: Session, editor: ConnectedEditor, chosen: ChosenFix): Promise<void> {
  const { connection, workspace, changed } = session;
  const { change, path } = await changeFor(session, chosen);
  await saveChange(workspace, change, [path], editor).finally(() => void changed.fire());
  session.inBackground(editor.reveal(change));
  for (const note of change.notes) {
    connection.console.info(note);
    session.inBackground(connection.window.showInformationMessage(asText(note), DISMISS));
  }
}
