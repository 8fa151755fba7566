import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { claudeFolder, claudeSession, type Step } from "../support/claudeSession";
import { scratchFolder } from "../support/scratch";
import { startEditor, type Editor } from "./support/editor";
import { clickInTree } from "./support/view";

const SESSIONS = 12;
const skill = (name: string): string =>
  `---\nname: ${name}\ndescription: Use this to ${name} the parcel service.\n---\nTake each step in turn.\n`;
/** At claude-haiku-4-5's prices, $0.125 and then $0.125 again, as the cache has expired. */
const STEPS: Step[] = [
  { write: 100_000, use: ["Skill", { skill: "deploy" }] },
  { minute: 9, write: 100_000 },
];

describe("uses and dollars", () => {
  let editor: Editor;
  let sessions: string;
  let folder: string;
  const row = (text: string | RegExp): Locator => editor.page.getByRole("treeitem").filter({ hasText: text });
  const lens = (text: string | RegExp): Locator => editor.page.locator(".codelens-decoration", { hasText: text });

  before(async () => {
    folder = scratchFolder({
      "CLAUDE.md": "Be brief.\n",
      ".claude/skills/deploy/SKILL.md": skill("deploy"),
      ".claude/skills/migrate/SKILL.md": skill("migrate"),
    });
    const home = scratchFolder();
    sessions = path.join(home, claudeFolder(folder));
    editor = await startEditor({ folder, home });
    await editor.openFile("migrate/SKILL.md");
    await lens("tokens").first().waitFor();
  });
  after(() => editor?.close());

  it("says so if no session ran in the folder", async () => {
    await editor.runCommand("Price the Plan, and Show Uses and Dollars");
    await editor.toast("No session of Claude Code").waitFor();
    assert.equal(await lens("$").count(), 0);
  });

  it("puts the bill and what was never used in the tree, and uses in the lenses", async () => {
    fs.mkdirSync(sessions, { recursive: true });
    for (let index = 0; index < SESSIONS; index++) {
      fs.writeFileSync(path.join(sessions, `${index}.jsonl`), claudeSession(STEPS, { id: `s${index}`, cwd: folder }));
    }
    await editor.runCommand("Price the Plan, and Show Uses and Dollars");
    await row(/\$3\.00\s+12 sessions/).waitFor();
    await row(/\$1\.38\s+12 cache misses/).waitFor();
    await lens(/never used in 12 sessions · \$0\.000/).waitFor();
    await editor.openFile("deploy/SKILL.md");
    await lens("12 uses in 12 sessions").first().waitFor();
  });

  it("opens an unused skill from the tree", async () => {
    await clickInTree(row("1 skill never used").first());
    await clickInTree(row(/\$\S+\s+migrate/).first());
    await lens("never used in 12 sessions").waitFor();
    await editor.picture("usage");
  });
});
