import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { piSession } from "../support/piSession";
import { scratchFolder } from "../support/scratch";
import { eventually } from "./support/eventually";
import { PanelDriver } from "./support/panel";

const MARKUP = "<img src=x.png>";
const POLICY = "# For audits.\nkeep_recent_turns: 4   # one afternoon\n\n# End.\n";

let panel: PanelDriver;
let folder: string;
const onDisk = (file: string): string => fs.readFileSync(path.join(folder, file), "utf8");

// Each test goes on from the last, as an author would.
describe("the simulator panel", () => {
  before(async () => {
    folder = scratchFolder({
      "run.jsonl": piSession(8, { tool: MARKUP }),
      "audit.token-policy.yaml": POLICY,
      "auditor/AGENT.md": `---\nname: auditor\n---\n${"Check every row twice.\n".repeat(50)}`,
      "agent.py": "from harnest.tokens import TokenPolicy\n\npolicy = TokenPolicy(max_model_calls=1, enforce=True)\n",
    });
    panel = await PanelDriver.start({
      folder,
      settings: { "files.simpleDialog.enable": true, "editor.quickSuggestions": false },
    });
  });
  after(() => panel?.editor.close());

  it("opens from a policy's lens on a chosen recording, whose markup stays text", async () => {
    await panel.clickLens("audit.token-policy.yaml");
    await panel.editor.pick("run.jsonl");
    await panel.agreesWithCommandLine({ keep_recent_turns: 4 });
    await panel.shows("#breakdown code", MARKUP);
    assert.equal(await panel.at("img").count(), 0);
  });

  it("follows a changed setting, beside a pinned policy", async () => {
    const pinned = await panel.at("#input .big data").getAttribute("value");
    await panel.at("#pin").click();
    await panel.at("#set-max_tool_result_chars").fill("200");
    await panel.agreesWithCommandLine({ keep_recent_turns: 4, max_tool_result_chars: 200 });
    assert.equal(await panel.at("#input .pinned data").getAttribute("value"), pinned);
    assert.equal(onDisk("audit.token-policy.yaml"), POLICY);
  });

  it("names a bad setting", async () => {
    await panel.at("#group-max_input_tokens summary").click();
    await panel.at("#set-max_model_calls").fill("0");
    await panel.shows("[role=alert]", "max_model_calls is 0");
    await panel.at("#set-max_model_calls").fill("");
    await panel.at(".notice").waitFor({ state: "detached" });
  });

  it("follows typing in the policy file, and keeps its own change", async () => {
    await panel.editor.page.locator(".view-line", { hasText: "End." }).click();
    await panel.editor.page.keyboard.press("ControlOrMeta+End");
    await panel.editor.page.keyboard.insertText("max_input_tokens: ten");
    await panel.shows("[role=alert]", /audit\.token-policy\.yaml:5: max_input_tokens/);
    await panel.at("#save").click();
    await panel.shows("[role=alert]", /^Not replayed or saved\. audit\S+ max_input_tokens/);
    assert.equal(await panel.at(".notice").count(), 1);
    await panel.editor.page.locator(".view-line", { hasText: "max_input_tokens" }).click();
    await panel.editor.page.keyboard.press("End");
    await panel.editor.page.keyboard.press("Shift+Home");
    await panel.editor.page.keyboard.insertText("counter: estimate # typed");
    await panel.agreesWithCommandLine({ keep_recent_turns: 4, max_tool_result_chars: 200, counter: "estimate" });
  });

  it("saves the policy with its comments and the unsaved typing", async () => {
    await panel.at("#set-keep_recent_turns").fill("3");
    await panel.at("#save").click();
    const saved = `${POLICY.replace("4", "3")}counter: estimate # typed\nmax_tool_result_chars: 200`;
    await eventually(() => assert.equal(onDisk("audit.token-policy.yaml"), saved));
    await panel.at("#unsaved").waitFor({ state: "detached" });
  });

  it("assumes a workspace agent, whose figures leave the typing in a field alone", async () => {
    await panel.at("#set-keep_recent_turns").selectText();
    // This leaves the focus where it is.
    await panel.at("#agent").selectOption({ label: "auditor" });
    const policy = { keep_recent_turns: 3, max_tool_result_chars: 200, counter: "estimate" };
    await panel.agreesWithCommandLine(policy, "--agent", "auditor");
    await panel.editor.page.keyboard.type("2");
    assert.equal(await panel.at("#set-keep_recent_turns").inputValue(), "2");
  });

  it("keeps everything over a reload of the window", async () => {
    await panel.at("#chart").press("End");
    const policy = { keep_recent_turns: 2, max_tool_result_chars: 200, counter: "estimate" };
    await panel.agreesWithCommandLine(policy, "--agent", "auditor");
    await panel.editor.reload();
    await panel.agreesWithCommandLine(policy, "--agent", "auditor");
    await panel.shows("#pinned", "keep_recent_turns: 4");
    await panel.shows("#call h3", "Call 16 of 16");
  });

  it("opens a call: the values that it lost, and its request with what was cut", async () => {
    await panel.at("#next-loss").click();
    await panel.shows("#lost", "ledger_2.csv");
    await panel.at("#compare").click();
    await panel.editor.page
      .locator(".view-line", { hasText: /^-.*confidential/ })
      .first()
      .waitFor();
    await panel.editor.runCommand("View: Close Editor");
  });

  it("tunes to a size for a library, and copies the policy as its code", async () => {
    await panel.at("#target").selectOption("langchain-python");
    await panel.at("#fit").fill("3000");
    await panel.at("#tune").click();
    await panel.shows("[role=alert]", /Tuned to 3,000 tokens for LangChain Python.*no keep_recent_turns/);
    await eventually(async () => assert.ok(Number(await panel.at("#peak .big data").getAttribute("value")) <= 3000));
    await panel.at("#copyAs").click();
    await panel.shows("[role=alert]", "Copied");
    assert.match(await panel.clipboard(), /def context_policy\(model\)[^]*Middleware\(|Trim\(\)/);
  });

  it("asks before a lens replaces the unsaved settings", async () => {
    await panel.editor.runCommand("View: Focus First Editor Group");
    await panel.clickLens("agent.py");
    await panel.answer("Cancel");
    await panel.shows("#showPolicyFile", "audit.token-policy.yaml");
    await panel.at("#unsaved").waitFor();
  });

  it("simulates a Python TokenPolicy, copies it, and saves it as a new file", async () => {
    await panel.clickLens("agent.py");
    await panel.answer("Don't Save");
    await panel.agreesWithCommandLine({ max_model_calls: 1, enforce: true, counter: "estimate" }, "--agent", "auditor");
    await panel.at("#copyAs").click();
    await panel.shows("[role=alert]", "Copied the policy for Harnest");
    assert.match(await panel.clipboard(), /TokenPolicy\(\s+enforce=True,/);

    await panel.at("#save").click();
    await panel.editor.confirmPath(/agent\.token-policy\.yaml$/);
    await panel.shows("#showPolicyFile", "agent.token-policy.yaml");
    assert.equal(onDisk("agent.token-policy.yaml"), "max_model_calls: 1\nenforce: true\ncounter: estimate\n");
  });

  it("follows a change of the policy file on disk, also in the field that has the focus", async () => {
    await panel.at("#set-keep_recent_turns").focus();
    fs.writeFileSync(path.join(folder, "agent.token-policy.yaml"), "keep_recent_turns: 1\n");
    await panel.holds("#set-keep_recent_turns", "1");
    await panel.agreesWithCommandLine({ keep_recent_turns: 1 }, "--agent", "auditor");
  });

  it("takes the policy for unsaved while its file is away", async () => {
    const [here, away] = ["agent.token-policy.yaml", "away.yaml"].map((name) => path.join(folder, name)) as [
      string,
      string,
    ];
    fs.renameSync(here, away);
    await panel.at("#unsaved").waitFor();
    fs.renameSync(away, here);
    await panel.at("#unsaved").waitFor({ state: "detached" });
  });

  it("edits the runtime's settings too", async () => {
    await panel.at("#group-guard summary").click();
    await panel.at("#set-guard").check();
    await panel.at("[id='set-guard/maxRunTokens']").fill("3000");
    await panel.at("#group-tool_limits summary").click();
    await panel.at("#new-tool").fill("*");
    await panel.at("#new-tool").press("Enter");
    await panel.at("[id='set-tool_limits/*/max_lines']").fill("2");
    const policy = { keep_recent_turns: 1, guard: { maxRunTokens: 3000 }, tool_limits: { "*": { max_lines: 2 } } };
    await panel.agreesWithCommandLine(policy, "--agent", "auditor");
  });

  it("cancels a replay that does not end, and marks the figures as out of date", async () => {
    fs.writeFileSync(path.join(folder, "endless.mjs"), "export function observer() { for (;;); }");
    await panel.at("#group-enabled summary").click();
    await panel.at("#set-strategies").fill("endless.mjs");
    await panel.at("#set-strategies").press("Enter");
    await panel.at("#cancel").click();
    await panel.shows("[role=alert]", "Cancelled");
    await panel.at("main.stale").waitFor();
    await panel.at("#revert").click();
    await panel.agreesWithCommandLine({ keep_recent_turns: 1 }, "--agent", "auditor");
  });

  it("follows the editor from a dark theme to a light one, and is legible in both", async () => {
    await panel.at("#chart").scrollIntoViewIfNeeded();
    const dark = await panel.colours();
    await panel.editor.picture("panel-dark");
    await panel.editor.runCommand("Preferences: Toggle between Light/Dark Themes");
    await panel.at("body.vscode-light").waitFor();
    await eventually(async () => assert.notEqual((await panel.colours()).chart, dark.chart));
    await panel.editor.picture("panel-light");
    for (const { leastContrast } of [dark, await panel.colours()]) assert.ok(leastContrast >= 4.5, `${leastContrast}`);
  });

  it("saves a text that is still being typed, on one unhurried click", async () => {
    await panel.at("#set-allowed_tools").fill("search");
    await panel.at("#save").click({ delay: 1000 });
    await eventually(() => assert.match(onDisk("agent.token-policy.yaml"), /allowed_tools:\W+search/));
  });
});
