import os from "node:os";
import { CHOOSE_FIX, SHOW_PREVIEW, type Preview } from "../../../../shared/src/fixMessages";
import { InputError } from "../../api/errors";
import { resolve } from "../../api/files";
import { shortName, unifiedDiff, type FileVersions } from "../../api/fixes";
import { uriOf } from "../locations";
import { asText } from "../plainText";
import type { Session } from "../session";
import type { Choice } from "./actions";

/** In our extension, a quick pick. In any other editor, its own way of asking. Nothing if the user cancels. */
export async function choose({ connection }: Session, choices: Choice[]): Promise<Choice | undefined> {
  const titles = choices.map(({ title }) => title);
  const title = await connection.sendRequest<string | null>(CHOOSE_FIX, { titles }).catch(async () => {
    const items = titles.map((each) => ({ title: each }));
    return (await connection.window.showInformationMessage("Preview which fix?", ...items))?.title;
  });
  return choices.find((choice) => choice.title === title);
}

/** In our extension, the editor's own diff view. In any other editor, a unified diff in a temporary file. */
export async function showPreview(
  session: Session,
  title: string,
  versions: readonly FileVersions[],
  apply: Preview["apply"],
): Promise<void> {
  const { connection, workspace, client } = session;
  const files = versions.map(({ path, before, after = "" }) => ({ uri: session.uriOf(path), before, after }));
  const preview: Preview = { title: asText(title), files, apply };
  if (await connection.sendRequest(SHOW_PREVIEW, preview).catch(() => false)) return;
  if (!client.window?.showDocument?.support) {
    throw new InputError("This editor cannot be asked to show a diff. Run: context-budget fix --diff");
  }

  const disk = workspace.fileSystem;
  const folder = disk.mkdtempSync(resolve(os.tmpdir(), "context-budget-"));
  process.once("exit", () => disk.rmSync(folder, { recursive: true, force: true }));
  const path = resolve(folder, "preview.diff");
  const diff = unifiedDiff(versions, (each) => shortName(workspace, each));
  disk.writeFileSync(path, diff);
  await connection.window.showDocument({ uri: uriOf(path), takeFocus: true });
}
