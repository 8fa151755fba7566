import assert from "node:assert/strict";
import { parse } from "yaml";
import { policySchema, policyToPython, policyToYaml, replay, tune, type Policy } from "../../server/src/simulator";
import { assistant, exchange, load, user, words } from "../support/recordings";
import { adkEvent } from "../recordings/samples";

describe("tune", () => {
  /** Each turn uses a value from an earlier result: the further back, the nearer that result's start. */
  const chat = Array.from({ length: 12 }, (_, turn) => {
    const result = [0, 1, 2, 3].map((place) => `${words(30 + 7 * turn)} K${turn}-${place}X`).join("");
    const back = 1 + (turn % 4);
    return [user(words(60)), ...exchange("look", result, { id: `K${turn - back}-${4 - back}X` }), assistant("ok")];
  }).flat();

  it("loses no more than the best of a grid of policies that fit", async () => {
    const conversation = load(chat);
    for (const fit of [500, 900, 1500]) {
      let fewest = Infinity;
      for (let turns = 1; turns <= 12; turns++) {
        for (let chars = 100; chars <= 2200; chars += 50) {
          const { totals } = await replay(conversation, { keep_recent_turns: turns, max_tool_result_chars: chars });
          if (totals.peak_after <= fit) fewest = Math.min(fewest, totals.calls_with_loss);
        }
      }
      const { fits, policy, peak } = await tune([conversation], fit);
      const { totals } = await replay(conversation, policy);
      assert.deepEqual([fits, totals.peak_after, peak <= fit], [true, peak, true]);
      assert.ok(totals.calls_with_loss <= fewest, `${totals.calls_with_loss} losses against ${fewest} at ${fit}`);
    }
  });

  it("takes the cheaper of two policies that lose nothing", async () => {
    const turns = Array.from({ length: 10 }, (_, turn) => [user(`${turn}${words(200)}`), assistant("ok")]).flat();
    const { policy } = await tune([load(turns)], 1500);
    assert.deepEqual(policy, { max_input_tokens: 1500, keep_recent_turns: 1 });
  });

  it("never fits by blocking, and gives the least peak when nothing fits", async () => {
    const base = { enforce: true, max_model_calls: 1 };
    const { fits, peak } = await tune([load([user("go"), assistant(words(500)), assistant("done")])], 100, { base });
    assert.deepEqual([fits, peak], [false, 509]);
  });

  it("makes subagents fit too", async () => {
    const events = ["lead", "helper", "helper"].flatMap((agent) => [
      adkEvent("user", "user", words(100)),
      adkEvent(agent, "model", "ok"),
    ]);
    const { policy } = await tune([load({ events })], 150);
    assert.ok((await replay(load({ events }), policy)).totals.peak_after <= 150);
  });

  it("stops when it is cancelled", async () => {
    await assert.rejects(tune([load(chat)], 900, { signal: AbortSignal.abort(new Error("enough")) }), /enough/);
  });
});

describe("a policy as text", () => {
  const policy: Policy = {
    enforce: true,
    tier: "small",
    allowed_tools: ['a"\nb'],
    guard: {},
    agents: { "*": { max_model_calls: 2 }, writer: null },
  };

  it("reads back from YAML as it was", () => {
    assert.deepEqual(policySchema.parse(parse(policyToYaml(policy))), policy);
  });

  it("names in Python what TokenPolicy cannot carry, and keeps names as text", () => {
    const python = policyToPython(policy);
    assert.deepEqual(python.match(/(?<=cannot carry )\w+/g), ["tier", "guard", "agents"]);
    assert.match(python, /TokenPolicy\(\n {4}enforce=True,\n {4}context_window=8000,\n.* in \["a\\"\\nb"\]\],\n\)/);
    assert.match(python, /None: TokenPolicy\([^]*max_model_calls=2[^]*"writer": None/);
  });
});
