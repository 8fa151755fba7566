// A policy file as the editor has it: unsaved text counts.
import path from "node:path";
import * as vscode from "vscode";
import type { Settings } from "../../../shared/src/settingsTree";
import type { Ask, Draft } from "./panelHost";

export const POLICY_FILTERS = { "Token policy": ["yaml", "yml", "json"] };

/** Calls back on typing, and on any change on disk. Gives the way to stop. */
export function watchPolicy(file: string, onChange: () => void): () => void {
  const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(path.dirname(file), "*"));
  const ifMine = (uri: vscode.Uri): void => void (isAt(file, uri) && onChange());
  const watching = vscode.Disposable.from(
    watcher,
    watcher.onDidChange(ifMine),
    watcher.onDidCreate(ifMine),
    watcher.onDidDelete(ifMine),
    vscode.workspace.onDidChangeTextDocument(({ document }) => ifMine(document.uri)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => ifMine(uri)),
  );
  return () => void watching.dispose();
}

export async function readPolicy(ask: Ask, file: string): Promise<Settings | undefined> {
  const text = await textOf(file);
  return text === undefined ? undefined : ask("contextBudget/simulator/readPolicy", { path: file, text });
}

/** Edits the file's document, so that Undo works and no unsaved text is lost, then saves it. */
export async function updatePolicy(ask: Ask, draft: Draft, file: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument(file);
  const [version, text] = [document.version, document.getText()];
  const after = await ask("contextBudget/simulator/writePolicy", { ...draft, into: { path: file, text } });
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), after);
  if (document.version !== version || !(after === text || (await vscode.workspace.applyEdit(edit)))) {
    throw new Error(`${file} is read-only, or it changed in the meantime.`);
  }
  if (document.isDirty && !(await document.save()))
    throw new Error(`${file} was changed in its tab, but could not be written.`);
}

/** Asks where, and saves there. A file that is already there keeps its comments; a new one gets those of `source`. */
export async function savePolicyAs(
  ask: Ask,
  draft: Draft,
  folder: string,
  source?: string,
): Promise<string | undefined> {
  const uri = await vscode.window.showSaveDialog({
    title: "Save the Token Policy",
    defaultUri: vscode.Uri.file(path.join(folder, path.basename(source ?? "agent.token-policy.yaml"))),
    filters: POLICY_FILTERS,
  });
  if (!uri) return undefined;
  const file = uri.fsPath;
  if (await exists(file)) return updatePolicy(ask, draft, file).then(() => file);

  const isJson = (name: string): boolean => /\.json$/i.test(name);
  const text = source && isJson(source) === isJson(file) ? await validText(ask, source) : "";
  const written = await ask("contextBudget/simulator/writePolicy", { ...draft, into: { path: file, text } });
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(vscode.Uri.file(file), { contents: Buffer.from(written) });
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error(`${file} could not be created.`);
  return file;
}

export async function exists(file: string): Promise<boolean> {
  return vscode.workspace.fs.stat(vscode.Uri.file(file)).then(
    () => true,
    () => false,
  );
}

/** Nothing, if it is gone. A tab that only shows it does not stand in for it. */
async function textOf(file: string): Promise<string | undefined> {
  const open = vscode.workspace.textDocuments.find(({ uri }) => isAt(file, uri));
  if (open?.isDirty) return open.getText();
  if (!(await exists(file))) return undefined;
  return open?.getText() ?? new TextDecoder().decode(await vscode.workspace.fs.readFile(vscode.Uri.file(file)));
}

function validText(ask: Ask, file: string): Promise<string> {
  return readPolicy(ask, file)
    .then(async () => (await textOf(file)) ?? "")
    .catch(() => "");
}

function isAt(file: string, uri: vscode.Uri): boolean {
  return uri.toString() === vscode.Uri.file(file).toString();
}
