import assert from "node:assert/strict";
import { RepeatedCalls } from "../../server/src/recordings/repeatedCalls";
import { replay } from "../../server/src/simulator/replay";
import type { Conversation } from "../../server/src/recordings/conversation";
import { assistant, load, requestsOf, used, user } from "../support/recordings";
import { PI_HEADER, functionCall, functionOutput, piEntry, said } from "./samples";

describe("a saved request", () => {
  const messages = [user("one"), assistant("A"), user("two")];

  it("is a failed call if the provider answered with an error", () => {
    for (const request of [{ messages }, { system: "Be brief.", messages }, { input: messages }]) {
      const conversation = load({ ...request, response: { error: { message: "overloaded" } } });
      assert.deepEqual(requestsOf(conversation), ["one", "one | A | two"]);
      assert.deepEqual(
        conversation.calls.map(({ failed }) => failed),
        [false, true],
      );
    }
  });

  it("takes usage from a Responses item", () => {
    const { calls } = load({ input: [user("go"), assistant("A", { input_tokens: 90, output_tokens: 2 })] });
    assert.equal(calls[0]!.usage?.input, 90);
  });

  it("is read from the state in a trace's output, not from its input", () => {
    const output = JSON.stringify({ messages: [user("go"), { type: "ai", content: "A" }] });
    assert.deepEqual(requestsOf(load({ input: [user("go")], output })), ["go"]);
  });

  it("is not confused with messages in a tool's output", () => {
    const chatRead = functionOutput("t", JSON.stringify({ messages }));
    const { format, calls } = load(said("user", "go"), functionCall("t"), chatRead, said("assistant", "B"));
    assert.deepEqual([format, calls.length], ["openai-responses", 2]);
  });

  it("reports entries that are not objects", () => {
    assert.match(load([["user", "go"], assistant("A")]).warnings.join(), /Skipped 1 record/);
  });
});

describe("calls that several recordings hold", () => {
  const warningsOnSecond = async (...conversations: Conversation[]): Promise<string[]> => {
    const repeated = new RepeatedCalls();
    const reports = [];
    for (const conversation of conversations) reports.push(repeated.flag(await replay(conversation, {}), conversation));
    return reports[1]!.warnings;
  };
  const log = (messages: unknown[], answer: string): Conversation =>
    load({ messages, response: { choices: [{ message: assistant(answer) }], usage: used(50) } });

  it("are found in logs of one call each, but not in two trials that open alike", async () => {
    const first = log([user("one")], "A");
    const next = log([user("one"), assistant("A"), user("two")], "B");
    assert.match((await warningsOnSecond(first, next)).join(), /1 call is also in/);
    assert.deepEqual(await warningsOnSecond(first, log([user("one")], "A")), []);
  });

  it("are found in a fork of a pi session", async () => {
    const session = (timestamp: number): Conversation =>
      load(PI_HEADER, piEntry(user("go")), piEntry({ ...assistant("A", { input: 9 }), timestamp }));
    assert.match((await warningsOnSecond(session(1), session(1))).join(), /1 call is also in/);
    assert.deepEqual(await warningsOnSecond(session(1), session(2)), []);
  });
});
