import assert from "node:assert/strict";
import * as vscode from "vscode";
import { numberedLines, skillFile, staticContext, toolModule } from "../../support/samples";
import { eventually } from "../support/eventually";
import { openFile, ownDiagnostics, workspaceUri, writeFiles } from "./workspace";

const SKILL = "surfaces/SKILL.md";

const hasRules = (file: string, rules: string[]): Promise<void> =>
  eventually(() => {
    const codes = ownDiagnostics(workspaceUri(file)).map(({ code }) => (typeof code === "object" ? code.value : code));
    assert.deepEqual(codes, rules);
  });

const provided = <Result>(provider: string, file: string, ...args: unknown[]): Thenable<Result[]> =>
  vscode.commands.executeCommand(`vscode.execute${provider}Provider`, workspaceUri(file), ...args);

describe("budgets in the editor", () => {
  before(async () => {
    await writeFiles({
      [SKILL]: skillFile(`# Review\n${numberedLines(349)}`, staticContext("always", "./notes.txt")),
      "surfaces/notes.txt": "Notes.\n",
      "surfaces/tools.py": toolModule("look", numberedLines(21)),
      "closed/SKILL.md": skillFile(numberedLines(351)),
    });
  });
  after(() => vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor"));

  it("finds a line typed past the budget", async () => {
    const editor = await openFile(SKILL);
    await editor.edit((edit) => edit.insert(new vscode.Position(357, 0), "One more.\n"));
    await hasRules(SKILL, ["oversized-skill-body"]);
    assert.equal(ownDiagnostics(workspaceUri(SKILL))[0]!.range.start.line, 357);
    await editor.edit((edit) => edit.delete(new vscode.Range(357, 0, 358, 0)));
    await hasRules(SKILL, []);
  });

  it("follows a reference that changes on disk", async () => {
    await writeFiles({ "surfaces/notes.txt": numberedLines(201) });
    await hasRules(SKILL, ["oversized-reference"]);
  });

  it("has lenses, hints, hovers, links and completion in a skill", async () => {
    const lenses = await provided<vscode.CodeLens>("CodeLens", SKILL);
    assert.ok(lenses.some(({ command }) => command?.title.startsWith("Body: 350 / 350 lines")));
    const [hint] = await provided<vscode.InlayHint>("InlayHint", SKILL, new vscode.Range(0, 0, 20, 0));
    assert.match(hint?.label as string, /^1,\d{3} tokens$/);
    const hovers = await provided<vscode.Hover>("Hover", SKILL, new vscode.Position(7, 3));
    assert.ok(hovers.some(({ contents }) => (contents[0] as vscode.MarkdownString).value.includes("o200k_base")));
    const links = await provided<vscode.DocumentLink>("Link", SKILL);
    assert.ok(links.some(({ target }) => target?.path.endsWith("/surfaces/notes.txt")));
    const modes = await provided<never>("CompletionItem", SKILL, new vscode.Position(5, 21));
    assert.ok((modes as unknown as vscode.CompletionList).items.some(({ label }) => label === "on_intent"));
  });

  it("parses Python with the packaged parser", async () => {
    await vscode.workspace.openTextDocument(workspaceUri("surfaces/tools.py"));
    await hasRules("surfaces/tools.py", ["oversized-docstring"]);
  });

  it("checks closed files once the scope is the workspace", async () => {
    const settings = vscode.workspace.getConfiguration("contextBudget");
    await hasRules("closed/SKILL.md", []);
    await settings.update("diagnostics.scope", "workspace");
    await hasRules("closed/SKILL.md", ["oversized-skill-body"]);
    await settings.update("diagnostics.scope", undefined);
    await hasRules("closed/SKILL.md", []);
  });

  it("comes back after a restart of the server", async () => {
    await vscode.commands.executeCommand("contextBudget.restartServer");
    await writeFiles({ "surfaces/notes.txt": "Notes.\n" });
    await hasRules(SKILL, []);
    await writeFiles({ "surfaces/notes.txt": numberedLines(201) });
    await hasRules(SKILL, ["oversized-reference"]);
  });
});
