import assert from "node:assert/strict";
import { Prices } from "../../server/src/prices/prices";
import type { Policy } from "../../server/src/simulator/policy";
import type { ReplayOptions } from "../../server/src/simulator/simulation";
import type { ConversationReport } from "../../shared/src/replay";
import { tokenizerFor } from "../../server/src/text/tokenizers";
import { assistant, exchange, replayed, used, user, words } from "../support/recordings";
import { adkEvent } from "../recordings/samples";

const phases = ({ calls }: ConversationReport): string => calls.map(({ phase }) => phase).join(" ");
/** A run whose calls report these prompt sizes, and ten tokens of output each. */
const run = (...inputs: number[]): unknown[] => [
  user("go"),
  ...inputs.map((input) => assistant("ok", used(input, 10))),
];

describe("budgets", () => {
  it("lists all that are exceeded, and blocks on the first only with enforce", async () => {
    const policy = {
      max_input_tokens: 100,
      context_window: 150,
      reserve_output_tokens: 20,
      max_output_tokens: 50,
      max_model_calls: 1,
    };
    const chat = [...run(100, 101, 102), ...run(90)];
    const observed = await replayed(chat, policy);
    assert.deepEqual(
      observed.calls.map(({ exceeded }) => exceeded.join()),
      ["", "input_tokens,context_window,model_calls", "input_tokens,context_window,model_calls", ""],
    );
    const enforced = await replayed(chat, { ...policy, enforce: true });
    assert.equal(phases(enforced), "after blocked not_reached after");
    const { violation, model_calls, exceeded } = enforced.calls[1]!;
    assert.deepEqual(
      [violation, model_calls, exceeded.length],
      [{ budget: "input_tokens", limit: 100, observed: 101 }, 1, 2],
    );
    assert.deepEqual([enforced.totals.input_before, enforced.totals.input_after], [190, 190]);
  });

  it("shows a call that is blocked on calls under its own number", async () => {
    const { calls } = await replayed(run(10, 20), { max_model_calls: 1, enforce: true });
    assert.deepEqual([calls[1]!.model_calls, calls[1]!.violation?.observed], [2, 2]);
  });

  it("flags output above the policy's ceiling or a stricter one of the request", async () => {
    const cut = async (policy: Policy, max_tokens = 99): Promise<boolean> =>
      (await replayed({ max_tokens, messages: run(5) }, policy)).calls[0]!.output_cut;
    assert.equal(await cut({ max_output_tokens: 9 }), false);
    assert.equal(await cut({ max_output_tokens: 9, enforce: true }), true);
    assert.equal(await cut({ max_output_tokens: 10, enforce: true }), false);
    assert.equal(await cut({ max_output_tokens: 50, enforce: true }, 9), true);
  });
});

describe("agents", () => {
  const events = [
    adkEvent("user", "user", "go"),
    adkEvent("lead", "model", "A"),
    adkEvent("constructor", "model", "B"),
  ];
  const over = async (policy: Policy): Promise<string> =>
    (await replayed({ events }, policy)).calls.flatMap((call) => (call.exceeded.length ? call.agent_name : [])).join();
  const tight = { max_input_tokens: 1 };

  it("governs the root by the top level, every agent by *, and one by its name", async () => {
    assert.equal(await over(tight), "lead");
    assert.equal(await over({ agents: { "*": tight } }), "lead,constructor");
    assert.equal(await over({ ...tight, agents: { "*": {} } }), "");
    assert.equal(await over({ agents: { "*": tight, lead: null } }), "constructor");
  });

  it("holds every agent but a disabled one to a tier's window, or to the one written beside it", async () => {
    assert.equal(await over({ tier: "small", context_window: 1 }), "lead,constructor");
    assert.equal(await over({ tier: "small", context_window: 1, agents: { "*": null, lead: {} } }), "lead");
    assert.equal(await over({ context_window: 1 }), "lead");
    const windows = async (policy: Policy): Promise<unknown[]> =>
      (await replayed({ events }, policy)).agents.map(({ window }) => window);
    assert.deepEqual(await windows({ tier: "small" }), [8000, 8000]);
    assert.deepEqual(await windows({ tier: "small", context_window: null }), [null, null]);
  });

  it("warns that a subagent inherits nothing, whichever limit the root has", async () => {
    const warns = async (policy: Policy): Promise<boolean> =>
      /none governs constructor/.test((await replayed({ events }, policy)).warnings.join());
    const policies: Policy[] = [{ context_window: 9 }, { tier: "small", enforce: true }, { tier: "small" }, {}];
    assert.deepEqual(await Promise.all(policies.map(warns)), [true, true, false, false]);
  });

  it("warns of the top-level settings that an entry replaces", async () => {
    const warnings = async (agents: Policy["agents"]): Promise<string> =>
      (await replayed({ events }, { enforce: true, max_model_calls: 1, agents })).warnings.join();
    assert.match(
      await warnings({ "*": { keep_recent_turns: 5 } }),
      /agents\["\*"\] replaces .* max_model_calls, enforce do nothing/,
    );
    assert.match(
      await warnings({ lead: { enforce: true } }),
      /agents\["lead"\] replaces .* so max_model_calls does nothing/,
    );
    assert.doesNotMatch(await warnings({ constructor: {} }), /replaces/);
  });

  it("warns when the workspace's agent has no tools either", async () => {
    const { warnings } = await replayed(
      [user("go"), ...exchange("look", "ok")],
      {},
      { agent: { system: "be", tools: [] } },
    );
    assert.match(warnings.join(), /Neither the recording nor the agent has tool descriptors/);
  });

  it("neither reduces nor stops when it is disabled", async () => {
    const chat = [
      user("go"),
      ...exchange("execute_sql", Array(99).fill(1)),
      assistant("A", used(7999)),
      assistant("B"),
    ];
    const report = await replayed(chat, { ...tight, enabled: false, enforce: true, tier: "small", guard: {} });
    assert.deepEqual([phases(report), report.totals.input_after], ["after after after", report.totals.input_before]);
  });

  it("takes from the workspace only the prompt or the tools that the recording lacks", async () => {
    const agent = { system: words(100), tools: [{ name: "look", parameters: {} }] };
    const shares = async (messages: unknown[], options: ReplayOptions): Promise<unknown[]> => {
      const { composition, warnings } = await replayed(messages, {}, options);
      const tokens = (kind: string): number | undefined => composition.find((share) => share.kind === kind)?.before;
      return [tokens("standing"), warnings.length];
    };
    const tool = tokenizerFor("o200k_base").count(JSON.stringify(agent.tools[0]));
    const chat = [user("go"), assistant("A")];
    assert.deepEqual(await shares(chat, {}), [undefined, 1]);
    assert.deepEqual(await shares(chat, { agent }), [100 + tool, 0]);
    assert.deepEqual(await shares([{ role: "system", content: "be" }, ...chat], { agent }), [5 + tool, 0]);
  });
});

