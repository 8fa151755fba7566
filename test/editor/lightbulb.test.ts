import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { oversizedBody, section } from "../support/fixing";
import { skillFile } from "../support/samples";
import { exampleWorkspace, startEditor, type Editor } from "./support/editor";
import { eventually } from "./support/eventually";

describe("the lightbulb", () => {
  let editor: Editor;
  let folder: string;
  before(async () => {
    folder = exampleWorkspace({
      "long/SKILL.md": skillFile(oversizedBody() + section("## Samples", 250)),
      "run/SKILL.md": skillFile(section("## Run", 30, "With $ARGUMENTS.")),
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
});
