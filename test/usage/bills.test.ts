// What runtimes and providers record beside a plain call, and what it does to the bill.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { Prices } from "../../server/src/prices/prices";
import { RecordingFiles } from "../../server/src/recordings/files";
import { conversationsIn } from "../../server/src/recordings/load";
import { replay } from "../../server/src/simulator/replay";
import type { UsageReport } from "../../shared/src/usage";
import { describeBill } from "../../shared/src/usageWords";
import { claudeReplies, claudeSays, event, item, said, tokenCount, toolResult, toolUse } from "../recordings/samples";
import { claudeFolder, claudeSession, type Step } from "../support/claudeSession";
import { assistant, user, words } from "../support/recordings";
import { jsonl } from "../support/samples";
import { scratchFolder } from "../support/scratch";
import { usageOfFiles } from "../support/usageOf";

type Json = Record<string, unknown>;

const dollarsOf = ({ dollars }: UsageReport): unknown => dollars && Number(dollars.toFixed(6));
const recordsOf = (text: string): Json[] =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Json);
const reply = (message: Json, content: unknown = "Done."): string =>
  jsonl([claudeSays("u", null, "Go."), claudeReplies("a", "u", content, { model: "claude-opus-5", ...message })]);
const header = (payload: Json): Json => ({ type: "session_meta", payload });
const turn = (prompt: string, input: number, total: number): Json[] => [
  item(said("user", prompt)),
  item(said("assistant", "Done.")),
  tokenCount(input, total),
];

describe("the price of a call", () => {
  const priced = (model: string, usage: Json, prices = {}): Promise<UsageReport> =>
    usageOfFiles(
      { "s.jsonl": reply({ model, stop_reason: "end_turn", usage: { input_tokens: 1e5, ...usage } }) },
      { prices },
    );

  for (const [model, usage, dollars] of [
    ["claude-opus-5", { speed: "standard", inference_geo: "global", service_tier: "standard" }, 0.5],
    ["claude-opus-5", { speed: "fast" }, 1],
    ["claude-opus-4-6", { speed: "fast" }, 3],
    ["claude-opus-5", { speed: "fast", inference_geo: "us" }, 1.1],
    ["claude-opus-5", { service_tier: "batch" }, 0.25],
  ] as const) {
    it(`follows ${JSON.stringify(usage)} on ${model}`, async () =>
      assert.equal(dollarsOf(await priced(model, usage)), dollars));
  }

  it("is unknown in a fast mode that has no listed price, until it is configured", async () => {
    const { dollars, unpriced } = await priced("claude-haiku-4-5", { speed: "fast" });
    assert.deepEqual([dollars, unpriced], [null, ["claude-haiku-4-5 fast"]]);
    const prices = { "claude-haiku-4-5 fast": { input: 7, output: 1 } };
    assert.equal(dollarsOf(await priced("claude-haiku-4-5", { speed: "fast" }, prices)), 0.7);
  });

  it("follows Codex's tier from the moment that it is set", async () => {
    const tier = (service_tier: string): Json =>
      event("thread_settings_applied", { thread_settings: { model: "gpt-5.5", service_tier } });
    const records = [
      header({ id: "t" }),
      tier("priority"),
      ...turn("a", 1e5, 1),
      tier("default"),
      ...turn("b", 1e5, 2),
    ];
    assert.equal(dollarsOf(await usageOfFiles({ "r.jsonl": jsonl(records) })), Number((3.5 * 0.50015).toFixed(6)));
  });

  it("has every pass of a response that compacted", async () => {
    const last = { input_tokens: 23_000, output_tokens: 1000 };
    const iterations = [
      { type: "compaction", input_tokens: 180_000, output_tokens: 3500 },
      { type: "message", ...last },
    ];
    const response = { type: "message", model: "claude-opus-5", content: "Done.", usage: { ...last, iterations } };
    const report = await usageOfFiles({ "r.json": JSON.stringify({ messages: [user("Go.")], response }) });
    assert.deepEqual([dollarsOf(report), report.parts[0]!.name], [1.1275, "compaction"]);
  });

  it("estimates an output that was recorded as a placeholder, and says so", async () => {
    const report = await usageOfFiles({
      "s.jsonl": reply({ usage: { input_tokens: 10, output_tokens: 1 } }, "x".repeat(25_000)),
    });
    assert.deepEqual(
      [report.parts[0]!.kind, report.parts[0]!.tokens, report.usage.output],
      ["estimated_output", 10_019, 1],
    );
    assert.match(describeBill(report), /cost about \$0\.25/);
  });

  it("weighs the cache in a replay as the model's prices do", async () => {
    const prices = new Prices({ house: { input: 10, output: 50, cache_read: 0.25, cache_write: 12.5 } });
    const steps = [{ write: 1e5 }, { read: 1e5 }, { read: 1e5, write: 1000, hour: true }];
    const [conversation] = conversationsIn(
      recordsOf(claudeSession(steps.map((step) => ({ ...step, model: "house" })))),
      "s",
    );
    const costUnder = async (cache?: Json): Promise<number> =>
      (await replay(conversation!, { cache }, { prices })).totals.cost_before;
    assert.deepEqual([await costUnder(), await costUnder({ read: 0.5, write: 1 })], [132_000, 201_000]);
  });

  it("is no idle miss within the half hour that GPT-5.6 keeps its cache", async () => {
    const causeAfter = async (model: string, minute: number): Promise<unknown> =>
      (
        await usageOfFiles({
          "s.jsonl": claudeSession([
            { model, write: 9000 },
            { model, minute, write: 9100 },
          ]),
        })
      ).cache_misses[0]!.cause;
    assert.deepEqual(
      [await causeAfter("gpt-5.5", 8), await causeAfter("gpt-5.6-sol", 8), await causeAfter("gpt-6.3-astra", 31)],
      ["idle", "unknown", "idle"],
    );
  });
});

