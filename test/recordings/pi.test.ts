import assert from "node:assert/strict";
import { assistant, load, requestsOf, user } from "../support/recordings";
import { PI_HEADER, piEntry } from "./samples";

describe("pi recordings", () => {
  const linked = (id: string, parentId: string | null, message: Record<string, unknown>): object =>
    piEntry(message, { id, parentId });
  const tree = [
    linked("1", null, user("one")),
    linked("2", "1", assistant("A")),
    linked("3", "2", user("two")),
    linked("4", "3", assistant("B")),
  ];

  it("follows a branch, with the summary of the one that was left", () => {
    const summary = { type: "branch_summary", id: "5", parentId: "2", summary: "tried two" };
    assert.equal(
      requestsOf(load(PI_HEADER, ...tree, summary, linked("6", "5", assistant("C"))))[2],
      "one | A | tried two",
    );
  });

  it("keeps the latest summary alone, and the entries that it spares", () => {
    const compaction = (id: string, parentId: string, summary: string): object => ({
      type: "compaction",
      id,
      parentId,
      summary,
      firstKeptEntryId: "3",
    });
    const records = [
      compaction("5", "4", "first"),
      linked("6", "5", assistant("C")),
      compaction("7", "6", "second"),
      linked("8", "7", assistant("D")),
    ];
    assert.deepEqual(requestsOf(load(PI_HEADER, ...tree, ...records)).slice(2), [
      "first | two | B",
      "second | two | B | C",
    ]);
  });

  it("leaves out failed responses and excluded commands, and stands in for a missing result", () => {
    const messages = [
      user("one"),
      { ...assistant("torn"), stopReason: "aborted" },
      assistant([{ type: "toolCall", id: "t", name: "look", arguments: {} }]),
      { role: "bashExecution", command: "ls", output: "secret", excludeFromContext: true },
      user("two"),
      assistant("B"),
    ];
    const conversation = load(PI_HEADER, ...messages.map((message) => piEntry(message)));
    assert.equal(requestsOf(conversation)[2], "one | look {} | No result provided | two");
    assert.deepEqual(
      conversation.calls.map(({ failed }) => failed),
      [true, false, false],
    );
  });

  it("does not count Google's cached tokens twice, and takes invalid usage for unknown", () => {
    const input = (api: string, usage: Record<string, unknown>): number | undefined =>
      load(PI_HEADER, piEntry({ ...assistant("A", usage), api })).calls[0]!.usage?.input;
    const usage = { input: 100, output: 5, cacheRead: 60, cacheWrite: 0 };
    assert.equal(input("anthropic-messages", usage), 160);
    assert.equal(input("google-generative-ai", { ...usage, totalTokens: 105 }), 100);
    assert.equal(input("google-generative-ai", { ...usage, totalTokens: 165 }), 160);
    for (const wrong of [-1, 1.5, "100", null]) assert.equal(input("any", { ...usage, input: wrong }), undefined);
    assert.match(load(PI_HEADER, piEntry(assistant("A", { input: "100" }))).warnings.join(), /taken as unknown/);
  });
});
