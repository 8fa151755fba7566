import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { packageFile } from "../../server/src/packageFiles";
import type { ModelRequest, ReplayReport } from "../../shared/src/replay";
import { assistant, exchange, user, words } from "../support/recordings";
import { jsonl } from "../support/samples";
import { runCli, scratchFolder } from "../support/scratch";
import { SAMPLES } from "../recordings/samples";

const chat = (tool: string): unknown[] => [user("go"), ...exchange(tool, words(500)), assistant("done")];

describe("simulate", () => {
  it("leads with the verdict on the bundled example", () => {
    const { status, stdout } = runCli(
      packageFile("examples"),
      "simulate",
      "transcripts",
      "--policy",
      "support.token-policy.yaml",
    );
    assert.equal(status, 0);
    assert.match(
      stdout,
      /^Input falls [\d.]+% and cost falls [\d.]+%, from \$[\d.]+ to \$[\d.]+\. 1 call loses a value[^]*INC-20417[^]*cannot know/,
    );
  });

  it("exits 1 on a block, and prints no control character of a recording", () => {
    const files = { "t.json": JSON.stringify(chat("a\x1b[2J\nb")), "p.yaml": "max_model_calls: 1\nenforce: true\n" };
    const root = scratchFolder(files);
    const blocked = runCli(root, "simulate", "t.json", "--policy", "p.yaml");
    assert.deepEqual(
      [blocked.status, /blocked: call 2 of its run, over max_model_calls \(1\)/.test(blocked.stdout)],
      [1, true],
    );
    assert.match(runCli(root, "simulate", "t.json").stdout, /Results of a \[2J b/);
  });

  it("says why a call is over a window that its input alone would fit", () => {
    const root = scratchFolder({
      "t.json": JSON.stringify(chat("look")),
      "p.yaml": "context_window: 100\nmax_output_tokens: 99\n",
    });
    const { stdout } = runCli(root, "simulate", "t.json", "--policy", "p.yaml");
    assert.match(stdout, /call 1 +5 tokens and the room kept for output, over context_window \(100\)/);
    assert.match(stdout, /call 2 +5\d\d tokens, over context_window \(100\)/);
  });

  it("ends with its report, whatever a strategy writes or leaves running", () => {
    const root = scratchFolder({
      "t.json": JSON.stringify(chat("look")),
      "p.yaml": "strategies: ./s.mjs\n",
      "s.mjs": `setInterval(() => {}, 100);
        export function observer() { process.stdout.write("noise"); void Promise.reject(new Error("late")); }`,
    });
    const { status, stdout, stderr } = runCli(root, "simulate", "t.json", "--policy", "p.yaml", "--format", "json");
    assert.deepEqual([status, (JSON.parse(stdout) as ReplayReport).summary.calls], [0, 2]);
    assert.match(stderr, /noise.*left running failed: late\n/);
    assert.doesNotMatch(stderr, /s\.mjs:\d/);
  });

  it("replays the rest of a folder past a bad file, and fails for one that was named", () => {
    const root = scratchFolder({
      "runs/a.json": "{",
      "runs/b/c.jsonl": jsonl(SAMPLES["claude-code"]),
      "runs/fork.jsonl": jsonl(SAMPLES["claude-code"]),
      "runs/notes.md": "",
    });
    const { status, stdout, stderr } = runCli(root, "simulate", "runs", "--format", "json");
    const { transcripts, skipped, summary } = JSON.parse(stdout) as ReplayReport;
    assert.deepEqual(
      [status, transcripts.map(({ path }) => path), skipped[0]?.path, summary.calls],
      [0, ["runs/b/c.jsonl", "runs/fork.jsonl"], "runs/a.json", 4],
    );
    assert.match(stderr, /runs\/a.json: it is not JSON/);
    assert.match(transcripts[1]!.warnings.join(), /2 calls are also in runs\/b\/c.jsonl/);
    assert.equal(runCli(root, "simulate", "runs/a.json", "runs/b").status, 2);
  });

  it("prints one request alone, whatever a strategy logs", () => {
    const root = scratchFolder({
      "t.jsonl": jsonl([chat("first"), chat("second")]),
      "policy/p.yaml": "strategies: ./s.mjs\n",
      "policy/s.mjs":
        "export function request_transform(request) { console.log('noise'); return { ...request, system: 'added' }; }",
    });
    const args = ["simulate", "t.jsonl", "--policy", "policy/p.yaml", "--request"];
    const request = JSON.parse(runCli(root, ...args, "2", "--conversation", "2").stdout) as ModelRequest;
    assert.deepEqual([request.system, request.messages], ["added", chat("second").slice(0, 3)]);
    assert.match(runCli(root, ...args, "3").stderr, /no call 3, as it has 2 calls/);
    assert.match(runCli(root, ...args, "1", "--conversation", "3").stderr, /no conversation 3/);
  });
});

describe("the verdict", () => {
  it("gives the dollars their own share where the model's cache is dearer than the policy says", () => {
    const messages = [1, 2, 3, 4, 5, 6].flatMap((turn) => [user(`${turn}${words(500)}`), assistant("ok")]);
    const root = scratchFolder({
      "t.json": JSON.stringify({ model: "gpt-4o", messages }),
      "p.yaml": "keep_recent_turns: 2\ncache: { read: 0.1 }",
    });
    const { stdout } = runCli(root, "simulate", "t.json", "--policy", "p.yaml");
    assert.match(stdout, /^Input falls [\d.]+%, but cost rises [\d.]+%\. At list prices it falls [\d.]+%, from \$/);
  });

  it("tells of cut outputs and cut results", () => {
    const root = scratchFolder({
      "t.json": JSON.stringify(chat("look")),
      "outputs.yaml": "max_output_tokens: 1\nenforce: true\n",
      "results.yaml": "max_tool_result_chars: 100\n",
    });
    const verdict = (policy: string): string =>
      runCli(root, "simulate", "t.json", "--policy", policy).stdout.replace(/\s+/g, " ");
    assert.match(verdict("outputs.yaml"), /^No input is cut. 1 response would be cut./);
    assert.match(verdict("results.yaml"), /^Input falls .* 1 call gets cut or cleared tool results/);
  });
});

describe("a recording without usage", () => {
  it("is counted and priced as the configured model, else as the one that it names", () => {
    const replayed = (recording: unknown, files = {}): unknown[] => {
      const root = scratchFolder({ "t.json": JSON.stringify(recording), ...files });
      const [report] = (JSON.parse(runCli(root, "simulate", "t.json", "--format", "json").stdout) as ReplayReport)
        .transcripts;
      return [report!.counter, report!.totals.dollars_before !== null];
    };
    assert.deepEqual(replayed(chat("look")), ["o200k_base", false]);
    assert.deepEqual(replayed({ model: "claude-sonnet-4-5", messages: chat("look") }), ["claude-3", true]);
    assert.deepEqual(replayed(chat("look"), { "context-budget.yaml": "model: claude-opus-4-7" }), ["claude-4.7", true]);
  });
});

describe("the export command", () => {
  it("prints the code alone on stdout, and names a target that it does not know", () => {
    const root = scratchFolder({ "p.yaml": "\uFEFFtrim: { max_tokens: 9000 }\r\nkeep_recent_turns: 2\r\n" });
    const { status, stdout, stderr } = runCli(root, "export", "p.yaml", "--to", "LangChain-Python");
    assert.deepEqual([status, /max_tokens=6390/.test(stdout)], [0, true]);
    assert.match(stderr, /cannot carry keep_recent_turns[^]*has 6,390 for trim.max_tokens.*--recording/);
    const unknown = runCli(root, "export", "p.yaml", "--to", "langchain");
    assert.deepEqual([unknown.status, /no target "langchain".*langchain-js/.test(unknown.stderr)], [2, true]);
  });
});

describe("the tune command", () => {
  it("prints a policy that simulate reads, or says what does not fit", () => {
    const root = scratchFolder({ "t.json": JSON.stringify(chat("look")) });
    fs.writeFileSync(path.join(root, "p.yaml"), runCli(root, "tune", "t.json", "--fit", "200").stdout);
    const { summary } = JSON.parse(
      runCli(root, "simulate", "t.json", "--policy", "p.yaml", "--format", "json").stdout,
    ) as ReplayReport;
    assert.ok(summary.totals.peak_before > 500 && summary.totals.peak_after <= 200);
    const { status, stdout, stderr } = runCli(root, "tune", "t.json", "--fit", "5", "--format", "python");
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /Nothing fits 5 tokens.*call 2 of t.json/);
  });
});
