import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { adkEvent } from "../recordings/samples";
import { piSession } from "../support/piSession";
import { words } from "../support/recordings";
import { scratchFolder } from "../support/scratch";
import { eventually } from "./support/eventually";
import { PanelDriver } from "./support/panel";

const TEAM = ["lead", "lead", "helper", "helper"].flatMap((agent) => [
  adkEvent("user", "user", words(100)),
  adkEvent(agent, "model", "ok"),
]);
const HELPER_CALLS = "[id='set-agents/helper/max_model_calls']";
/** Changes nothing, and keeps any work waiting while a file `hold` is beside it, however fast the machine is. */
const HELD_STRATEGY = `
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
export async function request_transform(request) {
  while (fs.existsSync(new URL("hold", import.meta.url))) await sleep(50);
  return request;
}
`;

// Each test goes on from the last, as an author would.
describe("the author's work in the simulator panel", () => {
  let panel: PanelDriver;
  let folder: string;
  const tabs = (): Locator => panel.editor.page.locator(".tab", { hasText: "Token Policy" });
  const simulate = async (choice: string): Promise<void> => {
    await panel.editor.runCommand("Context Budget: Simulate a Token Policy");
    await panel.editor.pick(choice);
  };
  const writePolicy = (text: string): void => fs.writeFileSync(path.join(folder, "commented.token-policy.yaml"), text);
  const hasTheWork = async (): Promise<void> => {
    await panel.holds(HELPER_CALLS, "7");
    await panel.shows("#pinned", "no agents.helper.max_model_calls");
    await eventually(async () => assert.equal(await tabs().count(), 1));
  };

  before(async () => {
    folder = scratchFolder({
      "team.json": JSON.stringify({ events: TEAM }),
      "logs/b.jsonl": piSession(4),
      "logs/c.jsonl": piSession(2),
      "run.jsonl": piSession(8),
      "long.jsonl": piSession(4000),
      "edits.jsonl": piSession(3, { tool: "edit", quoting: true }),
      "broken.token-policy.yaml": "keep_recent_turns: many\n",
      "held.mjs": HELD_STRATEGY,
      "notes.md": "# Notes\n",
      "commented.token-policy.yaml":
        "# Ours.\n\n# Breaks the cache.\nkeep_recent_turns: 4\n\n# Cheap.\nmax_tool_result_chars: 200\n",
    });
    panel = await PanelDriver.start({ folder, theme: "light", settings: { "files.simpleDialog.enable": true } });
  });
  after(() => panel?.editor.close());

  it("leaves the root's controls alive after tuning a recording with a subagent", async () => {
    await simulate("team.json");
    await panel.at("#target").selectOption("harnest");
    await panel.at("#fit").fill("150");
    await panel.at("#tune").click();
    await panel.shows("[role=alert]", "agents.helper.keep_recent_turns: 1");
    await panel.at("#group-max_input_tokens summary").click();
    await panel.at("#set-max_input_tokens").fill("10");
    await panel.at("#set-enforce").check();
    await panel.shows(".headline", "2 calls are blocked");
  });

  it("keeps an agent's settings while it is exempt", async () => {
    await panel.at("#pin").click();
    await panel.at("#policy-agent").selectOption("helper");
    await panel.at(HELPER_CALLS).fill("7");
    await panel.at("#agent-exempt").check();
    await panel.at(HELPER_CALLS).waitFor({ state: "detached" });
    await panel.at("#agent-exempt").uncheck();
    await hasTheWork();
  });

  it("leaves an agent's own policy off after an exemption", async () => {
    const own = panel.at("[id='set-agents/helper']");
    await own.uncheck();
    await panel.at("#agent-exempt").check();
    await panel.at("#agent-exempt").uncheck();
    assert.equal(await own.isChecked(), false);
    await own.check();
    await hasTheWork();
  });

  it("edits the same agent after Compare", async () => {
    await panel.at("#compare").click();
    await panel.editor.page.locator(".view-line", { hasText: "@@" }).first().waitFor();
    await panel.editor.runCommand("View: Close Editor");
    await hasTheWork();
  });

  it("is restored after a restart of the window", async () => {
    await panel.editor.reload();
    await hasTheWork();
  });

  it("is one panel with the work, when a command opens it while its restored tab is covered", async () => {
    await panel.editor.openFile("notes.md");
    await panel.editor.reload();
    await tabs().waitFor();
    await simulate("The last replay");
    await hasTheWork();
  });

  it("outlives its tab", async () => {
    await panel.editor.runCommand("View: Close Editor");
    await tabs().waitFor({ state: "detached" });
    await simulate("team.json");
    await hasTheWork();
  });

  it("shows no figures for a broken policy", async () => {
    await panel.at("#pin").click();
    await panel.at("#choosePolicy").click();
    await panel.editor.pick("broken.token-policy.yaml");
    await panel.answer("Don't Save");
    await panel.shows("[role=alert]", /^Not replayed\. broken\S+ keep_recent_turns/);
    await panel.shows(".headline", "Nothing has been replayed");
  });

  it("saves no bad setting, and switches a cleared one off under its comment", async () => {
    await panel.at("#choosePolicy").click();
    await panel.editor.pick("commented.token-policy.yaml");
    await panel.holds("#set-keep_recent_turns", "4");
    await panel.at("#set-keep_recent_turns").fill("-2");
    await panel.at("#save").click();
    await panel.shows("[role=alert]", /^Not replayed or saved\. .*keep_recent_turns is -2/);
    assert.equal(await panel.at(".notice").count(), 1);
    await panel.at("#set-keep_recent_turns").fill("");
    await panel.at("#save").click();
    await eventually(() => {
      const saved = fs.readFileSync(path.join(folder, "commented.token-policy.yaml"), "utf8");
      assert.match(
        saved,
        /^# Ours\.\n\n# Breaks the cache\.\n# keep_recent_turns: 4\n\n# Cheap\.\nmax_tool_result_chars: 200\n$/,
      );
    });
  });

  it("stays on its conversation when a reload finds a file that sorts first", async () => {
    await panel.at("#chooseRecording").click();
    await panel.editor.pick("Browse for a folder");
    await panel.editor.pick("logs");
    await panel.editor.confirmPath(/logs.$/);
    await panel.at("#conversations").getByRole("button", { name: "c.jsonl" }).click();
    fs.writeFileSync(path.join(folder, "logs/a.jsonl"), piSession(6));
    await panel.at("#reload").click();
    await panel.shows("h3", "3 conversations");
    await panel.shows("h3", "Input per call in c.jsonl");
  });

  it("names a recording that a reload no longer finds", async () => {
    fs.rmSync(path.join(folder, "logs/a.jsonl"));
    await panel.at("#reload").click();
    await panel.shows("[role=alert]", "The figures leave out logs/a.jsonl");
    await panel.shows("h3", "2 conversations");
  });

  it("draws a loss in a warm colour on a light page, and says what was cut from a call", async () => {
    const [red, green, blue] = await panel.at("#loss .warn").evaluate((element) => {
      const canvas = document.createElement("canvas").getContext("2d")!;
      canvas.fillStyle = getComputedStyle(element).color;
      canvas.fillRect(0, 0, 1, 1);
      return [...canvas.getImageData(0, 0, 1, 1).data];
    });
    assert.ok(red! > 1.6 * green! && green! > blue!, `${red}, ${green}, ${blue}`);
    await panel.shows("#call .facts", "1 tool result cut or cleared");
  });

  it("goes from a row of a folder to one small recording, and shows the text that an edit there lost", async () => {
    await panel.at("#previous-call").click();
    await panel.at("#chooseRecording").click();
    await panel.editor.pick("edits.jsonl");
    await panel.shows("#lost li", /edit\.oldText message 3: result of edit \(cut\).*row 2 of turn 1/);
    await panel.shows("#lost mark", /^(?![^]*row 2 )[^]*row 11 of turn 1\s*$/);
    assert.equal(await panel.at(".notice").count(), 0);
    await panel.at("#lost").scrollIntoViewIfNeeded();
    await panel.editor.picture("lost-quote");
  });

  it("cancels a long replay by keyboard, and replays when asked again", async () => {
    fs.writeFileSync(path.join(folder, "hold"), "");
    writePolicy("keep_recent_turns: 1\nstrategies: ./held.mjs\n");
    await panel.holds("#set-strategies", "./held.mjs");
    await panel.at("#cancel").waitFor();
    await panel.at("#cancel").press("Enter");
    await panel.shows("[role=alert]", "Cancelled");
    await panel.at("main.stale").waitFor();
    fs.rmSync(path.join(folder, "hold"));
    await panel.editor.page.keyboard.press("Tab");
    await panel.at("#replay:focus").waitFor();
    await panel.editor.page.keyboard.press("Enter");
    await panel.shows("main:not(.stale) #breakdown", "keep_recent_turns");
  });

  it("keeps the policy and the figures when Tune is cancelled, and tunes when asked again", async () => {
    const hold = path.join(folder, "hold");
    await panel.at("#chooseRecording").click();
    await panel.editor.pick("run.jsonl");
    writePolicy("max_tool_result_chars: 200\nstrategies: ./held.mjs\n");
    await panel.holds("#set-max_tool_result_chars", "200");
    await panel.agreesWithCommandLine({ max_tool_result_chars: 200 });
    const figures = await panel.at(".cards").textContent();

    fs.writeFileSync(hold, "");
    await panel.at("#fit").fill("1500");
    await panel.at("#tune").click();
    await panel.shows("#work", "Tuning");
    await panel.editor.picture("tuning");
    await panel.at("#cancel").click();
    await panel.shows("[role=alert]", "Cancelled");
    fs.rmSync(hold);
    assert.deepEqual([await panel.at(".cards").textContent(), await panel.at("#unsaved").count()], [figures, 0]);

    await panel.at("#tune").click();
    await panel.shows("[role=alert]", /Tuned to 1,500 tokens.*keep_recent_turns/);
    await panel.at("#revert").click();
    await panel.at("#unsaved").waitFor({ state: "detached" });
  });

  it("follows a setting on a recording of 8,000 calls", async () => {
    writePolicy("max_tool_result_chars: 200\n");
    await panel.holds("#set-strategies", "");
    await panel.at("#chooseRecording").click();
    await panel.editor.pick("long.jsonl");
    await panel.shows("#call h3", "of 8,000");
    await panel.at("#set-max_tool_result_chars").fill("");
    await panel.shows(".headline", "cuts nothing");
  });

  it("can be used with the keyboard alone, from a stage's switch to the export", async () => {
    const { keyboard } = panel.editor.page;
    const tabTo = async (selector: string, key = "Tab"): Promise<void> => {
      for (let presses = 0; (await panel.at(`${selector}:focus`).count()) === 0; presses++) {
        assert.ok(presses < 60, `${key} does not reach ${selector}`);
        await keyboard.press(key);
      }
    };
    await tabTo("#chooseRecording", "Shift+Tab");
    await keyboard.press("Enter");
    await panel.editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "run.jsonl" }).waitFor();
    await keyboard.type("run.jsonl");
    await keyboard.press("Enter");
    await panel.shows("#call h3", "of 16");
    await tabTo("#chart");
    await keyboard.press("Home");
    await panel.shows("#call h3", "Call 1 of 16");
    await tabTo("#group-trim summary");
    await keyboard.press("Enter");
    await tabTo("#set-trim");
    await keyboard.press("Space");
    await panel.at("[id='set-trim/max_tokens']").waitFor();
    await keyboard.press("Tab");
    await keyboard.type("2000");
    await panel.agreesWithCommandLine({ trim: { max_tokens: 2000 } });
    await tabTo("#target", "Shift+Tab");
    await keyboard.press("Home");
    await tabTo("#copyAs");
    await keyboard.press("Enter");
    await panel.shows("[role=alert]", "Copied the policy for LangChain JS");
    assert.match(await panel.clipboard(), /\(2,000\)[^]*maxTokens: \d+,/);
  });
});
