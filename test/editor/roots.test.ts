import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { numberedLines } from "../support/samples";
import { scratchFolder } from "../support/scratch";
import { exampleWorkspace, startEditor, type Editor } from "./support/editor";
import { eventually } from "./support/eventually";
import { BudgetView, storeExampleSessions } from "./support/view";

describe("two roots in Restricted Mode and a dark theme, by the keyboard", () => {
  let editor: Editor;
  let view: BudgetView;
  let top: string;
  before(async () => {
    top = exampleWorkspace({
      "two.code-workspace": JSON.stringify({ folders: [{ path: "bookshop" }, { path: "depot" }] }),
      "depot/AGENTS.md": numberedLines(40, "Count the pallets in bay"),
      "depot/CLAUDE.md": "@AGENTS.md\n",
      "depot/GEMINI.md": "Be brief.\n",
      "depot/.vscode/settings.json": '{\n  "contextBudget.model": "claude-sonet-4-5"\n}\n',
      ...Object.fromEntries(Array.from({ length: 60 }, (_, bay) => [`depot/bays/bay-${bay}.txt`, ""])),
    });
    const home = scratchFolder();
    storeExampleSessions(home, path.join(top, "bookshop"));
    editor = await startEditor({ folder: path.join(top, "two.code-workspace"), home, restricted: true, theme: "dark" });
    view = new BudgetView(editor);
    await view.open();
  });
  after(() => editor?.close());

  const press = async (...keys: string[]): Promise<void> => {
    for (const key of keys) await editor.page.keyboard.press(key);
  };
  const lens = (text: RegExp): Locator => editor.page.locator(".codelens-decoration", { hasText: text });
  /** Goes down a list with the arrow keys. */
  async function arrowTo(list: string, text: RegExp): Promise<void> {
    const focused = editor.page.locator(`${list} .monaco-list-row.focused`);
    for (let left = 60; !text.test((await focused.allInnerTexts()).join()); left--) {
      assert.ok(left > 0, `No row matches ${text.source}`);
      await press("ArrowDown");
    }
  }
  async function goTo(text: RegExp): Promise<void> {
    await view.row(text).waitFor();
    await view.open();
    await editor.page.locator(".part.sidebar .monaco-list:focus").waitFor();
    await press("Home");
    await arrowTo(".part.sidebar", text);
  }

  it("names the nearest model, and opens the root's own settings at that line", async () => {
    await view.row("Plan for depot").waitFor();
    await goTo(/^depot\/\.vscode\/settings\.json: .*Did you mean "claude-sonnet-4-5"/);
    await press("Enter");
    await editor.page.locator('.monaco-editor[data-uri$="depot/.vscode/settings.json"]').waitFor();
    await editor.page.locator(".statusbar-item", { hasText: "Ln 2," }).waitFor();
    fs.rmSync(path.join(top, "depot/.vscode"), { recursive: true });
    await view.row("Did you mean").waitFor({ state: "detached" });
  });

  it("gives each runtime its own figure for a file that one imports", async () => {
    await editor.openFile("depot/AGENTS.md");
    const title = await lens(/Claude\sCode:\s[\d,]+\stokens/).innerText();
    const [claude, codex] = ["Claude\\sCode", "Codex"].map(
      (name) => new RegExp(`${name}[^:]*:\\s([\\d,]+)`).exec(title)![1],
    );
    assert.notEqual(claude, codex);
  });

  it("previews a step that names its runtime, applies it and undoes it", async () => {
    const settings = path.join(top, "depot/.gemini/settings.json");
    await goTo(/Leave out folder tree\s*Gemini CLI/);
    await press("Enter");
    await editor.page.locator(".multiDiffEditor .view-line", { hasText: "includeDirectoryTree" }).waitFor();
    await editor.picture("preview-dark");
    await editor.runCommand("Context Budget: Apply Fix");
    await view.row(/^Applied: Leave out/).waitFor();
    await editor.openFile(".gemini/settings.json");
    await lens(/includeDirectoryTree\ssaves/).waitFor();
    await editor.picture("lens-dark");

    await goTo(/^Applied: Leave out/);
    await press("Tab");
    await view
      .row(/^Applied: Leave out/)
      .getByRole("button", { name: "Undo" })
      .and(editor.page.locator(":focus"))
      .waitFor();
    await press("Enter");
    await view.row(/Leave out folder tree/).waitFor();
    assert.equal(fs.existsSync(settings), false);
  });

  it("prices each root on its own sessions, and opens the chart", async () => {
    await goTo(/^Price it on your sessions/);
    await press("Enter");
    await view.row(/^Plan for bookshop: [\d.]+% off/).waitFor();
    await view.row("No session found").waitFor();
    await goTo(/Compact at/);
    await press("ArrowRight");
    await goTo(/^Chart the cost/);
    await press("Enter");
    await editor.webview.locator(".plot canvas").waitFor();
    await editor.runCommand("Notifications: Clear All Notifications");
    await editor.picture("chart-dark");
  });

  it("makes a fix from the lightbulb", async () => {
    await editor.openFile("bookshop/CLAUDE.md");
    await editor.page.locator(".editor-group-container.active .squiggly-warning").first().waitFor();
    await editor.openLightbulb(/^Move 3 sections/);
    await arrowTo(".action-widget", /^Move 3 sections/);
    await press("Enter");
    await eventually(() => assert.equal(fs.readdirSync(path.join(top, "bookshop/agent-docs")).length, 3));
  });
});
