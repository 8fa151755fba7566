import assert from "node:assert/strict";
import { load, requestsOf } from "../support/recordings";
import { claude, claudeReplies, claudeSays, toolResult, toolUse } from "./samples";

describe("Claude Code recordings", () => {
  const opening = [claudeSays("1", null, "one"), claudeReplies("2", "1", "A")];

  it("keeps parallel tool calls that are stored as siblings, and takes their usage once", () => {
    const usage = (output: number): object => ({ input_tokens: 1, cache_read_input_tokens: 20, output_tokens: output });
    const conversation = load(
      claudeSays("1", null, "go"),
      claudeReplies("2", "1", toolUse("a"), { id: "m", usage: usage(1) }),
      claudeSays("3", "2", toolResult("a", "first")),
      claudeReplies("4", "2", toolUse("b"), { id: "m", usage: usage(40) }),
      claudeSays("5", "4", toolResult("b", "second"), { toolUseResult: "a copy for display" }),
      claudeReplies("6", "3", "done"),
    );
    assert.deepEqual(requestsOf(conversation), ["go", "go | look {}\nlook {} | first | second"]);
    const [{ usage: taken, results }] = conversation.calls as [(typeof conversation.calls)[0]];
    assert.deepEqual([taken?.input, taken?.output, results.length], [21, 40, 2]);
  });

  it("gives each branch its own context", () => {
    const branches = [
      claudeSays("3", "2", "left"),
      claudeReplies("4", "3", "B"),
      claudeSays("5", "2", "right"),
      claudeReplies("6", "5", "C"),
    ];
    assert.deepEqual(requestsOf(load(...opening, ...branches)), ["one", "one | A | left", "one | A | right"]);
  });

  it("follows a parent that is written later, and survives one that is missing or a loop", () => {
    const late = [claudeSays("4", "3", "two"), claude("3", "2", "system"), claudeReplies("5", "4", "B")];
    assert.equal(requestsOf(load(...opening, ...late))[1], "one | A | two");
    const missing = load(...opening, claudeSays("4", "gone", "two"), claudeReplies("5", "4", "B"));
    assert.equal(requestsOf(missing)[1], "one | A | two");
    assert.match(missing.warnings.join(), /parent/);
    assert.equal(load(claudeSays("1", "2", "one"), claudeReplies("2", "1", "A")).calls.length, 1);
  });

  it("restarts at a compaction, with the messages that it spared", () => {
    const compacted = (compactMetadata: object): ReturnType<typeof load> =>
      load(
        ...opening,
        claudeSays("3", "2", "two"),
        claudeReplies("4", "3", "B"),
        claude("5", null, "system", { subtype: "compact_boundary", compactMetadata }),
        claudeSays("6", "5", "summary", { isCompactSummary: true }),
        claudeSays("7", "6", "three"),
        claudeReplies("8", "7", "C"),
      );
    assert.deepEqual(
      [requestsOf(compacted({}))[2], compacted({}).compactions, compacted({}).turns],
      ["summary | three", [3], 3],
    );
    const preservedSegment = { headUuid: "3", anchorUuid: "6", tailUuid: "4" };
    assert.equal(requestsOf(compacted({ preservedSegment }))[2], "summary | two | B | three");
  });

  it("clears the results that a microcompaction lists", () => {
    const conversation = load(
      claudeSays("1", null, "go"),
      claudeReplies("2", "1", toolUse("a")),
      claudeSays("3", "2", toolResult("a", "long")),
      claudeReplies("4", "3", "A"),
      claude("5", "4", "system", {
        subtype: "microcompact_boundary",
        microcompactMetadata: { compactedToolIds: ["a"] },
      }),
      claudeReplies("6", "5", "B"),
    );
    assert.deepEqual(requestsOf(conversation).slice(1), [
      "go | look {} | long",
      "go | look {} | [Old tool result content cleared] | A",
    ]);
  });

  it("gives a subagent its own context and name, and no human turn", () => {
    const side = { isSidechain: true };
    const conversation = load(
      claudeSays("1", null, "go"),
      claudeReplies("2", "1", toolUse("a", { prompt: "dig", subagent_type: "explorer" })),
      claudeSays("3", null, "dig", side),
      claudeReplies("4", "3", "found", {}, side),
      claudeSays("5", "2", toolResult("a", "found")),
      claudeReplies("6", "5", "done"),
    );
    assert.deepEqual(
      conversation.calls.map(({ agent, run }) => `${agent} ${run}`),
      ["main 1", "explorer 1", "main 1"],
    );
    assert.deepEqual([requestsOf(conversation)[1], conversation.turns], ["dig", 1]);
  });

  it("counts as turns only what a human typed, and a command only if the model answers it", () => {
    const texts = [
      "<command-name>/clear</command-name>",
      "<local-command-stdout>",
      "<ide_opened_file>a</ide_opened_file>",
      "[Request interrupted]",
      "<command-name>/review</command-name>",
    ];
    const conversation = load(
      ...texts.map((text, index) => claudeSays(`${index + 1}`, index ? `${index}` : null, text)),
      claudeReplies("a", "5", "A"),
      claudeReplies("b", "a", "No response requested.", { model: "<synthetic>" }),
      { type: "novelty" },
    );
    assert.deepEqual([conversation.turns, conversation.calls.length], [1, 1]);
    assert.match(conversation.warnings.join(), /1 record of unknown type: novelty/);
  });
});
