import assert from "node:assert/strict";
import type { Policy } from "../../server/src/simulator/policy";
import { inspectCall } from "../../server/src/simulator/replay";
import { PI_HEADER, RESULT, SAMPLES, adkEvent, piEntry } from "../recordings/samples";
import { assistant, exchange, load, replayed, sent, user, words } from "../support/recordings";

type Json = Record<string, unknown>;

const SYSTEM = { role: "system", content: "Be brief." };
/** One turn. Each exchange has about 120 tokens. */
const loop = (steps: number, toolOf = (_: number) => "read"): Json[] => [
  SYSTEM,
  user("Go."),
  ...Array.from({ length: steps }, (_, step) => exchange(toolOf(step), words(100), { page: step }, `c${step}`)).flat(),
  assistant("Done."),
];

/** R is a whole result, c a cleared one, S a summary, and u the human's message. */
function shape(messages: Json[]): string {
  const letter = ({ role, content }: Json): string => {
    if (role === "tool") return content === "[cleared]" ? "c" : "R";
    return role !== "user" ? "" : String(content).startsWith("[A summary") ? "S" : "u";
  };
  return messages.map(letter).join("");
}

async function pattern(chat: unknown, policy: Policy): Promise<string> {
  const conversation = load(chat);
  const details = await Promise.all(conversation.calls.map(({ number }) => inspectCall(conversation, policy, number)));
  return details.map(({ after }) => shape(after.messages as Json[])).join(" ");
}