describe("the guard", () => {
  const aborts = async (chat: unknown[], policy: Policy): Promise<string[]> =>
    (await replayed(chat, policy)).aborts.map(
      ({ run, call, reason, observed }) => `${run} ${call} ${reason} ${observed}`,
    );

  it("aborts once a run, on reaching the run's tokens", async () => {
    const chat = [...run(40, 40, 40), ...run(89), ...run(90)];
    assert.deepEqual(await aborts(chat, { guard: { maxRunTokens: 100 } }), [
      "1 2 run_tokens 100",
      "3 5 run_tokens 100",
    ]);
  });

  it("is on with an empty key, at 90% of the window", async () => {
    assert.deepEqual(await aborts([...run(889), ...run(890)], { guard: null, context_window: 1000 }), [
      "2 2 context_percent 90",
    ]);
  });

  it("counts tool results, as the policy has cut them", async () => {
    const [call, result] = exchange("look", words(500));
    const chat = [user("go"), { ...call, usage: used(500) }, result, assistant("A", used(1010))];
    assert.deepEqual(await aborts(chat, { guard: {}, context_window: 1000 }), ["1 1 context_percent 100.4"]);
    assert.deepEqual(await aborts(chat, { guard: {}, context_window: 1000, max_tool_result_chars: 100 }), []);
  });

  it("says when it could not act", async () => {
    const report = await replayed([user(words(50)), assistant("A")], { guard: { maxRunTokens: 1 } });
    assert.deepEqual(report.aborts, []);
    assert.match(report.warnings.join(), /could not act: .* no usage.*could not act on maxPercent/);
  });
});

describe("cost", () => {
  const chat = [1, 2, 3].flatMap((turn) => [user(`${turn}${words(95)}`), assistant(words(6))]);

  it("prices the prefix shared with the previous request as a cache read", async () => {
    const { totals } = await replayed(chat, { keep_recent_turns: 2, cache: { write: 2 } });
    // Requests of 100, 210 and 320 tokens. With two turns the third has 210, and starts differently.
    assert.equal(totals.cost_before, 2 * 100 + (10 + 2 * 110) + (21 + 2 * 110));
    assert.equal(totals.cost_after, 2 * 100 + (10 + 2 * 110) + 2 * 210);
  });

  it("keeps the system prompt cached while the window slides, and charges Anthropic's models more for a write", async () => {
    const messages = [{ role: "system", content: words(996) }, ...chat];
    const cost = async (model: string): Promise<number> =>
      (await replayed({ model, messages }, { keep_recent_turns: 1, counter: "o200k_base" })).totals.cost_after;
    assert.equal(await cost("gpt"), 1100 + 2 * (100 + 100));
    assert.equal(await cost("claude-x"), 1375 + 2 * (100 + 125));
  });
});

