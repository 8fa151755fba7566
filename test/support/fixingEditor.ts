import assert from "node:assert/strict";
import type {
  ApplyWorkspaceEditParams,
  ClientCapabilities,
  CodeAction,
  TextDocumentEdit,
  TextEdit,
  WorkspaceEdit,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { filesOn } from "./fixing";
import { memoryServer } from "./languageClient";

const CAPABILITIES: ClientCapabilities = {
  workspace: { applyEdit: true, workspaceEdit: { documentChanges: true } },
  textDocument: { codeAction: { disabledSupport: true } },
  window: { showDocument: { support: true } },
};

/** An editor with one file open. It keeps buffers, and never saves them. */
export class Editor {
  answer: "apply" | "apply silently" | "refuse" | "fail" = "apply";
  private constructor(
    readonly client: Awaited<ReturnType<typeof memoryServer>>,
    readonly buffers: Record<string, string>,
    readonly path: string,
  ) {}

  static async open(files: Record<string, string>, capabilities = CAPABILITIES): Promise<Editor> {
    const editor = new Editor(await memoryServer(files, { capabilities }), { ...files }, Object.keys(files)[0]!);
    editor.client.connection.onRequest("workspace/applyEdit", async ({ edit }: ApplyWorkspaceEditParams) => {
      if (editor.answer === "fail") throw new Error("busy");
      if (editor.answer !== "refuse") await editor.apply(edit);
      return { applied: editor.answer !== "refuse" };
    });
    await editor.type(editor.text);
    return editor;
  }

  get text(): string {
    return this.buffers[this.path]!;
  }

  get saved(): Record<string, string> {
    return filesOn(this.client.disk);
  }

  type(text: string, path = this.path): Promise<void> {
    this.buffers[path] = text;
    return this.client.type(path, text);
  }

  /** With the cursor at `from`, or with a selection from there to the end of `to`. */
  actions(from: string, to?: string, context: object = {}): Promise<CodeAction[]> {
    const document = TextDocument.create("", "", 0, this.text);
    const start = document.positionAt(this.text.indexOf(from));
    const end = to ? document.positionAt(this.text.indexOf(to) + to.length) : start;
    return this.client.ask("codeAction", this.path, {
      range: { start, end },
      context: { diagnostics: [], ...context },
    });
  }

  async action(title: RegExp, from: string, to?: string): Promise<CodeAction> {
    const actions = await this.actions(from, to);
    return actions.find((each) => title.test(each.title)) ?? assert.fail(actions.map((each) => each.title).join("\n"));
  }

  async run(action: CodeAction | Promise<CodeAction>): Promise<void> {
    const { edit, command } = await action;
    await (edit ? this.apply(edit) : this.client.connection.sendRequest("workspace/executeCommand", command));
  }

  private async apply({ documentChanges, changes }: WorkspaceEdit): Promise<void> {
    const edited = (documentChanges as TextDocumentEdit[] | undefined)?.map(({ textDocument, edits }) => [
      textDocument.uri,
      edits,
    ]);
    for (const [uri, edits] of (edited ?? Object.entries(changes!)) as [string, TextEdit[]][]) {
      const path = uri.slice(this.client.uri("").length + 1);
      this.buffers[path] = TextDocument.applyEdits(TextDocument.create(uri, "", 0, this.buffers[path]!), edits);
      if (this.answer === "apply") await this.type(this.buffers[path], path);
    }
  }
}
