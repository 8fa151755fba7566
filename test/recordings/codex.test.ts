import assert from "node:assert/strict";
import { load, requestsOf } from "../support/recordings";
import { CODEX_HEADER, event, functionCall, functionOutput, item, said, tokenCount } from "./samples";

describe("Codex recordings", () => {
  const turn = (text: string): object[] => [item(said("user", text)), event("user_message", { message: text })];
  const answer = (text: string, total: number): object[] => [
    item(said("assistant", text)),
    tokenCount(100 * total, total),
  ];
  const inputs = (...records: object[]): unknown[] =>
    load(CODEX_HEADER, ...records).calls.map(({ usage }) => usage?.input);

  it("pairs usage with its call whether it comes before the items, after them or after their outputs", () => {
    const [call, output, last] = [
      item(functionCall("a")),
      item(functionOutput("a", "ok")),
      item(said("assistant", "A")),
    ];
    const [first, second] = [tokenCount(100, 1), tokenCount(200, 2)];
    assert.deepEqual(inputs(...turn("go"), first, call, output, second, last), [100, 200]);
    assert.deepEqual(inputs(...turn("go"), call, first, output, last, second), [100, 200]);
    assert.deepEqual(inputs(...turn("go"), call, output, first, last, second), [100, 200]);
  });

  it("takes neither a repeated nor an empty count for a call", () => {
    assert.deepEqual(
      inputs(
        ...turn("go"),
        ...answer("A", 1),
        tokenCount(100, 1),
        event("token_count", { info: null }),
        tokenCount(0, 7),
      ),
      [100],
    );
  });

  it("takes interleaved parallel calls for one response", () => {
    const pair = (id: string): object[] => [item(functionCall(id)), item(functionOutput(id, "ok"))];
    assert.deepEqual(
      inputs(
        ...turn("go"),
        tokenCount(100, 1),
        ...pair("a"),
        ...pair("b"),
        tokenCount(200, 2),
        item(said("assistant", "A")),
      ),
      [100, 200],
    );
  });

  it("tells the human's words from injected ones, by either kind of event", () => {
    const completed = event("item_completed", {
      item: { type: "UserMessage", content: [{ type: "text", text: "go" }] },
    });
    const conversation = load(
      CODEX_HEADER,
      item(said("user", "<environment_context>go")),
      ...turn("go"),
      completed,
      ...answer("A", 1),
    );
    assert.equal(conversation.turns, 1);
    assert.deepEqual(
      conversation.calls[0]!.context!.messages().map(({ startsTurn }) => startsTurn),
      [false, true],
    );
    assert.deepEqual([conversation.preamble.system, conversation.calls[0]!.window], ["Be brief.", 9000]);
  });

  it("follows a compaction and a rollback", () => {
    const third = (record: object): string | undefined =>
      requestsOf(
        load(
          CODEX_HEADER,
          ...turn("one"),
          ...answer("A", 1),
          ...turn("two"),
          ...answer("B", 2),
          record,
          ...turn("three"),
          ...answer("C", 3),
        ),
      )[2];
    assert.equal(
      third({ type: "compacted", payload: { replacement_history: [said("user", "short")] } }),
      "short | three",
    );
    assert.equal(third({ type: "compacted", payload: { message: "summary" } }), "one | two | summary | three");
    assert.equal(third(event("thread_rolled_back", { num_turns: 1 })), "one | A | three");
  });

  it("cuts a stored output to what was sent", () => {
    const settings = { type: "turn_context", payload: { truncation_policy: { mode: "bytes", limit: 10 } } };
    const records = [
      settings,
      ...turn("go"),
      item(functionCall("a")),
      item(functionOutput("a", `start${"x".repeat(500)}end`)),
      ...answer("A", 1),
    ];
    assert.equal(requestsOf(load(CODEX_HEADER, ...records))[1], "go | look {} | startx…496 chars truncated…xxxend");
  });

  it("marks a call that was aborted before its usage as failed", () => {
    const { calls } = load(
      CODEX_HEADER,
      ...turn("one"),
      item(said("assistant", "A")),
      event("turn_aborted"),
      ...turn("two"),
      ...answer("B", 1),
    );
    assert.deepEqual(
      calls.map(({ failed, usage }) => [failed, usage?.input]),
      [
        [true, undefined],
        [false, 100],
      ],
    );
  });
});