describe("each call counts once", () => {
  it("where a subagent is in progress records, in its own file, or in both", async () => {
    const inner = claudeSession([{ write: 4000, use: ["Read", {}] }, { write: 500 }], {
      id: "x",
      fields: { isSidechain: true },
    });
    const before = recordsOf(inner).map((message) => ({
      type: "progress",
      data: { type: "agent_progress", agentId: "1", message },
    }));
    const parent = claudeSession([
      { write: 1000, use: ["Task", {}] },
      { write: 20, before },
    ]);
    for (const other of ["s/subagents/agent-1.jsonl", "agent-1.jsonl", "ignored.txt"]) {
      const { calls, sessions, usage } = await usageOfFiles({ "s.jsonl": parent, [other]: inner });
      assert.deepEqual([calls, sessions, usage.cache_write], [4, 1, 5520], other);
    }
  });

  it("where a gateway gives all replies one id, and a result stands between the lines of one", async () => {
    const relayed = (uuid: string, parent: string, input_tokens: number): Json =>
      claudeReplies(uuid, parent, toolUse(uuid), { id: "relay", usage: { input_tokens } });
    const session = (id: string): string =>
      jsonl([
        ...[
          claudeSays("u", null, "Go."),
          relayed(`${id}1`, "u", 100),
          claudeSays("r1", `${id}1`, toolResult(`${id}1`, "ok")),
        ],
        ...[
          relayed(`${id}2`, "r1", 100),
          claudeSays("r2", `${id}2`, toolResult(`${id}2`, "ok")),
          relayed(`${id}3`, "r2", 200),
        ],
      ]);
    const { calls, usage } = await usageOfFiles({
      "a.jsonl": session("a"),
      "b.jsonl": session("b"),
      "copy.jsonl": session("a"),
    });
    assert.deepEqual([calls, usage.uncached_input], [4, 600]);
  });

  it("where Codex spawns subagents with their parent's history", async () => {
    const parent = [header({ id: "p" }), ...turn("one", 1000, 1000)];
    const child = (id: string): string =>
      jsonl([
        header({ id, source: { subagent: { thread_spawn: { parent_thread_id: "p" } } } }),
        ...parent,
        ...turn(id, 2000, 3000),
      ]);
    const files = { "0.jsonl": jsonl(parent), "1.jsonl": child("left"), "2.jsonl": child("right") };
    assert.equal((await usageOfFiles(files)).usage.uncached_input, 5000);
    const replayed = new RecordingFiles([scratchFolder(files)], (path) => path);
    for (const file of await replayed.list()) assert.equal((await replayed.load(file, {}))[0]!.calls.length, 1);
  });

  it("in copies of a recording without ids, but not in trials that open alike", async () => {
    const trial = (last: string): string =>
      JSON.stringify([
        user("Go."),
        { ...assistant("Yes."), usage: { prompt_tokens: 9 } },
        user(last),
        assistant("Done."),
      ]);
    const { calls, usage } = await usageOfFiles({
      "a.json": trial("A"),
      "b.json": trial("B"),
      "copy.json": trial("A"),
    });
    assert.deepEqual([calls, usage.uncached_input], [4, 18]);
  });

  it("with its finished output, beside a copy that was made while it streamed", async () => {
    const early = reply({ usage: { input_tokens: 10, output_tokens: 1 } });
    const late = reply({ stop_reason: "end_turn", usage: { input_tokens: 10, output_tokens: 5000 } });
    for (const [a, b] of [
      [early, late],
      [late, early],
    ] as const) {
      const report = await usageOfFiles({ "a.jsonl": a, "b.jsonl": b });
      assert.deepEqual([report.usage.output, report.calls_with_output_in_doubt, dollarsOf(report)], [5000, 0, 0.12505]);
    }
  });

  it("where a fork's running total holds its parent's calls", async () => {
    const steps: Step[] = [
      { write: 1000, model: "house" },
      { write: 2000, model: "house" },
    ];
    const total = {
      type: "cost-state",
      startTime: 1,
      modelUsage: { house: { inputTokens: 0, cacheCreationInputTokens: 3500, costUSD: 7 } },
    };
    const records = recordsOf(claudeSession(steps));
    const copied = claudeReplies("s-1", "s-0", "Done.", {}, { forkedFrom: { sessionId: "parent" } });
    const fork = jsonl([...records.with(1, copied), total]);
    // Alone, its total gives the model a price, but cannot tell its own small calls from its parent's calls.
    const alone = await usageOfFiles({ "fork.jsonl": fork });
    assert.deepEqual([alone.usage.cache_write, dollarsOf(alone)], [2000, 4]);
    const parent =
      claudeSession(steps.slice(0, 1)) +
      jsonl([{ ...total, modelUsage: { house: { inputTokens: 0, cacheCreationInputTokens: 1000, costUSD: 2 } } }]);
    const both = await usageOfFiles({ "a.jsonl": parent, "fork.jsonl": fork });
    assert.deepEqual([both.usage.cache_write, dollarsOf(both)], [3500, 7]);
  });
});

