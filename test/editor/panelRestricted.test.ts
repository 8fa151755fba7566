import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { piSession } from "../support/piSession";
import { scratchFolder } from "../support/scratch";
import { eventually } from "./support/eventually";
import { PanelDriver } from "./support/panel";

describe("the simulator panel in Restricted Mode", () => {
  let panel: PanelDriver;
  let folder: string;
  let home: string;

  before(async () => {
    folder = scratchFolder({
      "notes.json": "{}",
      "a.token-policy.yaml": "keep_recent_turns: 1\nstrategies: ./s.mjs\n",
      "s.mjs":
        'import fs from "node:fs"; fs.writeFileSync(new URL("ran", import.meta.url), ""); export function observer() {}',
    });
    home = scratchFolder();
    panel = await PanelDriver.start({ folder, home, restricted: true });
  });
  after(() => panel?.editor.close());

  it("says why a file is no recording", async () => {
    await panel.editor.openFile("notes.json");
    await panel.editor.runCommand("Simulate a Token Policy on This Recording");
    await panel.shows("[role=alert]", /notes.json: it is not a/);
  });

  it("offers the bundled example when there is no recording", async () => {
    await panel.at("#choose").click();
    await panel.editor.pick("The bundled example");
    await panel.shows(".headline", "Input falls");
  });

  it("offers the workspace's recent sessions, and replays without the strategy module", async () => {
    const sessions = path.join(home, `.pi/agent/sessions/-${folder.replace(/[\\/:]/g, "-")}--`);
    fs.mkdirSync(sessions, { recursive: true });
    fs.writeFileSync(path.join(sessions, "today.jsonl"), piSession(3, { cwd: folder }));
    await panel.at("#chooseRecording").click();
    await panel.editor.pick("today.jsonl");
    await panel.at("#choosePolicy").click();
    await panel.editor.pick("a.token-policy.yaml");
    await panel.shows("[role=alert]", "this workspace is not trusted");
    await panel.shows(".headline", "2 calls lose");
    await panel.at("#fit").fill("1500");
    await panel.at("#tune").click();
    await panel.shows("[role=alert]", "Tuned");
    await panel.at("#copyAs").click();
    await panel.shows("[role=alert]", "Copied");
    assert.equal(fs.existsSync(path.join(folder, "ran")), false);
  });

  it("replays with the module once the workspace is trusted", async () => {
    await panel.editor.runCommand("Workspaces: Manage Workspace Trust");
    await panel.editor.page
      .locator(".workspace-trust-editor")
      .getByRole("button", { name: /^Trust/ })
      .first()
      .click();
    await eventually(() => assert.ok(fs.existsSync(path.join(folder, "ran"))));
  });
});
