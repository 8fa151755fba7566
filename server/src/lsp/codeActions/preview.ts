import os from "node:os";
import { join } from "pathe";
import { SHOW_PREVIEW, type Preview } from "../../../../shared/src/fixMessages";
import { InputError } from "../../errors";
import type { Change } from "../../fixes/change";
import { unifiedDiff, versionsOf } from "../../fixes/unifiedDiff";
import { shortName } from "../../saving/checks";
import { uriOf } from "../locations";
import type { Session } from "../session";
import { APPLY_FIX, titleOf } from "./actions";
import type { Ticket } from "./chosenFix";

/** In our extension, the editor's own diff view. In any other editor, a unified diff in a temporary file. */
export async function showPreview(session: Session, change: Change, ticket: Ticket): Promise<void> {
  const { connection, workspace, client } = session;
  const files = versionsOf(workspace, change);
  const preview: Preview = {
    title: titleOf(change),
    files: files.map(({ path, before, after }) => ({ uri: session.uriOf(path), before, after })),
    apply: { command: APPLY_FIX, arguments: [ticket] },
  };
  if (await connection.sendRequest(SHOW_PREVIEW, preview).catch(() => false)) return;
  if (!client.window?.showDocument?.support) {
    throw new InputError("This editor cannot be asked to show a diff. Run: context-budget fix --diff");
  }

  const disk = workspace.fileSystem;
  const folder = disk.mkdtempSync(join(os.tmpdir(), "context-budget-"));
  process.once("exit", () => disk.rmSync(folder, { recursive: true, force: true }));
  const path = join(folder, "preview.diff");
  disk.writeFileSync(
    path,
    unifiedDiff(files, (file) => shortName(workspace, file)),
  );
  await connection.window.showDocument({ uri: uriOf(path), takeFocus: true });
}
