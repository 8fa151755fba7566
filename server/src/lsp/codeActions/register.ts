import { setTimeout as sleep } from "node:timers/promises";
import { CodeActionKind, CodeActionTriggerKind } from "vscode-languageserver";
import { saveChange, titleOf, versionsOf } from "../../api/fixes";
import type { Session } from "../session";
import { actionsAt, APPLY_FIX, PREVIEW_FIX, type Choice } from "./actions";
import { changeFor, type ChosenFix } from "./chosenFix";
import type { ConnectedEditor } from "./editor";
import { Leftovers } from "./leftovers";
import { choose, showPreview } from "./preview";

/** An editor asks at every keystroke. Waiting lets diagnostics go first, and lets it cancel what is out of date. */
const CURSOR_REST_MS = 100;

export function registerCodeActions(session: Session, editor: ConnectedEditor): void {
  const { connection, workspace, changed } = session;
  session.capabilities.codeActionProvider = {
    codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.RefactorExtract, CodeActionKind.RefactorRewrite],
  };
  connection.onCodeAction(async (params, cancellation) => {
    await sleep(params.context.triggerKind === CodeActionTriggerKind.Automatic ? CURSOR_REST_MS : 0);
    if (cancellation.isCancellationRequested) return null;
    return session.answer(params.textDocument.uri, (source) => actionsAt(session, source, params));
  });

  const leftovers = new Leftovers(session);
  session.commands.set(APPLY_FIX, (chosen: ChosenFix) =>
    session.inTurn(async () => {
      const { change, path } = await changeFor(session, chosen);
      await saveChange(workspace, change, [path], editor)
        .then(() => leftovers.follow(change))
        .finally(() => void changed.fire());
      session.inBackground(editor.reveal(change));
      session.tell(change.notes);
    }),
  );
  session.commands.set(PREVIEW_FIX, async (...choices: Choice[]) => {
    const chosen = choices.length > 1 ? await choose(session, choices) : choices[0];
    if (!chosen && choices.length > 1) return;
    await session.inTurn(async () => {
      const { change } = await changeFor(session, chosen);
      await showPreview(session, titleOf(change), versionsOf(workspace, change), {
        command: APPLY_FIX,
        arguments: [chosen],
      });
    });
  });
}
