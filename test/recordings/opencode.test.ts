import assert from "node:assert/strict";
import { RecordingFiles } from "../../server/src/recordings/files";
import { opencodeSession, ran, wrote } from "../support/opencodeSession";
import { load, requestsOf } from "../support/recordings";
import { scratchFolder } from "../support/scratch";

describe("opencode recordings", () => {
  it("sends a summary before the messages that it spares, and leaves out a failed response", () => {
    const conversation = load(
      opencodeSession([
        ["user", [wrote("one")]],
        ["assistant", [wrote("A")]],
        ["user", [wrote("two"), { ...wrote("unsent"), ignored: true }]],
        ["assistant", [wrote("torn")], { error: { name: "APIError" } }],
        ["assistant", [wrote("B")]],
        ["user", [{ type: "compaction", tail_start_id: "m2" }]],
        ["assistant", [wrote("summary")], { summary: true }],
        ["assistant", [wrote("C")]],
      ]),
    );
    assert.deepEqual(requestsOf(conversation), ["one", "one | A | two", "one | A | two", "", " | summary | two | B"]);
    assert.deepEqual([conversation.compactions, conversation.turns], [[5], 2]);
  });

  it("has a result whole until the time at which it was cleared", () => {
    const session = opencodeSession([
      ["user", [wrote("go")]],
      ["assistant", [ran("bash", "long", { time: { compacted: 1003 } }), ran("bash", "kept")]],
      ["assistant", [wrote("A")]],
      ["assistant", [wrote("B")]],
    ]);
    const results = requestsOf(load(session)).map((request) => request.split(" | ")[2]);
    assert.deepEqual(results, [undefined, "long\nkept", "(cleared by opencode)\nkept"]);
  });

  it("counts reasoning as output once, whether or not the version has it in there", () => {
    const tokens = { input: 10, reasoning: 30, cache: { read: 100, write: 20 }, total: 180 };
    const usageOf = (output: number): unknown[] => {
      const { usage } = load(opencodeSession([["assistant", [], { cost: 0, tokens: { ...tokens, output } }]]))
        .calls[0]!;
      return [usage?.input, usage?.output, usage?.dollars];
    };
    assert.deepEqual([usageOf(20), usageOf(50)], Array(2).fill([130, 50, undefined]));
  });

  it("names a database that it cannot read", async () => {
    const files = new RecordingFiles([scratchFolder({ "opencode.db": "Not a database." })], (path) => path);
    for (const file of await files.list()) await files.load(file, {});
    assert.match(files.describeSkipped().join(), /opencode\.db: .*(?:is not a database|needs Node 22\.13)/);
  });
});
