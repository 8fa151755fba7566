import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { scratchFolder } from "../support/scratch";
import { exampleWorkspace, startEditor, type Editor } from "./support/editor";
import { eventually } from "./support/eventually";
import { BudgetView, storeExampleSessions } from "./support/view";

const SETTINGS = ".claude/settings.local.json";

describe("the plan in the budget view", () => {
  let editor: Editor;
  let view: BudgetView;
  let folder: string;
  let home: string;
  before(async () => {
    [folder, home] = [path.join(exampleWorkspace(), "bookshop"), scratchFolder()];
    storeExampleSessions(home, folder, ["s12.jsonl"]);
    editor = await startEditor({ folder, home, theme: "light" });
    view = new BudgetView(editor);
    await view.open();
  });
  after(() => editor?.close());

  const saved = (name: string): string => fs.readFileSync(path.join(folder, name), "utf8");
  const exists = (name: string): boolean => fs.existsSync(path.join(folder, name));
  const lens = (text: RegExp): Locator => editor.page.locator(".codelens-decoration", { hasText: text });

  it("starts with the steps that need no sessions, and prices none unasked", async () => {
    await view.row(/^−917\s+CLAUDE\.md: Move reference matter/).waitFor();
    const labels = await view.rows.allInnerTexts();
    assert.match(labels[0]!, /^Plan/);
    assert.match(labels.join("\n"), /Price it on your sessions/);
    assert.doesNotMatch(labels.join("\n"), /\$/);
    await editor.picture("plan-unpriced");
  });

  it("prices the steps when asked, and keeps up as sessions grow", async () => {
    await view.choose("Price it on your sessions", view.row(/\$[\d.]+\s+11 sessions/));
    storeExampleSessions(home, folder);
    await view.row(/\$22\.44\s+12 sessions/).waitFor();
    await view.row(/^Plan: 3\d\.\d% off your bill/).waitFor();
  });

  it("gives a step's loss, and charts the cost against the window", async () => {
    await view.expand(/^2\d\.\d%\s+Compact at 147,000 tokens/);
    await view.row("4 compactions in place of 0").waitFor();
    await view.choose("Chart the cost", editor.page.getByRole("tab", { name: "Cost at each size" }));
    assert.match(await editor.webview.locator("tr[aria-current=true]").innerText(), /^147,000\s+180000\s+2\d\.\d%/);
    await editor.webview.locator(".plot canvas").waitFor();
    await editor.picture("chart-light");
  });

  it("previews a step as a diff, applies it, and says in a lens what each key does", async () => {
    await view.choose(/Compact at/, editor.toast(/Saves 2\d\.\d% \(.*4 compactions in place of 0/));
    await editor.page.locator(".multiDiffEditor .view-line", { hasText: /"autoCompactWindow":\s180000/ }).waitFor();
    assert.equal(exists(SETTINGS), false);
    await editor.picture("preview-light");
    await editor.page.locator(".editor-actions").getByRole("button", { name: "Apply Fix" }).click();
    await view.row(/^Applied: Compact.*too soon to tell/).waitFor();

    await editor.openFile(SETTINGS);
    await view.choose(/%\s+Hide 5 unused tools/, view.row(/^Applied: Hide 5/), "Apply");
    await lens(/autoCompactWindow\shas\sClaude\sCode\scompact\sat\s147,000\stokens\s·\stoo\ssoon/).waitFor();
    await lens(/disableWorkflows\ssaves\s[\d,]+\stokens\son\severy\scall/).waitFor();
    await editor.runCommand("Notifications: Clear All Notifications");
    await editor.picture("lens-light");
  });

  it("undoes steps, and leaves no file of its own", async () => {
    await view.choose(/^Applied: Hide 5 unused tools/, view.row(/%\s+Hide 5 unused tools/), "Undo");
    assert.deepEqual(JSON.parse(saved(SETTINGS)), { autoCompactWindow: 180_000 });
    await view.choose(/^Applied: Compact/, view.row(/%\s+Compact at/), "Undo");
    assert.equal(exists(SETTINGS), false);
  });

  it("keeps unsaved text through Apply, and undoes only what is saved", async () => {
    const original = saved("CLAUDE.md");
    await editor.openFile("CLAUDE.md");
    await editor.page.keyboard.press("End");
    await editor.page.keyboard.type(" today");
    await view.choose(/CLAUDE\.md: Move reference matter/, editor.toast("Save it for the step to act"), "Apply");
    assert.equal(saved("CLAUDE.md"), original);
    await view.choose(/^Applied: CLAUDE\.md: Move reference matter/, editor.toast("Save it, and undo again"), "Undo");
    assert.ok(exists("agent-docs"));

    await editor.runCommand("File: Save All Files");
    await eventually(() => assert.match(saved("CLAUDE.md"), /^# Bookshop today\n[^]*agent-docs/));
    await editor.page.locator(".tab.dirty").waitFor({ state: "detached" });
    await view.choose(
      /^Applied: CLAUDE\.md: Move reference matter/,
      view.row(/%\s+CLAUDE\.md: Move reference matter/),
      "Undo",
    );
    assert.equal(saved("CLAUDE.md"), original.replace("# Bookshop", "# Bookshop today"));
    assert.equal(exists("agent-docs"), false);
  });
});
