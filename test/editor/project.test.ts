import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { numberedLines, skillFile } from "../support/samples";
import { exampleWorkspace, startEditor, type Editor } from "./support/editor";
import { eventually } from "./support/eventually";

describe("a Claude Code project in the editor", () => {
  let editor: Editor;
  let folder: string;
  before(async () => {
    const examples = exampleWorkspace({
      "bookshop/.claude/agents/README.md": "# Our subagents\n",
      "bookshop/.claude/skills/playbook/SKILL.md": skillFile(numberedLines(300, "step ".repeat(200))),
    });
    folder = path.join(examples, "bookshop");
    editor = await startEditor({ folder });
  });
  after(() => editor?.close());
  afterEach(() => editor.page.keyboard.press("Escape"));

  const file = (name: string): string => path.join(folder, name);
  const view = (): Locator => editor.page.locator(".part.sidebar");
  const row = (text: string | RegExp): Locator => view().getByRole("treeitem").filter({ hasText: text }).first();
  const problem = (text: string | RegExp): Locator =>
    editor.page.locator(".markers-panel .monaco-list-row", { hasText: text }).first();
  const figureOf = (name: RegExp): Promise<number> =>
    eventually(async () => Number(/[\d,]+/.exec(await row(name).innerText())![0].replace(",", "")));
  const standing = (): Promise<number> => figureOf(/Claude Code/);
  async function quickFix(name: string, line: number, title: RegExp): Promise<void> {
    await editor.openFile(name, line);
    await editor.page.locator(".editor-group-container.active .squiggly-warning").first().waitFor();
    await editor.quickFix(title);
  }

  it("says that it is counting, then what is paid, what is largest and what to do first", async () => {
    await editor.page.evaluate(`new MutationObserver(() => {
      for (const { innerText } of document.querySelectorAll(".welcome-view-content")) window.welcomes += innerText;
    }).observe(document.body, { childList: true, subtree: true })`);
    await editor.page.getByRole("tab", { name: "Context Budget" }).click();
    await row(/Move reference matter out of CLAUDE\.md/).waitFor();
    const welcomes = await editor.page.evaluate<string>("window.welcomes");
    assert.match(welcomes, /Counting what loads/);
    assert.doesNotMatch(welcomes, /No skills/);

    const labels = await view().getByRole("treeitem").allInnerTexts();
    assert.match(labels[0]!, /^[\d,]+\s+Claude Code/);
    assert.match(labels[1]!, /^1,417\s+CLAUDE\.md/);
    assert.doesNotMatch(labels.join(), /README/);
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
    await problem("duplicate-context").getByText("duplicate-context").click();
    const heading = editor.webview.getByRole("heading", { name: "duplicate-context" });
    await eventually(async () =>
      assert.ok(Math.abs(await heading.evaluate((each) => each.getBoundingClientRect().top)) < 200),
    );
    await editor.picture("rule-entry");
    await editor.page
      .getByRole("tab", { name: /Preview/ })
      .getByRole("button", { name: /Close/ })
      .click();
  });

  it("removes an exact copy, and saves what it said", async () => {
    const before = await standing();
    await quickFix(".claude/rules/database.md", 3, /^Remove this copy \(saves 179 tokens/);
    await eventually(async () => assert.ok(Math.abs(before - 179 - (await standing())) <= 2));
    await editor.picture("copy-removed");
  });

  it("leads from the first advice to its fix", async () => {
    const before = await standing();
    await row(/Move reference matter/).click();
    await editor.page.locator(".editor-group-container.active .view-line", { hasText: "Bookshop" }).click();
    await editor.quickFix(/^Move 3 sections to agent-docs.*saves 917 tokens/);
    await eventually(async () => assert.equal(await standing(), before - 917));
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
      await row(/Claude Code.*of 8,000/).waitFor();
      await editor.picture(`configuration ${name}`);
    });
  }

  it("drops only the setting that is wrong, marks it, and keeps it in view", async () => {
    fs.rmSync(file("context-budget.yaml"));
    fs.mkdirSync(file(".vscode"));
    const settings = { "contextBudget.rules": { "oversized-tol": "off" }, "contextBudget.contextWindow": 12_345 };
    fs.writeFileSync(file(".vscode/settings.json"), JSON.stringify(settings, null, 2));
    await row(/Claude Code.*of 12,345/).waitFor();
    await row(/contextBudget\.rules.*oversized-tol/).waitFor();
    await editor.openFile(".vscode/settings.json");
    await problem(/oversized-tol is not allowed/).waitFor();
    await editor.picture("wrong-setting");
  });
});
