import assert from "node:assert/strict";
import { assistant, load, requestsOf, user } from "../../support/recordings";
import {
  CODEX_HEADER,
  PI_HEADER,
  claude,
  claudeReplies,
  claudeSays,
  event,
  functionCall,
  functionOutput,
  item,
  piEntry,
  said,
  tokenCount,
  toolResult,
  toolUse,
} from "./samples";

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
