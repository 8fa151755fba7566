import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import type { ReplayReport } from "../../shared/src/replay";
import { piSession } from "../support/piSession";
import { runCli, scratchFolder } from "../support/scratch";
import { startEditor, type Editor } from "./support/editor";
import { eventually } from "./support/eventually";

const MARKUP = "<img src=x.png>";
const POLICY = "# For audits.\nkeep_recent_turns: 4   # one afternoon\n\n# End.\n";

let editor: Editor;
let folder: string;
const inPanel = (selector: string): Locator => editor.webview.locator(selector);
const onDisk = (file: string): string => fs.readFileSync(path.join(folder, file), "utf8");
const shows = (selector: string, text: string | RegExp): Promise<void> =>
  inPanel(selector).filter({ hasText: text }).first().waitFor();

/** Waits until the verdict is the command line's for this policy. */
async function agreesWithCommandLine(policy: object, ...flags: string[]): Promise<void> {
  const file = path.join(scratchFolder({ "policy.json": JSON.stringify(policy) }), "policy.json");
  const { stdout } = runCli(folder, "simulate", "run.jsonl", "--policy", file, "--format", "json", ...flags);
  const { input_after, cost_after, peak_after, calls_with_loss, blocked } = (JSON.parse(stdout) as ReplayReport).summary
    .totals;
  await eventually(async () => {
    const shown = await inPanel(".big data").evaluateAll((all) => all.map((each) => each.getAttribute("value")));
    assert.deepEqual(shown.map(Number), [input_after, cost_after, peak_after, calls_with_loss, blocked]);
  });
}

async function clickLens(file: string): Promise<void> {
  await editor.openFile(file);
  await editor.page.locator(".codelens-decoration a", { hasText: "Simulate this policy" }).click();
}

