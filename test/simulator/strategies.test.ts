import assert from "node:assert/strict";
import fs from "node:fs";
import { loadStrategies } from "../../server/src/simulator/strategies";
import { replay } from "../../server/src/simulator/replay";
import { strategyModulesOf, type Policy } from "../../server/src/simulator/policy";
import type { StrategyModule } from "../../server/src/simulator/strategies";
import type { ConversationReport, ModelRequest } from "../../shared/src/replay";
import { exchange, load, replayed, user } from "../support/recordings";
import { scratchFolder } from "../support/scratch";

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
    await assert.rejects(using({ request_transform: ({ messages }) => ({ messages }) }), /left out framework/);
    await assert.rejects(using({ request_transform: (request) => ({ ...request, system: 5 }) }), /system must be/);
    await assert.rejects(using({ tool_selector: () => ["invented"] }), /tool_selector.*"invented"/);
    await assert.rejects(using({ count_tokens: () => 5 }), /count_tokens.*must return/);
  });

  it("passes on what a strategy threw, in its own words", async () => {
    await assert.rejects(using({ count_tokens: () => fs.readFileSync("no-vocabulary.txt") }), /no-vocabulary.txt/);
    const refusal = { status: 429 } as unknown as Error;
    await assert.rejects(using({ count_tokens: () => Promise.reject(refusal) }), /status: 429/);
  });

  it("refuses an export that is spelt in camel case", async () => {
    const folder = scratchFolder({ "s.mjs": "export const observer = () => {}, countTokens = () => 1;" });
    await assert.rejects(
      loadStrategies(strategyModulesOf({ strategies: "s.mjs" }), folder),
      /countTokens, which must be named count_tokens/,
    );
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
    await assert.rejects(
      loadStrategies(strategyModulesOf({ strategies: "gone.mjs" }), folder),
      /gone.mjs: no such file/,
    );
    await assert.rejects(
      loadStrategies(strategyModulesOf({ agents: { a: { strategies: "empty.mjs" } } }), folder),
      /exports none of/,
    );
    assert.equal((await loadStrategies(strategyModulesOf({ strategies: "gone.mjs", enabled: false }), folder)).size, 0);
  });
});
