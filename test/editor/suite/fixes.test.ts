import assert from "node:assert/strict";
import * as vscode from "vscode";
import { numberedLines, skillFile } from "../../support/samples";
import { eventually } from "../support/eventually";
import { openFile, ownDiagnostics, workspaceUri, writeFiles } from "./workspace";

const EXAMPLES = numberedLines(80, "- example");
const TEXT = skillFile(`# Review\n\n## Workflow\n\n${numberedLines(300, "- step")}\n## Examples\n\n${EXAMPLES}`);

/** Given only its first fix, a preview asks no question. */
async function choose(document: vscode.TextDocument, title: RegExp, argumentCount?: number): Promise<void> {
  const { command } = await eventually(async () => {
    const range = ownDiagnostics(document.uri)[0]?.range ?? assert.fail("there is no finding yet");
    const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
      "vscode.executeCodeActionProvider",
      document.uri,
      range,
    );
    return actions.find((action) => title.test(action.title)) ?? assert.fail(`no action matches ${title}`);
  });
  await vscode.commands.executeCommand(command!.command, ...(command!.arguments as unknown[]).slice(0, argumentCount));
}

async function openOversized(folder: string): Promise<vscode.TextDocument> {
  await writeFiles({ [`${folder}/SKILL.md`]: TEXT });
  return (await openFile(`${folder}/SKILL.md`)).document;
}

describe("the quick fix", () => {
  afterEach(() => vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor"));

  it("keeps the moved text on disk through Undo and Redo, and uses the same file when made again", async () => {
    const document = await openOversized("undo");
    const assertOnDisk = async (): Promise<void> => {
      const files = await vscode.workspace.fs.readDirectory(workspaceUri("undo/references"));
      assert.deepEqual(files, [["examples.md", vscode.FileType.File]]);
      const bytes = await vscode.workspace.fs.readFile(workspaceUri("undo/references/examples.md"));
      assert.ok(Buffer.from(bytes).toString().endsWith(EXAMPLES));
    };

    await choose(document, /^Move "Examples" to references\/examples\.md \(saves \d+ tokens\)$/);
    const fixed = document.getText();
    assert.match(fixed, /## Examples\n\nRead \[references\/examples\.md\].*\n$/);
    await eventually(() => assert.deepEqual(ownDiagnostics(document.uri), []));
    await eventually(() =>
      assert.match(document.lineAt(vscode.window.activeTextEditor!.selection.start).text, /^Read /),
    );
    await document.save();
    await assertOnDisk();

    for (const [command, text] of [
      ["undo", TEXT],
      ["redo", fixed],
      ["undo", TEXT],
    ] as const) {
      await vscode.commands.executeCommand(command);
      await eventually(() => assert.equal(document.getText(), text));
      await assertOnDisk();
    }

    await choose(document, /^Move "Examples"/);
    assert.equal(document.getText(), fixed);
    await assertOnDisk();
  });

  it("is previewed in a diff view, with nothing written", async () => {
    const document = await openOversized("preview");
    await choose(document, /^Preview/, 1);
    await eventually(() => {
      assert.match(vscode.window.tabGroups.activeTabGroup.activeTab!.label, /^Preview of a fix/);
      const sides = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === "context-budget-preview");
      assert.ok(
        sides.some((side) => side.uri.path.endsWith("references/examples.md") && side.getText().endsWith(EXAMPLES)),
      );
    });
    await eventually(() => {
      const noisy = vscode.languages
        .getDiagnostics()
        .filter(([{ scheme }, all]) => scheme !== "file" && all.length > 0);
      assert.deepEqual(noisy, []);
    });
    assert.equal(document.getText(), TEXT);
    assert.deepEqual(await vscode.workspace.fs.readDirectory(workspaceUri("preview")), [
      ["SKILL.md", vscode.FileType.File],
    ]);
  });
});
