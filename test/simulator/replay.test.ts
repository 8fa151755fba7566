import assert from "node:assert/strict";
import type { Policy, ReplayOptions } from "../../server/src/simulator";
import type { ConversationReport } from "../../shared/src/replay";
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
      return [tokens("system"), tokens("tools") !== undefined, warnings.length];
    };
    const chat = [user("go"), assistant("A")];
    assert.deepEqual(await shares(chat, {}), [undefined, false, 1]);
    assert.deepEqual(await shares(chat, { agent }), [100, true, 0]);
    assert.deepEqual(await shares([{ role: "system", content: "be" }, ...chat], { agent }), [5, true, 0]);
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
      (await replayed({ model, messages }, { keep_recent_turns: 1 })).totals.cost_after;
    assert.equal(await cost("gpt"), 1100 + 2 * (100 + 100));
    assert.equal(await cost("claude-x"), 1375 + 2 * (100 + 125));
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
