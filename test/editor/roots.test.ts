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
  /** Until `outcome` shows, since the editor drops a key that meets new figures. */
  function pressOn(row: RegExp, keys: string[], outcome: Locator): Promise<void> {
    return eventually(async () => {
      if (await outcome.isVisible()) return;
      await view.row(row).waitFor({ timeout: 5000 });
      await view.open();
      await editor.page.locator(".part.sidebar .monaco-list:focus").waitFor({ timeout: 5000 });
      await press("Home");
      await arrowTo(".part.sidebar", row);
      await press(...keys);
      await outcome.waitFor({ timeout: 10_000 });
    }, 120_000);
  }

  it("names the nearest model, and opens the root's own settings at that line", async () => {
    await view.row("Plan for depot").waitFor();
    const onItsLine = editor.page.locator(".statusbar-item", { hasText: "Ln 2," });
    await pressOn(/^depot\/\.vscode\/settings\.json: .*Did you mean "claude-sonnet-4-5"/, ["Enter"], onItsLine);
    await editor.page.locator('.monaco-editor[data-uri$="depot/.vscode/settings.json"]').waitFor();
    fs.rmSync(path.join(top, "depot/.vscode"), { recursive: true });
    await view.row("Did you mean").waitFor({ state: "detached" });
  });

  it("gives each runtime its own figure for a file that one imports", async () => {
    await editor.openFile("depot/AGENTS.md");
    await lens(/Codex:\sabout\s320\stokens\s·\sClaude\sCode:\s480\stokens/).waitFor();
  });

  it("previews a step that names its runtime, applies it and undoes it", async () => {
    const settings = path.join(top, "depot/.gemini/settings.json");
    const step = /^−\d+\s+Leave out folder tree\s*Gemini CLI/;
    await pressOn(
      step,
      ["Enter"],
      editor.page.locator(".multiDiffEditor .view-line", { hasText: "includeDirectoryTree" }),
    );
    await editor.picture("preview-dark");
    await editor.runCommand("Context Budget: Apply Fix");
    await view.row(/^Applied: Leave out/).waitFor();
    await editor.openFile(".gemini/settings.json");
    await lens(/includeDirectoryTree\ssaves/).waitFor();
    await editor.picture("lens-dark");

    await pressOn(/^Applied: Leave out/, ["Tab", "Enter"], view.row(step));
    assert.equal(fs.existsSync(settings), false);
  });

  it("prices each root on its own sessions, and opens the chart", async () => {
    await pressOn(/^Price it on your sessions/, ["Enter"], view.row(/^Plan for bookshop: [\d.]+% off/));
    await view.row("No session found").waitFor();
    await pressOn(/Compact at/, ["ArrowRight"], view.row("Chart the cost"));
    await pressOn(/^Chart the cost/, ["Enter"], editor.page.getByRole("tab", { name: "Cost at each size" }));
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