describe("clear_tool_results", () => {
  const clear = (keys: Policy["clear_tool_results"]): Policy => ({
    clear_tool_results: { trigger_tokens: 1, ...keys },
  });

  it("clears in batches, or anew on each call", async () => {
    const keys = { trigger_tokens: 330, keep: 1 };
    assert.equal(await pattern(loop(6), clear(keys)), "u uR uRR uccR uccRR uccccR uccccRR");
    assert.equal(await pattern(loop(6), clear({ ...keys, sticky: false })), "u uR uRR uccR ucccR uccccR ucccccR");
  });

  it("fires when the count reaches the trigger", async () => {
    const size = (await replayed(loop(2))).calls[2]!.input_before.tokens;
    const at = async (trigger_tokens: number): Promise<string> =>
      shape(await sent(loop(2), clear({ trigger_tokens, keep: 0 }), 3));
    assert.deepEqual([await at(size), await at(size + 1)], ["ucc", "uRR"]);
  });

  it("keeps an excluded tool's result and arguments, counts it towards keep, and warns of an unknown one", async () => {
    const chat = loop(4, (step) => (step % 3 === 0 ? "plan" : "read"));
    const policy = clear({ keep: 1, inputs: true, exclude: ["plan", "plna"] });
    const messages = await sent(chat, policy, 5);
    assert.deepEqual([shape(messages), JSON.stringify(messages).match(/(?<=page\\":)\d/g)], ["uRccR", ["0", "3"]]);
    const { warnings, calls } = await replayed(chat, policy);
    assert.match(warnings.join(), /No tool in the recording is named plna/);
    assert.equal(calls[4]!.results_cut, 2);
  });

  it("clears some of the results in one message, with their images and their own calls' arguments", async () => {
    const image = { type: "image", source: { data: "AAAA" } };
    const use = (id: string): Json => ({ type: "tool_use", id, name: "look", input: { at: "same" } });
    const result = (id: string): Json => ({
      type: "tool_result",
      tool_use_id: id,
      content: [{ type: "text", text: id }, image],
    });
    const chat = [user("go"), assistant([use("a"), use("b")]), user([result("a"), result("b")]), assistant("done")];
    const [, calls, results] = await sent(chat, clear({ keep: 1, inputs: true }), 2);
    assert.deepEqual(calls!.content, [{ ...use("a"), input: {} }, use("b")]);
    assert.deepEqual(results!.content, [{ ...result("a"), content: "[cleared]" }, result("b")]);
  });

  it("clears each spelling of a LangChain call, and a call that has no id", async () => {
    const policy = clear({ keep: 0, inputs: true });
    const args = { at: "SECRET" };
    const ai = {
      type: "ai",
      content: [{ type: "tool_use", id: "a", name: "look", input: args }],
      tool_calls: [{ id: "a", name: "look", args }],
      additional_kwargs: { tool_calls: [{ id: "a", function: { name: "look", arguments: JSON.stringify(args) } }] },
    };
    const langchain = [ai, { type: "tool", tool_call_id: "a", content: "SECRET" }, { type: "ai", content: "done" }];
    const events = [
      adkEvent("a", "model", { functionCall: { name: "look", args } }),
      adkEvent("a", "user", { functionResponse: { name: "look", response: args } }),
      adkEvent("a", "model", "done"),
    ];
    for (const recording of [langchain, { events }]) {
      assert.match(JSON.stringify(await sent(recording, {}, 2)), /SECRET/);
      assert.doesNotMatch(JSON.stringify(await sent(recording, policy, 2)), /SECRET/);
    }
  });

  it("keeps what it cleared on one branch out of another", async () => {
    const entry = (id: string, parentId: string | null, message: Json): Json => ({ ...piEntry(message), id, parentId });
    const records = [
      PI_HEADER,
      entry("1", null, user("go")),
      entry("2", "1", assistant([{ type: "toolCall", id: "a", name: "look", arguments: {} }])),
      entry("3", "2", { role: "toolResult", toolCallId: "a", content: [{ type: "text", text: "found" }] }),
      entry("4", "3", user(words(500))),
      entry("5", "4", assistant("long")),
      entry("6", "3", user("short")),
      entry("7", "6", assistant("short")),
    ];
    const { calls } = await replayed(records, clear({ trigger_tokens: 400, keep: 0 }));
    assert.deepEqual(
      calls.map((call) => call.results_cut),
      [0, 1, 0],
    );
  });
});

describe("summarize", () => {
  const policy = (summary_tokens = 20): Policy => ({
    summarize: { trigger_tokens: 330, keep_messages: 1, summary_tokens },
  });

  it("replaces the older history for good, and moves a cut on a result back to its call", async () => {
    assert.equal(await pattern(loop(6), policy()), "u uR uRR SR SRR SR SRR");
    assert.deepEqual((await sent(loop(6), policy(), 6))[0], SYSTEM);
  });

  it("has its size in every counter, and pays for what the summariser reads", async () => {
    for (const counter of ["o200k_base", "claude-4.7", "estimate"] as const) {
      const { calls, totals } = await replayed(loop(3), { ...policy(60), counter, cache: { read: 1, write: 1 } });
      const { input_before, input_after, side_input_tokens: read } = calls.find((call) => call.side_input_tokens > 0)!;
      assert.ok(Math.abs(input_before.tokens - read + 60 - input_after.tokens) <= 2, counter);
      const allRead = calls.reduce((sum, call) => sum + call.side_input_tokens, 0);
      assert.ok(Math.abs(totals.cost_after - totals.input_after - allRead) <= 2, counter);
    }
  });

  it("writes the summary as the recording's format writes a human's message", async () => {
    const events = [1, 2].flatMap(() => [adkEvent("user", "user", words(300)), adkEvent("a", "model", "ok")]);
    const [summary] = await sent({ events }, policy(), 2);
    assert.match(JSON.stringify(summary), /^\{"role":"user","parts":\[\{"text":"\[A summary of 2 messages\]/);
  });

  it("does nothing while only the messages that it keeps are left", async () => {
    assert.equal(await pattern(loop(2), { summarize: { trigger_tokens: 1 } }), "u uR uRR");
  });
});

describe("in every format of recording", () => {
  for (const [format, records] of Object.entries(SAMPLES)) {
    it(`${format}: the request that is printed holds what the replay counted`, async () => {
      const conversation = load(...records);
      const last = async (policy: Policy): Promise<string> =>
        JSON.stringify((await inspectCall(conversation, policy, conversation.calls.length)).after.messages);
      assert.ok((await last({})).includes(RESULT));
      const cleared = await last({ clear_tool_results: { trigger_tokens: 1, keep: 0, inputs: true } });
      assert.ok(cleared.includes("[cleared]") && !cleared.includes("edge-7"), cleared);
      const summarized = await last({ summarize: { trigger_tokens: 1, keep_messages: 1 } });
      assert.ok(
        summarized.includes("[A summary of") && summarized.includes(RESULT) && !summarized.includes("Why?"),
        summarized,
      );
    });
  }
});

describe("trim", () => {
  it("drops the fewest oldest messages, and never the system's or the newest exchange", async () => {
    const whole = (await replayed(loop(3))).calls[3]!.input_before.tokens;
    const at = (max_tokens: number): Promise<Json[]> => sent(loop(3), { trim: { max_tokens } }, 4);
    const shapes = await Promise.all([whole, whole - 1, 300, 1].map(async (size) => shape(await at(size))));
    assert.deepEqual(shapes, ["uRRR", "RRR", "RR", "R"]);
    assert.deepEqual((await at(1))[0], SYSTEM);
  });

  it("drops a summary first, and counts with the policy's strategy", async () => {
    const summarize = { trigger_tokens: 330, keep_messages: 4, summary_tokens: 200 };
    assert.equal(shape(await sent(loop(3), { summarize, trim: { max_tokens: 300 } }, 4)), "RR");
    const count_tokens = (request: unknown): unknown => ({ tokens: (request as { messages: [] }).messages.length });
    const options = { strategies: new Map([["s.mjs", { count_tokens }]]) };
    const { totals } = await replayed(loop(5), { strategies: "s.mjs", trim: { max_tokens: 5 } }, options);
    assert.equal(totals.peak_after, 5);
  });
});
