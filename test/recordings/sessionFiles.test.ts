// Sessions that are spread over several files, or that record more than their messages.
import assert from "node:assert/strict";
import path from "node:path";
import type { Conversation } from "../../server/src/recordings/conversation";
import { RecordingFiles } from "../../server/src/recordings/files";
import { toolOf } from "../../server/src/recordings/message";
import { assistant, load, requestsOf, user } from "../support/recordings";
import { jsonl } from "../support/samples";
import { scratchFolder } from "../support/scratch";
import { PI_HEADER, claude, claudeReplies, claudeSays, functionCall, functionOutput, item } from "./samples";
import { piEntry, said, tokenCount, toolResult, toolUse } from "./samples";

async function loadFolder(
  files: Record<string, string | Uint8Array>,
): Promise<{ all: Conversation[]; skipped: string[] }> {
  const folder = scratchFolder(files);
  const recordings = new RecordingFiles([folder], (file) => path.basename(file));
  const all: Conversation[] = [];
  for (const file of await recordings.list()) all.push(...(await recordings.load(file, {})));
  return { all, skipped: recordings.skipped.map(({ reason }) => reason) };
}

const inputsOf = ({ calls }: Conversation): unknown[] => calls.map(({ usage }) => usage?.input);
const prompt = (input: number, rest = {}): { usage: object } => ({
  usage: { input_tokens: input, output_tokens: 1, ...rest },
});

