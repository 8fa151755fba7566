import * as vscode from "vscode";

/** A file of the scratch workspace, which starts as a copy of examples/ and is shared by the whole suite. */
export function workspaceUri(file: string): vscode.Uri {
  return vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0]!.uri, file);
}

export async function writeFiles(files: Record<string, string>): Promise<void> {
  for (const [file, text] of Object.entries(files)) {
    await vscode.workspace.fs.writeFile(workspaceUri(file), Buffer.from(text));
  }
}

export async function openFile(file: string): Promise<vscode.TextEditor> {
  return vscode.window.showTextDocument(workspaceUri(file), { preview: false });
}

/** VS Code has findings of its own on a SKILL.md. */
export function ownDiagnostics(uri: vscode.Uri): vscode.Diagnostic[] {
  return vscode.languages.getDiagnostics(uri).filter(({ source }) => source === "context-budget");
}
