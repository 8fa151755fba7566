import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { numberedLines, skillFile } from "../support/samples";
import { scratchFolder } from "../support/scratch";
import { exampleWorkspace, startEditor, type Editor } from "./support/editor";
import { eventually } from "./support/eventually";
import { BudgetView } from "./support/view";

describe("a Claude Code project in the editor", () => {
  let editor: Editor;
  let view: BudgetView;
  let folder: string;
  before(async () => {
    const examples = exampleWorkspace({
      "bookshop/.claude/agents/README.md": "# Our subagents\n",
      "bookshop/.claude/skills/playbook/SKILL.md": skillFile(numberedLines(300, "step ".repeat(200))),
    });
    folder = path.join(examples, "bookshop");
    editor = await startEditor({ folder });
    view = new BudgetView(editor);
  });
  after(() => editor?.close());
  afterEach(() => editor.page.keyboard.press("Escape"));

  const file = (name: string): string => path.join(folder, name);
  const row = (text: string | RegExp): Locator => view.row(text);
  const problem = (text: string | RegExp): Locator =>
    editor.page.locator(".markers-panel .monaco-list-row", { hasText: text }).first();
  const standing = (): Promise<number> => view.standing();
  const falls = (from: number, by: number): Promise<void> =>
    eventually(async () => assert.equal(await standing(), from - by));
  async function quickFix(name: string, line: number, title: RegExp): Promise<void> {
    await editor.openFile(name, line);
    await editor.page.locator(".editor-group-container.active .squiggly-warning").first().waitFor();
    await editor.quickFix(title);
  }

  it("says that it is counting, then what to do first, what is paid and what is largest", async () => {
    await editor.page.evaluate(`new MutationObserver(() => {
      for (const { innerText } of document.querySelectorAll(".welcome-view-content")) window.welcomes += innerText;
    }).observe(document.body, { childList: true, subtree: true })`);
    await editor.page.getByRole("tab", { name: "Context Budget" }).click();
    await row(/Move reference matter out of CLAUDE\.md/).waitFor();
    const welcomes = await editor.page.evaluate<string>("window.welcomes");
    assert.match(welcomes, /Counting what loads/);
    assert.doesNotMatch(welcomes, /No skills/);

    const labels = await view.rows.allInnerTexts();
    assert.match(labels[0]!, /^Plan/);
    assert.match(labels.join("|"), /\|[\d,]+\s+Claude Code[^|]*\|1,417\s+CLAUDE\.md/);
    assert.doesNotMatch(labels.join(), /README/);
  });

  it("marks a project that is over its budget, in the view and the status bar", async () => {
    const excess = `${(await standing()).toLocaleString("en")} / 2,000 tokens`;
    await row(`over budget: ${excess}`).locator(".codicon-warning").waitFor();
    await editor.page
      .locator(".statusbar-item", { hasText: `Claude Code: ${excess}` })
      .locator(".codicon-warning")
      .waitFor();
  });

  it("follows files in new folders, and behind a link to the outside", async () => {
    const [before, outside] = [await standing(), scratchFolder({ "SKILL.md": skillFile() })];
    fs.mkdirSync(file(".claude/rules/web/react"), { recursive: true });
    fs.symlinkSync(outside, file(".claude/skills/review"));
    await row("skill descriptions (3)").waitFor();
    const linked = await standing();
    fs.writeFileSync(path.join(outside, "SKILL.md"), skillFile().replace("description: ", "description: Now longer. "));
    await eventually(async () => assert.ok((await standing()) > linked));

    fs.writeFileSync(file(".claude/rules/web/react/hooks.md"), "Name each hook after its state.\n");
    await row("hooks.md").waitFor();
    fs.rmSync(file(".claude/rules/web/react/hooks.md"));
    fs.unlinkSync(file(".claude/skills/review"));
    await falls(before, 0);
  });

  it("falls by what a new skill's title says, and is as it was after Undo and one click", async () => {
    const before = await standing();
    await editor.openFile("CLAUDE.md", 17);
    const title = await editor.quickFix(/^Make "API reference" a skill/);
    await falls(before, Number(/saves (\d+) tokens on every call/.exec(title)![1]));
    await editor.page.locator('.monaco-editor.focused[data-uri$="/SKILL.md"]').waitFor();
    await editor.openFile("CLAUDE.md");
    await editor.page.keyboard.press("ControlOrMeta+Z");
    await editor.toast("still loads").waitFor();
    await editor.picture("leftover");
    await editor.toast("still loads").getByRole("button", { name: "Delete It" }).click();
    await falls(before, 0);
    await editor.runCommand("Notifications: Clear All Notifications");
    await editor.runCommand("View: Close Other Editors in Group");
  });

  it("shows a mistake in the configuration of a folder that has no file open", async () => {
    fs.mkdirSync(file("helper"));
    fs.writeFileSync(file("helper/context-budget.yaml"), "teir: small\n");
    await editor.runCommand("View: Focus Problems");
    await problem(/Unknown key "teir"/).waitFor();
    await row(/^helper\/context-budget\.yaml: .*"tier"/).waitFor();
    fs.rmSync(file("helper"), { recursive: true });
  });

  it("labels the gap between a lens and the view", async () => {
    await editor.openFile("CLAUDE.md");
    await editor.page.locator(".codelens-decoration", { hasText: /1,481\stokens\s\(64\sin\simports\)/ }).waitFor();
    await editor.picture("overview");
  });

  it("makes no claim about the start for a large skill that loads on activation", async () => {
    await editor.openFile(".claude/skills/playbook/SKILL.md");
    await editor.runCommand("View: Focus Problems");
    await problem("oversized-skill-body").waitFor();
    assert.equal(await problem("before the first message").count(), 0);
    await editor.picture("large-skill");
  });

  it("opens a rule's rendered entry from its id", async () => {
    await editor.openFile(".claude/rules/database.md");
    const heading = editor.webview.getByRole("heading", { name: "duplicate-context" });
    const isAtTop = async (): Promise<void> =>
      assert.ok(Math.abs(await heading.evaluate((each) => each.getBoundingClientRect().top)) < 200);
    const close = (): Promise<void> =>
      editor.page
        .getByRole("tab", { name: /Preview/ })
        .getByRole("button", { name: /Close/ })
        .click();
    // Now and then the editor's first preview stops short of the heading.
    await eventually(async () => {
      await problem("duplicate-context").getByText("duplicate-context").click();
      await eventually(isAtTop, 15_000)
        .then(() => editor.picture("rule-entry"))
        .finally(close);
    });
  });

  it("removes an exact copy, and saves what it said", async () => {
    const before = await standing();
    await quickFix(".claude/rules/database.md", 3, /^Remove this copy \(saves 179 tokens/);
    await eventually(async () => assert.ok(Math.abs(before - 179 - (await standing())) <= 2));
    await editor.picture("copy-removed");
  });

  it("leads from the plan's first step to its preview, and saves what it said", async () => {
    const before = await standing();
    const toast = editor.toast("Takes 917 tokens off every call");
    await view.choose(/^−917\s+CLAUDE\.md: Move reference matter/, toast);
    await toast.getByRole("button", { name: "Apply" }).click();
    await falls(before, 917);
    await row(/^Applied: CLAUDE\.md: Move reference matter/).waitFor();
    await editor.picture("reference-moved");
  });

  it("moves a skill to where it loads", async () => {
    const text = fs.readFileSync(file(".claude/skills/price-books.md"), "utf8");
    await quickFix(".claude/skills/price-books.md", 1, /^Move it to price-books\/SKILL\.md/);
    await row("skill descriptions (3)").waitFor();
    assert.equal(fs.readFileSync(file(".claude/skills/price-books/SKILL.md"), "utf8"), text);
    await editor.picture("skill-moved");
  });

  it("stops counting a file that is deleted while its tab is open, and flags the import", async () => {
    await editor.openFile("CLAUDE.md");
    await editor.openFile("docs/style.md");
    await row("docs/style.md").waitFor();
    fs.rmSync(file("docs/style.md"));
    await row("docs/style.md").waitFor({ state: "detached" });
    await problem("Cannot read docs/style.md").waitFor();
    await editor.picture("deleted-import");
  });

  for (const [name, text, message] of [
    ["an unknown key", "budgets:\n  tool: { token: 100 }", /Unknown key "token".*tokens/],
    ["an empty key", "budgets:\n  skill_body:\n    # lines: 400", /skill_body.*lifts/],
    ["a comma in a number", "budgets:\n  skill_body: { lines: 5,000 }", /comma/],
  ] as const) {
    it(`shows ${name} in a configuration that is not open, and keeps the rest of it`, async () => {
      fs.writeFileSync(file("context-budget.yaml"), `tier: small\n${text}\n`);
      await problem(message).waitFor();
      await row(/Claude Code.*of (?:8,000|the window)/).waitFor();
      await editor.picture(`configuration ${name}`);
    });
  }

  it("drops only the setting that is wrong, marks it, and keeps it in view", async () => {
    fs.rmSync(file("context-budget.yaml"));
    fs.mkdirSync(file(".vscode"));
    const settings = {
      "contextBudget.rules": { "oversized-tol": "off" },
      "contextBudget.contextWindow": 12_345,
      "contextBudget.budget": {},
    };
    fs.writeFileSync(file(".vscode/settings.json"), JSON.stringify(settings, null, 2));
    await row(/Claude Code.*of 12,345/).waitFor();
    await row(/contextBudget\.rules.*oversized-tol/).waitFor();
    const onItsLine = editor.page.locator(".statusbar-item", { hasText: "Ln 6," });
    await view.choose(/^\.vscode\/settings\.json: contextBudget\.budget is ignored.*"budgets"/, onItsLine);
    await problem(/oversized-tol is not allowed/).waitFor();
    await editor.picture("wrong-setting");
  });
});