describe("Claude Code's session files", () => {
  const opening = [claudeSays("1", null, "one"), claudeReplies("2", "1", "A", prompt(100))];

  it("rebuilds the exact request, from blobs where there are any and else from the records", () => {
    const blob = (hash: string, role: string, content: unknown): object => ({
      type: "api-request-blob",
      hash,
      message: { role, content },
    });
    const request = (id: string, rest: object): object => ({ type: "api-request", id, shapeHash: "s", ...rest });
    const conversation = load(
      claudeSays("1", null, "go"),
      claude("2", "1", "attachment", { attachment: { type: "date" }, rendered: [{ content: "wrapped today" }] }),
      {
        type: "api-request-shape",
        shapeHash: "s",
        shape: { system: "Be brief.", tools: [{ name: "look" }, { name: "later", defer_loading: true }] },
      },
      blob("a", "user", "rules and go"),
      blob("b", "system", "today"),
      request("r1", { keep: 0, tail: ["a", "b"] }),
      claudeReplies("3", "2", toolUse("t"), {}, { requestRef: "r1" }),
      claudeSays("4", "3", toolResult("t", "long")),
      request("r2", { base: "r1", keep: 2, tail: ["c", "d"] }),
      claudeReplies("5", "4", "A", {}, { requestRef: "r2" }),
      claudeSays("6", "5", "next"),
      blob("e", "user", toolResult("t", "short")),
      request("r3", { base: "r2", keep: 3, tail: ["e", "f", "g"] }),
      claudeReplies("7", "6", "B", {}, { requestRef: "r3" }),
    );
    assert.deepEqual(requestsOf(conversation), [
      "rules and go | today",
      "rules and go | today | look {} | long",
      "rules and go | today | look {} | short | A | next",
    ]);
    const { context, preamble } = conversation.calls[2]!;
    const result = context!.messages()[3]!.parts[0]!;
    assert.deepEqual([context!.turns, result.kind === "result" && toolOf(result.answer)], [2, "look"]);
    assert.deepEqual([preamble.system, preamble.tools, conversation.warnings], ["Be brief.", [{ name: "look" }], []]);
    assert.equal(conversation.calls[0]!.results.length, 1);
  });

  it("counts an attachment as it was rendered, and one that was not as nothing", () => {
    const conversation = load(
      claudeSays("1", null, "go"),
      claude("2", "1", "attachment", { attachment: { type: "hook", content: "unsent" } }),
      claude("3", "2", "attachment", {
        attachment: { type: "skill_listing", content: "- a: First.\n- not a name\n- b", names: ["a", "b"] },
        rendered: [{ content: "skills" }],
      }),
      claudeReplies("4", "3", "A"),
    );
    assert.deepEqual(requestsOf(conversation), ["go | skills"]);
    assert.deepEqual(
      conversation.listed.map(({ name, text }) => [name, text]),
      [
        ["a", "- a: First.\n- not a name\n"],
        ["b", "- b"],
      ],
    );
  });

  it("keeps a queued prompt, which no record names as its parent", () => {
    const queued = { type: "attachment", attachment: { type: "queued_command", prompt: "also this" } };
    assert.match(requestsOf(load(...opening, queued, claudeReplies("3", "2", "B")))[1]!, /^one \| A \| .*\nalso this/);
  });

  it("takes a response's last pass for the call, and bills the others beside it", () => {
    const iterations = [
      { type: "message", input_tokens: 100 },
      { type: "advisor_message", model: "wiser", input_tokens: 150 },
      { type: "message", input_tokens: 120 },
    ];
    const conversation = load(claudeSays("1", null, "go"), claudeReplies("2", "1", "A", prompt(220, { iterations })));
    assert.deepEqual(inputsOf(conversation), [120]);
    assert.deepEqual(
      conversation.sideCalls.map(({ purpose, model, usage }) => [purpose, model, usage.input]),
      [
        ["server tool", "claude", 100],
        ["advisor", "wiser", 150],
      ],
    );
  });

  it("finds a compaction's own call in the folder beside the session", async () => {
    const own = (source: string, uuid: string, input: number): object[] => [
      { uuid, attachment: { source, sent: { model: "claude", from: { runs: [{ last: "2" }] } } } },
      { uuid: `${uuid}p`, parentUuid: uuid, message: user("Summarise.") },
      { uuid: `${uuid}c`, parentUuid: `${uuid}p`, attachment: { source, came: prompt(input) } },
    ];
    const { all, skipped } = await loadFolder({
      "s.jsonl": jsonl([
        ...opening,
        claude("3", null, "system", { subtype: "compact_boundary" }),
        claudeSays("4", "3", "summary", { isCompactSummary: true }),
        claudeReplies("5", "4", "B", prompt(50)),
      ]),
      "s/subagents/model-calls/calls.jsonl.record": jsonl([...own("title", "x", 7), ...own("compact", "y", 130)]),
      "s/subagents/agent-1.meta.json": "{}",
    });
    assert.deepEqual([inputsOf(all[0]!), all[0]!.compactions, skipped], [[100, 130, 50], [3], []]);
    assert.equal(requestsOf(all[0]!)[1], "one | A | Summarise.");
    assert.deepEqual(
      all[0]!.sideCalls.map(({ purpose }) => purpose),
      ["title"],
    );
  });

  it("counts a fork's copied calls in its parent's file, whichever is read first", async () => {
    const copied = claudeReplies("2", "1", "A", prompt(100), { sessionId: "a", requestSessionId: "b" });
    const fork = jsonl([opening[0], copied, claudeSays("3", "2", "two"), claudeReplies("4", "3", "B", prompt(200))]);
    assert.deepEqual((await loadFolder({ "a.jsonl": fork, "b.jsonl": jsonl(opening) })).all.map(inputsOf), [
      [200],
      [100],
    ]);
    assert.deepEqual((await loadFolder({ "a.jsonl": fork })).all.map(inputsOf), [[100, 200]]);
  });

  it("tells from a fall in usage which results were cleared", () => {
    const reads = [1, 2, 3, 4, 5].flatMap((step) => [
      claudeReplies(
        `a${step}`,
        `r${step - 1}`,
        [{ type: "tool_use", id: `t${step}`, name: "Read" }],
        prompt(step * 20_000),
      ),
      claudeSays(`r${step}`, `a${step}`, toolResult(`t${step}`, "x".repeat(64_000))),
    ]);
    const cleared = (usage: Record<string, unknown>): number =>
      requestsOf(load(claudeSays("r0", null, "go"), ...reads, claudeReplies("z", "r5", "A", usage)))
        .at(-1)!
        .split("cleared").length - 1;
    assert.equal(cleared(prompt(85_000)), 1);
    assert.equal(cleared(prompt(1, { cache_read_input_tokens: 85_000 })), 0);
  });

  it("warns of a session that starts midway", () => {
    assert.match(load(claudeSays("1", "gone", "go"), opening[1]).warnings.join(), /starts midway/);
    assert.deepEqual(load(...opening).warnings, []);
  });
});