describe("the cost of a recording with usage", () => {
  /** Three turns of 1,000 tokens each, as the provider counts them, with these cache reads. */
  const billed = (reads: number[], model = "claude-sonnet-4-5"): unknown => ({
    model,
    messages: reads.flatMap((read, turn) => [
      user(`${turn}${words(999)}`),
      assistant("", {
        input_tokens: 0,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: 1000 * (turn + 1) - read,
      }),
    ]),
  });
  const near = (actual: number, expected: number): void =>
    assert.ok(Math.abs(actual - expected) < 0.03 * expected, `${actual} against ${expected}`);

  it("is the bill, misses included, and a policy that changes nothing saves nothing", async () => {
    const { totals } = await replayed(billed([0, 0, 2000]), { keep_recent_turns: 9 }, { prices: new Prices() });
    assert.deepEqual([totals.cost_before, totals.cost_after], [1.25 * 4000 + 200, 1.25 * 4000 + 200]);
    near(totals.dollars_before!, (4000 * 3.75 + 2000 * 0.3) / 1e6);
    assert.equal(totals.dollars_after, totals.dollars_before);
  });

  it("keeps the recording's misses under a policy, and adds the policy's", async () => {
    const after = async (reads: number[]): Promise<number> =>
      (await replayed(billed(reads), { keep_recent_turns: 2 })).totals.cost_after;
    // The third request loses its first turn, so its 2,000 tokens are written whether or not the cache was there.
    near(await after([0, 1000, 2000]), 1.25 * (1000 + 1000 + 2000) + 100);
    near(await after([0, 0, 0]), 1.25 * (1000 + 2000 + 2000));
  });

  it("names a model that has no price, and takes a configured one", async () => {
    const priced = (prices: Prices): Promise<ConversationReport> => replayed(billed([0], "house"), {}, { prices });
    const { totals, unpriced } = await priced(new Prices());
    assert.deepEqual([totals.dollars_before, unpriced], [null, ["house"]]);
    near((await priced(new Prices({ house: { input: 8, output: 40, cache_write: 10 } }))).totals.dollars_before!, 0.01);
  });
});

describe("lost values", () => {
  const lost = async (
    seen: string,
    args: Record<string, unknown>,
    policy: Policy = { keep_recent_turns: 1 },
    ask = "act",
  ): Promise<string[]> =>
    (await replayed([user("find"), ...exchange("find", seen), user(ask), ...exchange("act", "ok", args)], policy))
      .calls[1]!.lost;

  it("lists paths and identifiers, also within a command, but no prose, short value or quantity", async () => {
    const args = {
      cmd: "cat src/a.ts, then stop.",
      order: "A-77",
      tag: "A-7",
      why: "damaged",
      user_id: 48213,
      limit: 2000,
      fresh: "NEW-1",
    };
    assert.deepEqual(await lost("/p/src/a.ts A-77 damaged 48213 2000 then stop", args), ["src/a.ts", "A-77", "48213"]);
  });

  it("lists a long text that it quotes by its tool and argument, and no text that it made up", async () => {
    const quote = 'if (owner === "nobody") {\n  return undefined;\n}';
    const args = { old: quote, new: `${quote} // and what the model added`, short: "owner ===" };
    assert.deepEqual(await lost(`before\n${quote}\nafter`, args), ["act.old"]);
    assert.deepEqual(await lost(JSON.stringify({ text: quote }), args), ["act.old"]);
    assert.deepEqual(await lost(quote, args, undefined, quote), []);
  });

  it("finds quoted lines in a file that a tool showed with line numbers", async () => {
    const lines = ["function owner() {", "\treturn lookUp(name);", "", "} // of the port"];
    const args = { old: lines.join("\n") };
    for (const mark of ["→", "\t", ": ", " | "]) {
      const shown = [...lines, words(50)].map((line, at) => `${String(at + 8).padStart(6)}${mark}${line}`).join("\n");
      assert.deepEqual(await lost(shown, args, { max_tool_result_chars: 50 }), ["act.old"]);
      assert.deepEqual(await lost(shown, args, { max_tool_result_chars: 150 }), []);
    }
  });

  it("finds a Windows path inside JSON", async () => {
    assert.deepEqual(await lost(JSON.stringify({ at: "C:\\work\\a.ts" }), { file: "C:\\work\\a.ts" }), [
      "C:\\work\\a.ts",
    ]);
  });

  it("finds a name whose accents Python has escaped", async () => {
    assert.deepEqual(await lost('["docs/caf\\u00e9.md"]', { file: "docs/café.md" }), ["docs/café.md"]);
  });

  it("does not list a value that is still somewhere in the request", async () => {
    assert.deepEqual(await lost("A-77", { order: "A-77" }, undefined, "use A-77"), []);
    const text = `A-77 ${words(50)} B-88`;
    assert.deepEqual(await lost(text, { orders: ["A-77", "B-88"] }, { max_tool_result_chars: 40 }), ["B-88"]);
  });
});
