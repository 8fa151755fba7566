import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { commit, git, write } from "../support/repository";
import { scratchFolder } from "../support/scratch";
import { startEditor, type Editor } from "./support/editor";
import { eventually } from "./support/eventually";

const ORDER = "- Keep each function under 40 lines.\n";
const TEXT = `# Shop\n\nThe shop sells books.\n\n## Rules\n\n- Never edit migrations once they are merged.\n${ORDER}- Totals are in \`src/invoice.ts\`.\n`;
const REWRITE = TEXT.replace("The shop sells books.\n\n", "").replace(
  "migrations once they are merged",
  "merged migrations",
);

describe("a rewrite of instructions", () => {
  let editor: Editor;
  let folder: string;
  before(async () => {
    folder = commit(scratchFolder({ "CLAUDE.md": TEXT, "src/invoice.ts": "export {};\n" }));
    write(folder, "CLAUDE.md", REWRITE.replace(ORDER, ""));
    git(folder, "mv", "src/invoice.ts", "src/totals.ts");
    editor = await startEditor({ folder });
  });
  after(() => editor?.close());

  it("leads to the old line of a lost order, puts it back, and mends a stale path", async () => {
    await editor.runCommand("Context Budget: Verify a Rewrite of Instructions");
    await editor.page.locator(".quick-input-list", { hasText: "Now: Never edit merged migrations" }).waitFor();
    await editor.picture("verify-list");
    await editor.pick("Keep each function");
    await editor.page.locator(".statusbar-item", { hasText: "Ln 8," }).waitFor();
    await editor.toast("An order with no counterpart").waitFor();
    await editor.picture("verify-old-line");
    await editor.toast("An order with no counterpart").getByRole("button", { name: "Put It Back" }).click();
    await editor.page.locator('.monaco-editor.focused[data-uri$="/CLAUDE.md"]', { hasText: "Keep each" }).waitFor();

    await editor.openFile("CLAUDE.md", 7);
    await editor.quickFix("Change it to src/totals.ts");
    await editor.page.locator(".view-line", { hasText: "src/totals.ts" }).waitFor();
    await editor.runCommand("File: Save All");
    const saved = (): string => fs.readFileSync(path.join(folder, "CLAUDE.md"), "utf8");
    await eventually(() => Promise.resolve(assert.equal(saved(), REWRITE.replace("invoice", "totals"))));
  });
});