describe("Codex's session files", () => {
  const header = (payload: object = {}): object => ({
    type: "session_meta",
    payload: { id: "p", base_instructions: { text: "Be brief." }, ...payload },
  });
  const turn = (text: string, total: number): object[] => [
    item(said("user", text)),
    item(said("assistant", "A")),
    tokenCount(100 * total, total),
  ];

  it("counts the prompt once, and takes the tools out of their namespaces", () => {
    const tools = item({ type: "additional_tools", tools: [{ name: "functions", tools: [{ name: "exec" }] }] });
    const conversation = load(header(), tools, item(said("developer", "Be brief.")), ...turn("go", 1));
    const { system, tools: sent } = conversation.preamble;
    assert.deepEqual([system, sent, requestsOf(conversation)], [null, [{ name: "exec" }], ["Be brief. | go"]]);
  });

  it("goes by an item's label to tell what a human wrote", () => {
    const labelled = (kind: string): object =>
      item({ ...said("user", "text"), internal_chat_message_metadata_passthrough: { content_item_kinds: [kind] } });
    assert.equal(
      load(header(), labelled("hooks.context"), labelled("user.text"), item(said("assistant", "A"))).turns,
      1,
    );
  });

  it("cuts an output to its own limit in bytes, which its texts share", () => {
    const texts = ["head", "é".repeat(50)].map((text) => ({ type: "input_text", text }));
    const output = { ...item(functionOutput("a", texts)), metadata: { fallback_token_limit_override: 3 } };
    const [, request] = requestsOf(load(header(), item(functionCall("a")), output, item(said("assistant", "A"))));
    assert.equal(request, "look {} | head\néé…23 tokens truncated…éé");
  });

  it("takes each usage record once, a compaction's too", () => {
    const record = (input: number): object => ({ type: "token_usage_record", payload: prompt(input) });
    const [asked, answered, counted] = turn("go", 1);
    const compacted = { type: "compacted", payload: { replacement_history: [] } };
    assert.deepEqual(
      inputsOf(load(header(), asked, answered, record(100), counted, record(150), compacted, ...turn("on", 2))),
      [100, 150, 200],
    );
  });

  it("counts a fork's copy of its parent once, and two sessions that only look alike twice", async () => {
    const { all } = await loadFolder({
      "1.jsonl": jsonl([header(), ...turn("one", 1)]),
      "2.jsonl": jsonl([header({ id: "f", forked_from_id: "p" }), header(), ...turn("one", 1), ...turn("two", 2)]),
      "3.jsonl": jsonl([header({ id: "other" }), ...turn("one", 1)]),
    });
    assert.deepEqual(all.map(inputsOf), [[100], [200], [100]]);
    assert.deepEqual([requestsOf(all[1]!), all[1]!.turns, all[1]!.calls[0]!.number], [["one | A | two"], 1, 1]);
  });

  it("counts those calls once where the fork is read first", async () => {
    const { all } = await loadFolder({
      "1.jsonl": jsonl([header({ id: "f", forked_from_id: "p" }), header(), ...turn("one", 1), ...turn("two", 2)]),
      "2.jsonl": jsonl([header(), ...turn("one", 1), ...turn("three", 3)]),
    });
    assert.deepEqual(all.map(inputsOf), [[100, 200], [300]]);
  });

  it("reads a continued rollout's history from the pages before it, or says that it is missing", async () => {
    const page = (end: number, text: string): string =>
      jsonl([header({ history_base: { thread_id: "p", end_ordinal_exclusive: end } }), ...turn(text, end)]);
    const later = {
      "sessions/02/rollout-p_2.jsonl": page(4, "two"),
      "sessions/03/rollout-p_3.jsonl": page(8, "three"),
    };
    const first = jsonl([header(), ...turn("one", 1), ...turn("abandoned", 2)]);
    const { all } = await loadFolder({ "archived_sessions/rollout-p.jsonl": first, ...later });
    assert.deepEqual([requestsOf(all[2]!), all[2]!.turns, all[2]!.warnings], [["one | A | two | A | three"], 1, []]);
    assert.match((await loadFolder(later)).all[1]!.warnings.join(), /starts midway/);
  });

  it("unpacks a compressed rollout, and names one that is cut short", async () => {
    const text = Buffer.from(jsonl([header(), ...turn("one", 1)]));
    // A zstd frame of one raw block.
    const frame = Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0, 0, 0, 0]), text]);
    frame.writeUIntLE((text.length << 3) | 1, 6, 3);
    const { all, skipped } = await loadFolder({ "a.jsonl.zst": frame, "b.jsonl.zst": frame.subarray(0, 40) });
    assert.deepEqual(all.map(inputsOf), [[100]]);
    assert.match(skipped.join(), /cannot be unpacked as zstd/);
  });
});

