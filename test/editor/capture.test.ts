import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { chatCall, NODE } from "../capture/support";
import { pagedServer, projectWithPackages } from "../support/mcpServers";
import { startEditor, type Editor } from "./support/editor";

const COMMAND = "Context Budget: Capture an Agent or MCP Server";
const tools = ["search", "open", "close"].map((name) => ({
  name,
  description: "Acts on a ticket.",
  inputSchema: { type: "object" },
}));
const project = (): string =>
  projectWithPackages({
    ".mcp.json": JSON.stringify({
      mcpServers: { desk: { command: NODE, args: ["desk.mjs"], env: { DESK_TOKEN: "not-for-the-screen" } } },
    }),
    "desk.mjs": `(await import("node:fs")).writeFileSync("started", "");${pagedServer({ instructions: "Search first.", tools })}`,
    "support.mjs": chatCall('"You answer questions about orders."'),
  });

describe("capture", () => {
  let editor: Editor;
  let folder: string;
  const row = (text: string | RegExp): Locator => editor.page.getByRole("treeitem").filter({ hasText: text });
  const dialog = (): Locator => editor.page.locator(".monaco-dialog-box");
  const hasStarted = (): boolean => fs.existsSync(path.join(folder, "started"));
  const answer = async (prompt: string, text: string): Promise<void> => {
    await editor.page.locator(".quick-input-message", { hasText: prompt }).waitFor();
    await editor.page.locator(".quick-input-box input").fill(text);
    await editor.page.keyboard.press("Enter");
  };

  describe("in a trusted workspace", () => {
    before(async () => (editor = await startEditor({ folder: (folder = project()) })));
    after(() => editor?.close());

    it("says what it would start, and starts nothing if that is declined", async () => {
      await editor.runCommand(COMMAND);
      await editor.page.locator(".quick-input-list", { hasText: "not counted" }).waitFor();
      await editor.picture("capture-pick");
      await editor.pick("desk");
      assert.match(await dialog().innerText(), /Runs: .* desk\.mjs\s+With: DESK_TOKEN=\*\*\*[^]*60 seconds/);
      await editor.picture("capture-dialog");
      await dialog().getByRole("button", { name: "Cancel" }).click();
      await dialog().waitFor({ state: "detached" });
      assert.equal(hasStarted(), false);
    });

    it("captures a server, and puts it in the runtime's account", async () => {
      await editor.runCommand(COMMAND);
      await editor.pick("desk");
      await dialog().getByRole("button", { name: "Start" }).click();
      await editor.toast(/Saved \.context-budget\/desk\.json\. Claude Code: 3 tools/).waitFor();
      await row(/^[1-9]\d*\s+Claude Code/).waitFor();
      assert.equal(hasStarted(), true);
      await editor.picture("capture-saved");
    });

    it("captures a command, which becomes an account", async () => {
      await editor.runCommand(COMMAND);
      await editor.pick("An agent's command");
      await answer("The command", `"${NODE}" support.mjs`);
      await answer("A name", "");
      await dialog().getByRole("button", { name: "Start" }).click();
      await editor.toast("Saved .context-budget/support.json").waitFor();
      await row(/^\d+\s+support/)
        .first()
        .waitFor();
      await editor.picture("capture-command");
    });
  });

  describe("in Restricted Mode", () => {
    before(async () => (editor = await startEditor({ folder: (folder = project()), restricted: true })));
    after(() => editor?.close());

    it("offers nothing to start", async () => {
      await editor.runCommand(COMMAND);
      await editor.toast("needs a trusted workspace").waitFor();
      assert.equal(await editor.page.locator(".quick-input-list", { hasText: "desk" }).count(), 0);
    });
  });
});
