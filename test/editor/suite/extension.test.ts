import assert from "node:assert/strict";
import * as vscode from "vscode";

describe("the packaged extension", () => {
  it("registers every command that it contributes", async () => {
    const extension = vscode.extensions.getExtension("context-budget.context-budget");
    assert.ok(extension, "the .vsix is not installed");
    await extension.activate();
    const { contributes } = extension.packageJSON as { contributes: { commands: { command: string }[] } };
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      contributes.commands.map(({ command }) => command).filter((command) => !registered.includes(command)),
      [],
    );
  });
});
