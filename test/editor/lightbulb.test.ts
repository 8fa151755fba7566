import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { oversizedBody, section } from "../support/fixing";
import { oversizedToolModule, skillFile } from "../support/samples";
import { exampleWorkspace, startEditor, type Editor } from "./support/editor";
import { eventually } from "./support/eventually";

describe("the lightbulb", () => {
  let editor: Editor;
  let folder: string;
  before(async () => {
    folder = exampleWorkspace({
      "long/SKILL.md": skillFile(oversizedBody() + section("## Samples", 250)),
      "run/SKILL.md": skillFile(section("## Run", 30, "With $ARGUMENTS.")),
      "again/SKILL.md": skillFile(oversizedBody()),
      "again/find.py": oversizedToolModule("find"),
    });
    editor = await startEditor({ folder });
  });
  after(() => editor?.close());
  afterEach(() => editor.page.keyboard.press("Escape"));

  const saved = (file: string): string => fs.readFileSync(path.join(folder, file), "utf8");
  const tab = (name: string): Locator => editor.page.getByRole("tab", { name });
  async function menuAt(file: string, line: number): Promise<string[]> {
    await editor.openFile(file, line);
    await editor.openLightbulb(/^(?:Preview|Cannot)/);
    const titles = await editor.page.locator(".action-widget .monaco-list-row.action").allInnerTexts();
    await editor.page.keyboard.press("Escape");
    return titles.filter((title) => /^(?:Move|Make|Cannot|Allow|Preview|Set|Shorten)/.test(title));
  }

  /** Takes back the fix that was just made in `file`, and adds a word to a line that it had moved. */
  async function undoAndReword(file: string, line: number): Promise<void> {
    await editor.openFile(file);
    await editor.page.keyboard.press("ControlOrMeta+Z");
    await editor.openFile(file, line);
    await editor.page.keyboard.press("End");
    await editor.page.keyboard.type(" now");
  }

  it("has a short menu, and applies a preview after a visit to another tab", async () => {
    const titles = await menuAt("network-support/SKILL.md", 69);
    assert.ok(titles.length <= 5, titles.join("\n"));
    assert.equal(titles.filter((title) => title.startsWith("Preview")).length, 1);
    await editor.quickFix(/^Preview/);
    await editor.pick("Move");
    await tab("Preview of a fix").waitFor();
    await tab("SKILL.md").click();
    await editor.runCommand("Notifications: Clear All Notifications");
    await tab("Preview of a fix").click();
    const button = editor.page.locator(".editor-actions").getByRole("button", { name: "Apply Fix" });
    await button.waitFor();
    await button.click();
    await tab("Preview of a fix").waitFor({ state: "detached" });
    await editor.page
      .locator(".view-line", { hasText: /^Read\s\[references/ })
      .first()
      .waitFor();
    assert.equal(fs.readdirSync(path.join(folder, "network-support/references")).length, 2);
  });

  it("says why a section cannot move", async () => {
    assert.match(
      (await menuAt("run/SKILL.md", 5)).join(),
      /Cannot move this section\. \$ARGUMENTS on line \d+ expands only/,
    );
  });

  it("offers only a limit that clears the finding, and shows the configuration that it creates", async () => {
    const allowances = (await menuAt("long/SKILL.md", 355)).filter((title) => title.startsWith("Allow"));
    assert.equal(allowances.length, 1);
    await editor.quickFix(/^Allow 646 lines here/);
    await tab("context-budget.yaml").waitFor();
  });

  it("opens the new help tool at the step that is left to do, and writes a help file again after it is removed", async () => {
    const file = "network-support/tools/network.py";
    const line =
      saved(file)
        .split("\n")
        .findIndex((text) => text.includes('"""') && text.startsWith("    ")) + 2;
    await editor.openFile(file, line);
    await editor.quickFix(/^Shorten/);
    await editor.page.locator(".view-line", { hasText: /For\sthe\spointers/ }).waitFor();

    const [name] = fs.readdirSync(path.join(folder, "network-support/tools/tool_help"));
    const help = `network-support/tools/tool_help/${name!}`;
    const text = saved(help);
    await editor.openFile(help);
    fs.rmSync(path.join(folder, help));
    await editor.openFile(file, line);
    await editor.runCommand("File: Revert File");
    await editor.page.locator(".squiggly-error").first().waitFor();
    await editor.openFile(file, line);
    await editor.quickFix(/^Shorten/);
    await eventually(() => assert.equal(saved(help), text));
  });

  it("serves one current text when a docstring is shortened, undone, reworded and shortened again", async () => {
    await editor.openFile("again/find.py", 36);
    await editor.quickFix(/^Shorten/);
    // The help tool of the test before serves this file too, so no other opens.
    await editor.page.locator(".view-line", { hasText: "tool_help('find')" }).waitFor();
    const first = saved("again/tool_help/find.md");
    await undoAndReword("again/find.py", 36);
    await editor.quickFix(/^Shorten/);
    await editor.toast("That is now tool_help/earlier/find.1.md").waitFor();
    await editor.picture("shortened again");
    assert.equal(saved("again/tool_help/find.md"), first.replace("detail 30", "detail 30 now"));
    assert.equal(saved("again/tool_help/earlier/find.1.md"), first);
  });

  it("names the first file when a section is moved, undone, reworded and moved again", async () => {
    await editor.openFile("again/SKILL.md", 360);
    await editor.quickFix(/^Move "Examples"/);
    await editor.page.locator(".view-line", { hasText: /^Read\s\[references/ }).waitFor();
    await undoAndReword("again/SKILL.md", 360);
    await editor.quickFix(/^Move "Examples"/);
    await editor.toast("references/examples.md is from an earlier move").waitFor();
    await editor.page.locator(".statusbar-item", { hasText: "314 / 350 lines" }).waitFor();
    await editor.picture("moved again");
    assert.doesNotMatch(saved("again/references/examples.md"), / now$/m);
    assert.match(saved("again/references/review-examples.md"), / now$/m);
  });
});
