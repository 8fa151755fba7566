import assert from "node:assert/strict";
import type { Conversation } from "../../server/src/recordings/conversation";
import { exportPolicy } from "../../server/src/simulator/export";
import type { Policy } from "../../server/src/simulator/policy";
import { replay } from "../../server/src/simulator/replay";
import { toolResultChars } from "../../server/src/simulator/stages/toolResultChars";
import { targetNamed, TARGETS } from "../../server/src/simulator/targets";
import { tune, type Tuning } from "../../server/src/simulator/tuner/tune";
import { adkEvent } from "../recordings/samples";
import { assistant, exchange, load, user, words } from "../support/recordings";

const tuned = (conversation: Conversation, fit: number, target = "harnest", base?: Policy): Promise<Tuning> =>
  tune([conversation], { fit, target: targetNamed(target), base });

describe("tune", () => {
  /** Each turn uses a value from an earlier result: the further back, the nearer that result's start. */
  const chat = Array.from({ length: 12 }, (_, turn) => {
    const result = [0, 1, 2, 3].map((place) => `${words(30 + 7 * turn)} K${turn}-${place}X`).join("");
    const back = 1 + (turn % 4);
    const args = { id: `K${turn - back}-${4 - back}X` };
    return [user(words(60)), ...exchange("look", result, args, `call ${turn}`), assistant("ok")];
  }).flat();

  it("weighs cost, fetching again and loss within 1% of the best of all round policies that fit", async () => {
    const conversation = load(chat);
    const scored = async (policy: Policy): Promise<{ peak: number; score: number }> => {
      const { totals, calls } = await replay(conversation, policy);
      const fetching = calls.map(({ lost, input_before, input_after: { tokens }, results_cut, messages_removed }) =>
        lost.length > 0 ? 0.1 * tokens + (input_before.tokens - tokens) / (results_cut + messages_removed) : 0,
      );
      const cost = fetching.reduce((sum, each) => sum + each, totals.cost_after);
      const score = cost / totals.cost_before + (5 * totals.calls_with_loss) / calls.length;
      return { peak: totals.peak_after, score };
    };
    const longestResult = Math.max(
      ...conversation.contexts.flatMap(({ message }) => message.parts.map(({ text }) => text.length)),
    );
    const roundSizes = toolResultChars.dials!({ tokens: 0, turns: 12, longestResult, leastSize: 0 })[0]!.values as (
      number | undefined
    )[];
    const grid = [];
    for (let turns = 1; turns <= 12; turns++) {
      for (const chars of roundSizes) {
        grid.push(await scored({ keep_recent_turns: turns, max_tool_result_chars: chars }));
      }
    }
    for (const fit of [500, 900, 1500, 3000]) {
      const least = Math.min(...grid.filter(({ peak }) => peak <= fit).map(({ score }) => score));
      const { fits, policy, peak } = await tuned(conversation, fit);
      const found = await scored(policy);
      assert.deepEqual([fits, found.peak, peak <= fit], [true, peak, true]);
      assert.ok(found.score <= 1.01 * least, `${found.score} against ${least} at ${fit}`);
    }
  });

  it("finds for each library a policy that fits, and that the target carries whole", async () => {
    for (const target of TARGETS.filter(({ carries }) => !carries.runtime)) {
      const { fits, policy } = await tuned(load(chat), 2500, target.name);
      assert.ok(fits && (await replay(load(chat), policy)).totals.peak_after <= 2500, target.name);
      assert.doesNotMatch((await exportPolicy(policy, target)).warnings.join(), /cannot carry/);
    }
  });

  it("takes the cheaper of two policies that lose nothing, and no reduction where none helps", async () => {
    const turns = Array.from({ length: 10 }, (_, turn) => [user(`${turn}${words(200)}`), assistant("ok")]).flat();
    assert.deepEqual((await tuned(load(turns), 1500)).policy, { keep_recent_turns: 1 });
    assert.deepEqual((await tuned(load(turns), 9000, "anthropic")).policy, {});
  });

  it("cuts results to next to nothing only if nothing else fits", async () => {
    const long = load([user("go"), ...exchange("look", words(500)), assistant("done")]);
    assert.equal((await tuned(long, 200)).policy.max_tool_result_chars, 100);
    assert.ok((await tuned(long, 30)).policy.max_tool_result_chars! < 100);
  });

  it("never fits by blocking, and gives the least peak when nothing fits", async () => {
    const base = { enforce: true, max_model_calls: 1 };
    const { fits, peak } = await tuned(
      load([user("go"), assistant(words(500)), assistant("done")]),
      100,
      "harnest",
      base,
    );
    assert.deepEqual([fits, peak], [false, 509]);
  });

  it("replaces the other reductions, and keeps what no dial turns", async () => {
    const base = {
      keep_recent_turns: 2,
      tier: "large",
      clear_tool_results: { exclude: ["plan"], sticky: false },
    } as const;
    const { policy } = await tuned(load(chat), 2500, "anthropic", structuredClone(base) as unknown as Policy);
    assert.deepEqual(Object.keys(policy), ["tier", "clear_tool_results"]);
    assert.deepEqual([policy.clear_tool_results!.exclude, policy.clear_tool_results!.sticky], [["plan"], true]);
  });

  describe("with subagents", () => {
    const events = ["lead", "lead", "helper", "helper"].flatMap((agent) => [
      adkEvent("user", "user", words(100)),
      adkEvent(agent, "model", "ok"),
    ]);
    const budgets = { max_input_tokens: 30_000, max_model_calls: 12, enforce: true };

    it("gives one the reductions by its name, so that the top level still governs the root", async () => {
      const { policy } = await tuned(load({ events }), 150, "harnest", budgets);
      assert.deepEqual(policy, { ...budgets, keep_recent_turns: 1, agents: { helper: { keep_recent_turns: 1 } } });
      assert.ok((await replay(load({ events }), policy)).totals.peak_after <= 150);
    });

    it("leaves an exempt one alone, and writes where the policy in force stands", async () => {
      const exempting = { ...budgets, agents: { helper: null } };
      assert.deepEqual((await tuned(load({ events }), 150, "harnest", exempting)).policy, {
        ...exempting,
        keep_recent_turns: 1,
      });
      const { policy } = await tuned(load({ events }), 150, "harnest", { agents: { "*": budgets } });
      assert.deepEqual(policy, { agents: { "*": { ...budgets, keep_recent_turns: 1 } } });
      await assert.rejects(tuned(load({ events }), 150, "harnest", { enabled: false }), /nothing to tune/);
    });
  });

  it("stops when it is cancelled", async () => {
    const signal = AbortSignal.abort(new Error("enough"));
    await assert.rejects(tune([load(chat)], { fit: 900, target: TARGETS[0]! }, { signal }), /enough/);
  });
});
