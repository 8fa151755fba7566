import assert from "node:assert/strict";
import { exampleWorkspace, startEditor, type Editor } from "./support/editor";
import { eventually } from "./support/eventually";
import { clickInTree } from "./support/view";

describe("the status bar, the budget tree and the grammars", () => {
  let editor: Editor;
  before(async () => {
    editor = await startEditor({ folder: exampleWorkspace() });
    await editor.openFile("network-support/SKILL.md");
  });
  after(() => editor?.close());

  it("shows the fullest budget, and opens the tree on a click", async () => {
    const { page } = editor;
    const row = (text: string | RegExp): ReturnType<typeof page.locator> =>
      page.getByRole("treeitem").filter({ hasText: text });
    await page.locator(".statusbar-item", { hasText: "66 / 60 lines" }).click();
    await row(/[\d,]+\s+network-support.*every call.*of 8,000/).waitFor();
    await clickInTree(row("tools (2)"));
    await clickInTree(row("search_logs"));
    await page.locator(".statusbar-item", { hasText: "24 / 20 lines" }).waitFor();
  });

  it("gives a mode its own scope", async () => {
    await editor.openFile("network-support/SKILL.md", 6);
    await editor.page.keyboard.press("End");
    await editor.page.keyboard.press("ArrowLeft");
    await editor.runCommand("Developer: Inspect Editor Tokens and Scopes");
    const scopes = editor.page.locator(".token-inspect-widget", { hasText: "textmate scopes" });
    await eventually(async () => assert.match(await scopes.innerText(), /constant\.language\.mode\.context-budget/));
  });
});