// Each test goes on from the last, as an author would.
describe("the simulator panel", () => {
  before(async () => {
    folder = scratchFolder({
      "run.jsonl": piSession(8, { tool: MARKUP }),
      "audit.token-policy.yaml": POLICY,
      "auditor/AGENT.md": `---\nname: auditor\n---\n${"Check every row twice.\n".repeat(50)}`,
      "agent.py": "from harnest.tokens import TokenPolicy\n\npolicy = TokenPolicy(max_model_calls=1, enforce=True)\n",
    });
    editor = await startEditor({
      folder,
      settings: { "files.simpleDialog.enable": true, "editor.quickSuggestions": false },
    });
  });
  after(() => editor?.close());

  it("opens from a policy's lens on a chosen transcript, whose markup stays text", async () => {
    await clickLens("audit.token-policy.yaml");
    await editor.pick("run.jsonl");
    await agreesWithCommandLine({ keep_recent_turns: 4 });
    await shows("#breakdown code", MARKUP);
    assert.equal(await inPanel("img").count(), 0);
  });

  it("follows a changed setting, beside a pinned policy", async () => {
    const pinned = await inPanel("#input .big data").getAttribute("value");
    await inPanel("#pin").click();
    await inPanel("#set-max_tool_result_chars").fill("200");
    await agreesWithCommandLine({ keep_recent_turns: 4, max_tool_result_chars: 200 });
    assert.equal(await inPanel("#input .pinned data").getAttribute("value"), pinned);
    assert.equal(onDisk("audit.token-policy.yaml"), POLICY);
  });

  it("names a bad setting", async () => {
    await inPanel("#set-max_model_calls").fill("0");
    await shows("[role=alert]", "max_model_calls is 0");
    await inPanel("#set-max_model_calls").fill("");
    await inPanel(".notice").waitFor({ state: "detached" });
  });

  it("follows typing in the policy file, and keeps its own change", async () => {
    await editor.page.locator(".view-line", { hasText: "End." }).click();
    await editor.page.keyboard.press("ControlOrMeta+End");
    await editor.page.keyboard.insertText("max_input_tokens: ten");
    await shows("[role=alert]", /audit\.token-policy\.yaml:5: max_input_tokens/);
    await inPanel("#save").click();
    await shows("[role=alert]", "Not saved");
    await editor.page.locator(".view-line", { hasText: "max_input_tokens" }).click();
    await editor.page.keyboard.press("End");
    await editor.page.keyboard.press("Shift+Home");
    await editor.page.keyboard.insertText("counter: estimate # typed");
    await agreesWithCommandLine({ keep_recent_turns: 4, max_tool_result_chars: 200, counter: "estimate" });
  });

  it("saves the policy with its comments and the unsaved typing", async () => {
    await inPanel("#set-keep_recent_turns").fill("3");
    await inPanel("#save").click();
    const saved = `${POLICY.replace("4", "3")}counter: estimate # typed\nmax_tool_result_chars: 200`;
    await eventually(() => assert.equal(onDisk("audit.token-policy.yaml"), saved));
    await inPanel("#unsaved").waitFor({ state: "detached" });
  });

  it("assumes a workspace agent, and keeps everything over a reload of the window", async () => {
    await inPanel("#agent").selectOption({ label: "auditor" });
    await inPanel("#set-keep_recent_turns").fill("2");
    await inPanel("#chart").press("End");
    const policy = { keep_recent_turns: 2, max_tool_result_chars: 200, counter: "estimate" };
    await agreesWithCommandLine(policy, "--agent", "auditor");
    await editor.reload();
    await agreesWithCommandLine(policy, "--agent", "auditor");
    await shows("#pinned", "keep_recent_turns: 4");
    await shows("#call h3", "Call 16 of 16");
  });

  it("opens a call: the values that it lost, and its request in the diff view", async () => {
    await inPanel("#next-loss").click();
    await shows("#lost", "ledger_2.csv");
    await inPanel("#compare").click();
    await editor.page.locator(".monaco-diff-editor .view-line", { hasText: "[truncated]" }).first().waitFor();
    await editor.runCommand("View: Close Editor");
  });

  it("tunes to a size", async () => {
    await inPanel("#fit").fill("1500");
    await inPanel("#tune").click();
    await shows("[role=alert]", "Tuned");
    await eventually(async () => assert.equal(await inPanel("#loss .big").textContent(), "0"));
    assert.ok(Number(await inPanel("#peak .big data").getAttribute("value")) <= 1500);
  });

  it("simulates a Python TokenPolicy, copies it, and saves it as a new file", async () => {
    await editor.runCommand("View: Focus First Editor Group");
    await clickLens("agent.py");
    await agreesWithCommandLine({ max_model_calls: 1, enforce: true, counter: "estimate" }, "--agent", "auditor");
    await inPanel("#copyPython").click();
    await shows("[role=alert]", "Copied");
    assert.match(await editor.page.evaluate(() => navigator.clipboard.readText()), /TokenPolicy\(\s+enforce=True,/);

    await inPanel("#save").click();
    const name = editor.page.locator(".quick-input-box input");
    await eventually(async () => assert.match(await name.inputValue(), /agent\.token-policy\.yaml$/));
    await editor.page.getByRole("button", { name: "OK" }).click();
    await shows("#showPolicyFile", "agent.token-policy.yaml");
    assert.equal(onDisk("agent.token-policy.yaml"), "max_model_calls: 1\nenforce: true\ncounter: estimate\n");
  });

  it("follows a change of the policy file on disk", async () => {
    fs.writeFileSync(path.join(folder, "agent.token-policy.yaml"), "keep_recent_turns: 1\n");
    await agreesWithCommandLine({ keep_recent_turns: 1 }, "--agent", "auditor");
  });

  it("edits the runtime's settings too", async () => {
    await inPanel("#group-guard summary").click();
    await inPanel("#set-guard").check();
    await inPanel("[id='set-guard/maxRunTokens']").fill("3000");
    await inPanel("#group-tool_limits summary").click();
    await inPanel("#new-tool").fill("*");
    await inPanel("#new-tool").press("Enter");
    await inPanel("[id='set-tool_limits/*/max_lines']").fill("2");
    const policy = { keep_recent_turns: 1, guard: { maxRunTokens: 3000 }, tool_limits: { "*": { max_lines: 2 } } };
    await agreesWithCommandLine(policy, "--agent", "auditor");
  });

  it("cancels a replay that does not end, and marks the figures as out of date", async () => {
    fs.writeFileSync(path.join(folder, "endless.mjs"), "export function observer() { for (;;); }");
    await inPanel("#group-enabled summary").click();
    await inPanel("#set-strategies").fill("endless.mjs");
    await inPanel("#set-strategies").press("Enter");
    await inPanel("#cancel").click();
    await shows("[role=alert]", "Cancelled");
    await inPanel("main.stale").waitFor();
    await inPanel("#revert").click();
    await agreesWithCommandLine({ keep_recent_turns: 1 }, "--agent", "auditor");
  });
});

describe("the simulator panel in Restricted Mode", () => {
  let home: string;

  before(async () => {
    folder = scratchFolder({
      "notes.json": "{}",
      "a.token-policy.yaml": "keep_recent_turns: 1\nstrategies: ./s.mjs\n",
      "s.mjs":
        'import fs from "node:fs"; fs.writeFileSync(new URL("ran", import.meta.url), ""); export function observer() {}',
    });
    home = scratchFolder();
    editor = await startEditor({ folder, home, restricted: true });
  });
  after(() => editor?.close());

  it("says why a file is no transcript", async () => {
    await editor.openFile("notes.json");
    await editor.runCommand("Simulate a Token Policy on This Transcript");
    await shows("[role=alert]", "notes.json: it is not a transcript");
  });

  it("offers the bundled example when there is no transcript", async () => {
    await inPanel("#choose").click();
    await editor.pick("The bundled example");
    await shows(".headline", "Input falls");
  });

  it("offers the workspace's recent sessions, and replays without the strategy module", async () => {
    const sessions = path.join(home, `.pi/agent/sessions/-${folder.replace(/[\\/:]/g, "-")}--`);
    fs.mkdirSync(sessions, { recursive: true });
    fs.writeFileSync(path.join(sessions, "today.jsonl"), piSession(3, { cwd: folder }));
    await inPanel("#chooseTranscript").click();
    await editor.pick("today.jsonl");
    await inPanel("#choosePolicy").click();
    await editor.pick("a.token-policy.yaml");
    await shows("[role=alert]", "this workspace is not trusted");
    await shows(".headline", "2 calls lose");
    assert.equal(fs.existsSync(path.join(folder, "ran")), false);
  });
});
