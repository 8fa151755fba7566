import assert from "node:assert/strict";
import * as vscode from "vscode";
import { piSession } from "../../support/piSession";
import { eventually } from "../support/eventually";
import { openFile, workspaceUri, writeFiles } from "./workspace";

describe("the simulate commands", () => {
  after(() => vscode.commands.executeCommand("workbench.action.closeAllEditors"));

  it("open one panel, from a recording and then from a policy's lens", async () => {
    await writeFiles({ "simulate/run.jsonl": piSession(3), "simulate/a.token-policy.yaml": "keep_recent_turns: 1\n" });
    const panels = (): vscode.Tab[] =>
      vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).filter(({ label }) => label === "Token Policy");
    await vscode.commands.executeCommand("contextBudget.simulateTranscript", workspaceUri("simulate/run.jsonl"));
    await eventually(() => assert.equal(panels().length, 1));

    const { document } = await openFile("simulate/a.token-policy.yaml");
    const lens = await eventually(async () => {
      const [found] = await vscode.commands.executeCommand<vscode.CodeLens[]>(
        "vscode.executeCodeLensProvider",
        document.uri,
      );
      assert.equal(found?.command?.title, "Simulate this policy");
      return found.command;
    });
    await vscode.commands.executeCommand(lens.command, ...(lens.arguments as unknown[]));
    await eventually(() =>
      assert.deepEqual(
        panels().map(({ isActive }) => isActive),
        [true],
      ),
    );
  });
});
