import path from "node:path";
import * as vscode from "vscode";
import type { Settings } from "../../../shared/src/settingsTree";
import type { Draft } from "./panelHost";
import type { SimulatorServer } from "./simulatorServer";

/** A policy file as the editor has it: unsaved text counts. */
export class PolicyFile {
  readonly uri: vscode.Uri;

  constructor(
    readonly path: string,
    private readonly server: SimulatorServer,
  ) {
    this.uri = vscode.Uri.file(path);
  }

  /** Calls back on typing, and on any change on disk. */
  watch(onChange: () => void): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(path.dirname(this.path), "*"));
    const ifMine = (uri: vscode.Uri): void => void (uri.toString() === this.uri.toString() && onChange());
    return vscode.Disposable.from(
      watcher,
      watcher.onDidChange(ifMine),
      watcher.onDidCreate(ifMine),
      watcher.onDidDelete(ifMine),
      vscode.workspace.onDidChangeTextDocument(({ document }) => ifMine(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => ifMine(uri)),
    );
  }

  async exists(): Promise<boolean> {
    return vscode.workspace.fs.stat(this.uri).then(
      () => true,
      () => false,
    );
  }

  /** Nothing, if it is gone. A tab that only shows it does not stand in for it. */
  async text(): Promise<string | undefined> {
    const open = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === this.uri.toString());
    if (open?.isDirty) return open.getText();
    if (!(await this.exists())) return undefined;
    return open?.getText() ?? new TextDecoder().decode(await vscode.workspace.fs.readFile(this.uri));
  }

  async read(): Promise<Settings | undefined> {
    const text = await this.text();
    return text === undefined
      ? undefined
      : this.server.ask("contextBudget/simulator/readPolicy", { path: this.path, text });
  }

  /** Edits the file's document, so that Undo works and no unsaved text is lost, then saves it. */
  async update(draft: Draft): Promise<void> {
    const document = await vscode.workspace.openTextDocument(this.uri);
    const [version, before] = [document.version, document.getText()];
    const after = await this.rewritten(before, draft);
    const edit = new vscode.WorkspaceEdit();
    edit.replace(this.uri, new vscode.Range(0, 0, document.lineCount, 0), after);
    if (document.version !== version || !(after === before || (await vscode.workspace.applyEdit(edit)))) {
      throw new Error(`${this.path} is read-only, or it changed in the meantime.`);
    }
    if (document.isDirty && !(await document.save()))
      throw new Error(`${this.path} was changed in its tab, but could not be written.`);
  }

  /** `template` is the text to start from, for its comments. */
  async create(draft: Draft, template: string): Promise<void> {
    const edit = new vscode.WorkspaceEdit();
    edit.createFile(this.uri, { contents: Buffer.from(await this.rewritten(template, draft)) });
    if (!(await vscode.workspace.applyEdit(edit))) throw new Error(`${this.path} could not be created.`);
  }

  private rewritten(text: string, draft: Draft): Promise<string> {
    return this.server.ask("contextBudget/simulator/writePolicy", { ...draft, into: { path: this.path, text } });
  }
}

/** Asks where, and saves there. A file that is already there keeps its comments; a new one gets those of `source`. */
export async function savePolicyAs(
  server: SimulatorServer,
  draft: Draft,
  folder: string,
  source: PolicyFile | undefined,
): Promise<PolicyFile | undefined> {
  const uri = await vscode.window.showSaveDialog({
    title: "Save the Token Policy",
    defaultUri: vscode.Uri.file(path.join(folder, path.basename(source?.path ?? "agent.token-policy.yaml"))),
    filters: { "Token policy": ["yaml", "yml", "json"] },
  });
  if (!uri) return undefined;
  const target = new PolicyFile(uri.fsPath, server);
  if (await target.exists()) {
    await target.update(draft);
  } else {
    const isJson = (file: PolicyFile): boolean => /\.json$/i.test(file.path);
    const template = source && isJson(source) === isJson(target) ? await validText(source) : "";
    await target.create(draft, template);
  }
  return target;
}

function validText(file: PolicyFile): Promise<string> {
  return file
    .read()
    .then(async () => (await file.text()) ?? "")
    .catch(() => "");
}