describe("pi's session files", () => {
  const chain = (...records: object[]): Conversation =>
    load(PI_HEADER, ...records.map((record, at) => ({ ...record, id: `${at + 1}`, parentId: at ? `${at}` : null })));
  const edit = (targetId: string, replacement: unknown): object => ({ type: "context_edit", targetId, replacement });

  it("applies the latest edit of each entry, also to what a compaction keeps", () => {
    const conversation = chain(
      ...[user("one"), assistant("A"), user("two")].map((message) => piEntry(message)),
      edit("1", null),
      edit("2", { content: "a" }),
      piEntry(assistant("B")),
      edit("2", { content: "b" }),
      { type: "compaction", summary: "summary", firstKeptEntryId: "1" },
      piEntry(assistant("C")),
    );
    assert.deepEqual(requestsOf(conversation), ["one", "a | two", "summary | b | two | B"]);
  });

  it("gives each call the prompt and the tools that the system messages before it add up to", () => {
    const { calls } = chain(
      piEntry({
        role: "system",
        sections: { a: "One.", b: "Two." },
        toolsAdded: [{ name: "read" }, { name: "write" }],
      }),
      piEntry(assistant("A")),
      piEntry({ role: "system", sections: { a: null }, toolsRemoved: [{ name: "write" }] }),
      piEntry(assistant("B")),
    );
    assert.deepEqual(
      calls.map(({ preamble }) => [preamble.system, preamble.tools.length]),
      [
        ["One.\n\nTwo.", 2],
        ["Two.", 1],
      ],
    );
  });

  it("counts a summary's call, and usage that is no response's", () => {
    const conversation = chain(
      piEntry(assistant("A", { input: 10 })),
      { type: "usage", kind: "cache_warm", usage: { input: 0, cacheRead: 50, cost: { total: 0.5 } } },
      { type: "compaction", summary: "summary", usage: { input: 30 } },
    );
    assert.deepEqual(inputsOf(conversation), [10, 30]);
    assert.deepEqual(
      conversation.sideCalls.map(({ purpose, usage }) => [purpose, usage.dollars]),
      [["cache_warm", 0.5]],
    );
  });
});

describe("LangChain's usage", () => {
  it("halves a cache that a stream reported twice", () => {
    const usage = { input_tokens: 1010, input_token_details: { cache_read: 2000 } };
    const [call] = load([{ type: "ai", content: "A", usage_metadata: usage }]).calls;
    assert.deepEqual([call!.usage!.input, call!.usage!.cacheRead], [1010, 1000]);
  });
});
