import * as vscode from "vscode";
import type { Notice } from "../../shared/src/messages";

/** Gives a notice about a setting of the folder or the workspace its file and line, which only the editor knows. */
export async function placed(notice: Notice): Promise<Notice> {
  if (!notice.setting) return notice;
  const { path, root } = notice.setting;
  const folder = root === undefined ? vscode.workspace.workspaceFolders?.[0]?.uri : vscode.Uri.parse(root);
  const values = vscode.workspace.getConfiguration("contextBudget", folder).inspect(path.join("."));
  const ofFolder = folder && vscode.Uri.joinPath(folder, ".vscode/settings.json");
  const isInFolder = root !== undefined && values?.workspaceFolderValue !== undefined;
  const ofWorkspace = values?.workspaceValue === undefined ? undefined : (vscode.workspace.workspaceFile ?? ofFolder);
  const file = isInFolder ? ofFolder : ofWorkspace;
  if (!file) return notice;
  const document = await vscode.workspace.openTextDocument(file);
  const text = document.getText();
  const start = Math.max(0, text.indexOf(`"contextBudget.${path[0]!}`));
  const { line } = document.positionAt(Math.max(start, text.indexOf(`${path.at(-1)!}"`, start)));
  return {
    message: `${vscode.workspace.asRelativePath(file)}: ${notice.message}`,
    place: { uri: file.toString(), line },
  };
}
