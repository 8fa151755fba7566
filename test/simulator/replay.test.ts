import assert from "node:assert/strict";
import { loadStrategies, replay, type Policy, type ReplayOptions } from "../../server/src/simulator";
import type { StrategyModule } from "../../server/src/simulator/strategies";
import type { ConversationReport, ModelRequest } from "../../shared/src/replay";
import { assistant, exchange, load, replayed, used, user, words } from "../support/recordings";
import { scratchFolder } from "../support/scratch";
import { adkEvent } from "./transcripts/samples";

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

  it("does not list a value that is still somewhere in the request", async () => {
    assert.deepEqual(await lost("A-77", { order: "A-77" }, undefined, "use A-77"), []);
    const text = `A-77 ${words(50)} B-88`;
    assert.deepEqual(await lost(text, { orders: ["A-77", "B-88"] }, { max_tool_result_chars: 40 }), ["B-88"]);
  });
});

describe("strategies", () => {
  const recording = {
    tools: [{ name: "look" }, { name: "pay" }],
    messages: [user("go"), ...exchange("look", "A-77"), ...exchange("pay", "ok", { id: "A-77" })],
  };
  const using = (
    module: Partial<Record<keyof StrategyModule, (request: ModelRequest) => unknown>>,
    policy: Policy = {},
  ): Promise<ConversationReport> =>
    replayed(
      recording,
      { strategies: "s.mjs", ...policy },
      { strategies: new Map([["s.mjs", module as StrategyModule]]) },
    );

  it("transforms, selects and counts, on a copy of the request", async () => {
    const report = await using({
      request_transform: (request) => Promise.resolve({ ...request, messages: request.messages.splice(0, 1) }),
      tool_selector: () => ["pay"],
      count_tokens: ({ messages, tools }) => ({ tokens: 100 * messages.length + tools.length, estimated: false }),
    });
    const { input_before, input_after, messages_removed, lost } = report.calls[1]!;
    assert.deepEqual(
      [input_before.tokens, input_after, messages_removed, lost],
      [302, { tokens: 101, estimated: false }, 2, ["A-77"]],
    );
    assert.equal(report.counter, "count_tokens");
  });

  it("saves exactly nothing with a transform that changes nothing", async () => {
    const { totals } = await using({ request_transform: (request) => request }, { counter: "estimate" });
    assert.deepEqual([totals.input_after, totals.cost_after], [totals.input_before, totals.cost_before]);
  });

  it("names a strategy that throws or breaks a limit, with the call", async () => {
    const second = (request: ModelRequest): unknown => (request.messages.length > 1 ? assert.fail("boom") : request);
    await assert.rejects(
      using({ request_transform: second }),
      /request_transform in s.mjs failed on call 2 of recording: boom/,
    );
    await assert.rejects(
      using({ request_transform: (request) => ({ ...request, tools: [] }) }),
      /call 1.*changed tools/,
    );
    await assert.rejects(using({ request_transform: () => undefined }), /must return the request/);
    await assert.rejects(using({ tool_selector: () => ["invented"] }), /tool_selector.*"invented"/);
    await assert.rejects(using({ count_tokens: () => 5 }), /count_tokens.*must return/);
  });

  it("shows the observer no content, and takes its failure for a warning", async () => {
    const seen: unknown[] = [];
    const observer = (report: unknown): void => assert.ok(seen.push(report) < 2, "full");
    const { warnings } = await using({ observer }, { max_tool_result_chars: 1 });
    assert.doesNotMatch(JSON.stringify(seen), /A-77/);
    assert.match(warnings.join(), /observer failed on 1 call, first on call 2: full/);
    await using({ observer }, { observe: false });
    assert.equal(seen.length, 2);
  });

  it("runs no module unless the caller has loaded it, and says so", async () => {
    assert.match((await replay(load(recording), { strategies: "s.mjs" })).warnings.join(), /s.mjs did not run/);
  });

  it("refuses a module that is missing or exports nothing, and loads none for a disabled policy", async () => {
    const folder = scratchFolder({ "empty.mjs": "export const other = 1;" });
    await assert.rejects(loadStrategies({ strategies: "gone.mjs" }, folder), /gone.mjs: no such file/);
    await assert.rejects(loadStrategies({ agents: { a: { strategies: "empty.mjs" } } }, folder), /exports none of/);
    assert.equal((await loadStrategies({ strategies: "gone.mjs", enabled: false }, folder)).size, 0);
  });
});