describe("what a recording holds", () => {
  it("includes Codex's messages between agents, and its changes of tools", () => {
    const [conversation] = conversationsIn(
      [
        ...[header({ id: "t", dynamic_tools: [{ name: "old" }] }), ...turn("one", 10, 10)],
        { type: "inter_agent_communication", payload: { author: "/root/a", recipient: "/root", content: "Found it." } },
        { type: "dynamic_tools_updated", payload: { tools: [{ name: "new" }] } },
        ...[item(said("assistant", "Good.")), tokenCount(20, 30)],
      ],
      "r",
    );
    const { context, preamble } = conversation!.calls[1]!;
    assert.deepEqual(
      [context!.message.parts[0]!.text, preamble.tools, conversation!.turns, conversation!.warnings],
      ["Found it.", [{ name: "new" }], 1, []],
    );
  });

  it("is found by a working directory that comes late, and on Linux by its case", async () => {
    const first = jsonl([{ type: "queue-operation", content: "x".repeat(300_000) }]);
    const home = scratchFolder({
      [`${claudeFolder("/a/u/web")}/s.jsonl`]: first + claudeSession([{ write: 1 }], { cwd: "/a/u/web" }),
      [`${claudeFolder("/a/U")}/t.jsonl`]: claudeSession([{ write: 2 }], { cwd: "/a/U" }),
    });
    const { usage } = await usageOfFiles({}, { paths: [], projects: ["/a/u"], home: { folder: home, env: {} } });
    assert.equal(usage.cache_write, process.platform === "linux" ? 1 : 3);
  });

  it("is found for Gemini CLI by its folder's marker, or by the hash of the project", async () => {
    const chat = (input: number): string =>
      JSON.stringify({
        sessionId: "s",
        projectHash: "h",
        messages: [
          { type: "user", content: "Go." },
          { type: "gemini", content: "Done.", tokens: { input } },
        ],
      });
    const folder = scratchFolder({
      ".gemini/tmp/web/.project_root": "/a/web",
      ".gemini/tmp/web/chats/session-1.jsonl": chat(1),
      ".gemini/tmp/web/logs.json": "[]",
      ".gemini/tmp/ab/.project_root": "/ab",
      ".gemini/tmp/ab/chats/session-2.jsonl": chat(2),
      [`.gemini/tmp/${createHash("sha256").update("/a").digest("hex")}/chats/session-3.json`]: chat(4),
    });
    const { usage, skipped } = await usageOfFiles({}, { paths: [], projects: ["/a"], home: { folder, env: {} } });
    assert.deepEqual([usage.uncached_input, skipped], [5, []]);
  });

  it("has the same parts in usage and in a replay", async () => {
    const steps: Step[] = [
      { write: 20_000, use: ["Read", {}] },
      { read: 20_000, write: 3000, result: words(3000) },
      { read: 23_000, write: 600, prompt: `<system-reminder>${words(550)}` },
    ];
    const text = claudeSession(steps);
    const { parts } = await usageOfFiles({ "s.jsonl": text });
    const { composition } = await replay(conversationsIn(recordsOf(text), "s")[0]!, {});
    const expected = [
      ["standing", null],
      ["tool_result", "Read"],
      ["unrecorded", null],
    ];
    assert.deepEqual(
      parts.slice(0, 3).map(({ kind, name }) => [kind, name]),
      expected,
    );
    assert.deepEqual(
      composition.slice(0, 3).map(({ kind, tool }) => [kind, tool]),
      expected,
    );
  });

  it("is counted as Claude reads it: a tool's arguments without JSON's escapes", async () => {
    const code = '\t\t\tsay("a");\n'.repeat(200);
    const sizeWith = async (content: unknown): Promise<number> => {
      const messages = [user("Go."), assistant(content), user("More."), assistant("Done.")];
      const [conversation] = conversationsIn([{ system: "Be brief.", messages }], "t");
      return (await replay(conversation!, { counter: "claude-3" })).totals.peak_before;
    };
    assert.ok(Math.abs((await sizeWith(toolUse("t", { code }))) - (await sizeWith(code))) < 15);
  });
});
