import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { CancellationToken, CancellationTokenSource, type CodeLens } from "vscode-languageserver";
import { policySchema } from "../../../server/src/simulator/policy";
import { TRUST_GRANTED } from "../../../shared/src/messages";
import type { ReplayReport } from "../../../shared/src/replay";
import type { Settings } from "../../../shared/src/settingsTree";
import type { ShownReport } from "../../../shared/src/shownReport";
import {
  SIMULATOR_PROGRESS,
  type ParamsOf,
  type Progress,
  type ResultOf,
  type Scenario,
  type SimulatorMethod,
} from "../../../shared/src/simulatorMessages";
import { eventually } from "../../editor/support/eventually";
import { memoryServer, type TestClient } from "../../support/languageClient";
import { adkEvent } from "../../recordings/samples";
import { piSession } from "../../support/piSession";
import { runCli, scratchFolder } from "../../support/scratch";

describe("the simulator's requests", () => {
  let client: TestClient;
  let folder: string;

  const ask = <Method extends SimulatorMethod>(
    method: Method,
    params: ParamsOf<Method>,
    token = CancellationToken.None,
  ): Promise<ResultOf<Method>> => client.connection.sendRequest(method, params, token);
  const scenario = (policy: Settings, file = "run.jsonl"): Scenario => ({
    recordings: [path.join(folder, file)],
    openedAt: 1,
    policy,
    policyFolder: folder,
  });
  const replay = async (params: Scenario, token?: CancellationToken): Promise<ShownReport> =>
    JSON.parse((await ask("contextBudget/simulator/replay", params, token)).report) as ShownReport;
  const estimate = { counter: "estimate" };

  beforeEach(async () => {
    client = await memoryServer({ "skills/audit/SKILL.md": `---\nname: audit\n---\n${"Check twice. ".repeat(100)}` });
    folder = scratchFolder({ "run.jsonl": piSession(6) });
  });
  afterEach(() => ask("contextBudget/simulator/release", {}));

  it("gives the figures of the command line, policy after policy", async () => {
    for (const policy of [{ max_tool_result_chars: 200 }, { keep_recent_turns: 2, counter: "estimate" }]) {
      fs.writeFileSync(path.join(folder, "policy.json"), JSON.stringify(policy));
      const { stdout } = runCli(folder, "simulate", "run.jsonl", "--policy", "policy.json", "--format", "json");
      assert.deepEqual((await replay(scenario(policy))).summary, (JSON.parse(stdout) as ReplayReport).summary);
    }
  });

  it("keeps the conversations that it has loaded until they are opened again", async () => {
    await replay(scenario(estimate));
    fs.writeFileSync(path.join(folder, "run.jsonl"), piSession(7));
    assert.equal((await replay(scenario({ ...estimate, keep_recent_turns: 1 }))).summary.calls, 12);
    assert.equal((await replay({ ...scenario(estimate), openedAt: 2 })).summary.calls, 14);
  });

  it("says what a call lost", async () => {
    const params = { ...scenario({ ...estimate, keep_recent_turns: 1 }), conversation: 0, call: 5 };
    assert.deepEqual((await ask("contextBudget/simulator/call", params)).lost, [
      { text: "ledger_3.csv", place: "message 7: result of read (dropped)", seen: 0 },
    ]);
  });

  it("warns of an agent only if no conversation has it", async () => {
    const events = ["lead", "helper"].flatMap((agent) => [
      adkEvent("user", "user", "go"),
      adkEvent(agent, "model", "ok"),
    ]);
    fs.writeFileSync(path.join(folder, "team.json"), JSON.stringify({ events }));
    const { conversations } = await replay(scenario({ agents: { helper: {}, hepler: {} } }, "."));
    const warned = new Set(
      conversations.flatMap(({ warnings }) => warnings.filter((text) => text.includes("no agent"))),
    );
    assert.deepEqual([...warned], ["The conversations have no agent hepler. Their agents are main, lead, helper."]);
  });

  it("marks in a call's request just what was cut, and shows only what the model is sent", async () => {
    const policy = { keep_recent_turns: 2, max_tool_result_chars: 700 };
    const diff = await ask("contextBudget/simulator/diff", { ...scenario(policy), conversation: 0, call: 5 });
    const marked = (mark: string): string[] => diff.split("\n").filter((line) => line.startsWith(mark));
    assert.deepEqual(
      marked("@@")
        .map((line) => /\((\w+)\)/.exec(line)?.[1] ?? "-")
        .join(" "),
      "dropped dropped dropped dropped - - cut - -",
    );
    assert.match(marked("+").join("\n"), /^\+[^\n]*…\[truncated\]$/);
    assert.ok(diff.includes("\n-confidential row 0 of turn 1\n") && diff.includes("\n confidential row 0 of turn 2\n"));
    assert.doesNotMatch(diff, /usage|stopReason/);
  });

  it("exports with the sizes that the target needs on this recording", async () => {
    const params = { ...scenario({ trim: { max_tokens: 2000 } }), target: "langchain-js" };
    const { text, warnings } = await ask("contextBudget/simulator/export", params);
    const written = Number(/maxTokens: (\d+)/.exec(text)![1]);
    assert.ok(warnings.join().includes(`has ${written.toLocaleString("en")} for`) && written !== 2000, text);
    assert.match(warnings.join(), /for trim.max_tokens \(2,000\). That is measured/);
  });

  it("assumes a workspace agent's prompt, with its unsaved text", async () => {
    const [agent] = await ask("contextBudget/simulator/agents", {});
    const system = async (): Promise<number | undefined> => {
      const { summary } = await replay({ ...scenario(estimate), agent: agent!.path });
      return summary.composition.find(({ kind }) => kind === "standing")?.before;
    };
    const saved = (await system())!;
    await client.type("skills/audit/SKILL.md", "---\nname: audit\n---\nCheck.");
    assert.ok(saved > 12 * 300 && (await system())! < saved / 10);
  });

  it("tunes to a size and keeps the other settings, or says what the tightest policy needs", async () => {
    const base = scenario({ ...estimate, max_model_calls: 9 });
    const tuned = await ask("contextBudget/simulator/tune", { ...base, fit: 900 });
    assert.equal(tuned.max_model_calls, 9);
    const { peak_before, peak_after } = (await replay(scenario(tuned))).summary.totals;
    assert.ok(peak_before > 900 && peak_after <= 900);
    await assert.rejects(ask("contextBudget/simulator/tune", { ...base, fit: 5 }), /The tightest needs \d+/);
  });

  it("names the cause of a bad policy or recording, and skips a bad file among good ones", async () => {
    fs.writeFileSync(path.join(folder, "notes.json"), "{}");
    await assert.rejects(replay(scenario({ keep_recent_turns: 0 })), /keep_recent_turns is 0/);
    await assert.rejects(replay(scenario({}, "gone.jsonl")), /gone\.jsonl: no such file/);
    await assert.rejects(replay(scenario({}, "notes.json")), /notes\.json: it is not a recording/);
    const { conversations, skipped } = await replay(scenario(estimate, "."));
    assert.deepEqual([conversations.length, skipped.length], [1, 1]);
  });

  it("offers a field for every setting of a policy", async () => {
    const settings = await ask("contextBudget/simulator/fields", {});
    const keys = Object.keys(policySchema.shape).filter((key) => key !== "$schema");
    assert.deepEqual([...new Set(settings.map((field) => field.path[0]))], keys);
    assert.deepEqual(settings.find((field) => field.path[0] === "tier")?.choices, ["small", "medium", "large"]);
  });

  describe("with a strategy module", () => {
    const withStrategy = (code: string): Scenario => {
      const ran = JSON.stringify(path.join(folder, "ran"));
      fs.writeFileSync(path.join(folder, "s.mjs"), `import fs from "node:fs"; fs.writeFileSync(${ran}, "");\n${code}`);
      return scenario({ ...estimate, strategies: "./s.mjs" });
    };

    it("runs it only once the workspace is trusted", async () => {
      const params = withStrategy("export const count_tokens = () => ({ tokens: 7, estimated: true });");
      assert.equal((await ask("contextBudget/simulator/replay", params)).strategiesLeftOut, true);
      await ask("contextBudget/simulator/tune", { ...params, fit: 9000 });
      await ask("contextBudget/simulator/call", { ...params, conversation: 0, call: 1 });
      assert.equal(fs.existsSync(path.join(folder, "ran")), false);
      await client.notify(TRUST_GRANTED, {});
      assert.equal((await replay(params)).summary.totals.peak_after, 7);
    });

    it("serves the editor while a replay is stuck, and replays again once that is cancelled", async () => {
      await client.notify(TRUST_GRANTED, {});
      const progress: Progress[] = [];
      client.connection.onNotification(SIMULATOR_PROGRESS, (each: Progress) => void progress.push(each));
      const work = new CancellationTokenSource();
      const stuck = replay(withStrategy("for (;;);"), work.token);
      await eventually(() => assert.ok(fs.existsSync(path.join(folder, "ran")) && progress.length > 0));
      await client.type("SKILL.md", "line\n".repeat(400));
      await client.diagnostics("SKILL.md", ["oversized-skill-body"]);
      work.cancel();
      await assert.rejects(stuck, /Cancelled/);
      assert.equal((await replay(scenario(estimate))).summary.calls, 12);
    });

    it("names the work that it holds up, and not the reading that came before", async () => {
      await client.notify(TRUST_GRANTED, {});
      let task: string | undefined;
      client.connection.onNotification(SIMULATOR_PROGRESS, (progress: Progress) => void (task = progress.task));
      const params = { ...withStrategy("export const count_tokens = () => new Promise(() => {});"), fit: 900 };
      for (const [method, expected] of [
        ["contextBudget/simulator/replay", "Replaying"],
        ["contextBudget/simulator/tune", "Tuning"],
      ] as const) {
        const work = new CancellationTokenSource();
        const held = ask(method, params, work.token);
        await eventually(() => assert.equal(task, expected), 30_000);
        work.cancel();
        await assert.rejects(held, /Cancelled/);
      }
    });

    it("sees an edit to it, and to what it imports, in either kind of module", async () => {
      await client.notify(TRUST_GRANTED, {});
      const modules = {
        "s.cjs": 'exports.count_tokens = () => ({ tokens: require("./size.cjs") });',
        "s.mjs": 'import tokens from "./size.cjs"; export const count_tokens = () => ({ tokens });',
      };
      for (const [name, code] of Object.entries(modules)) {
        fs.writeFileSync(path.join(folder, name), code);
        for (const size of [7, 8]) {
          fs.writeFileSync(path.join(folder, "size.cjs"), `module.exports = ${size};`);
          assert.equal((await replay(scenario({ ...estimate, strategies: name }))).summary.totals.peak_after, size);
        }
      }
    });

    it("outlives one that ends its thread", async () => {
      await client.notify(TRUST_GRANTED, {});
      await assert.rejects(replay(withStrategy("process.exit(1);")), /code that it ran ended its thread/);
      assert.equal((await replay(scenario(estimate))).summary.calls, 12);
    });
  });

  it("puts a lens on a policy file, and on each TokenPolicy of literals", async () => {
    const lensesOn = async (file: string, text: string): Promise<unknown[]> => {
      await client.type(file, text);
      const lenses = await client.ask<CodeLens[]>("codeLens", file);
      return lenses.map(({ range, command }) => [range.start.line, command?.arguments?.[0] as unknown]);
    };
    assert.deepEqual(await lensesOn("a.token-policy.yaml", "enforce: true"), [
      [0, { policyFile: "/project/a.token-policy.yaml" }],
    ]);
    const python = "a = TokenPolicy(max_input_tokens=limit())\nb = TokenPolicy(keep_recent_turns=3)\n";
    assert.deepEqual(await lensesOn("agent.py", python), [
      [1, { policy: { keep_recent_turns: 3, counter: "estimate" }, origin: "TokenPolicy in agent.py, line 2" }],
    ]);
  });
});
