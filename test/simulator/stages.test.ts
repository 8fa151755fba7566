import assert from "node:assert/strict";
import type { Policy } from "../../server/src/simulator/policy";
import { assistant, exchange, replayed, sent, user, words } from "../support/recordings";
import { CODEX_HEADER, PI_HEADER, adkEvent, item, piEntry, said } from "../recordings/samples";

const chatWith = (tool: string, result: unknown, args = {}): unknown[] => [
  user("go"),
  ...exchange(tool, result, args),
  assistant("done"),
];
const resultSent = async (policy: Policy, tool: string, result: unknown, args = {}): Promise<string> =>
  (await sent(chatWith(tool, result, args), policy, 2))[2]!.content as string;
const limited = (limit: object, result: unknown, args = {}): Promise<string> =>
  resultSent({ tool_limits: { look: limit } }, "look", result, args);

describe("tool limits", () => {
  it("caps the longest array, and keeps the other keys, the layout and the digits", async () => {
    const page = '{ "tags": [1], "id": 12345678901234567890, "rows": [ [1, 2], "a,]", 3.0 ], "next": "p2" }';
    assert.equal(
      await limited({ max_rows: 2 }, page),
      '{ "tags": [1], "id": 12345678901234567890, "rows": [ [1, 2], "a,]" ], "next": "p2" }\n[Truncated to 2 of 3 rows. Follow `next` for the rest.]',
    );
  });

  it("warns of a name that matches no tool", async () => {
    const { warnings } = await replayed(chatWith("look", "ok"), { tool_limits: { lok: {}, "lo*": {}, look: null } });
    assert.match(warnings.join(), /No tool in the recording matches lok in tool_limits/);
  });

  it("leaves a result at its limit, and one that is not JSON, as it is", async () => {
    assert.equal(await limited({ max_rows: 2 }, "[1,  2]"), "[1,  2]");
    assert.equal(await limited({ max_rows: 1 }, "[a, b]"), "[a, b]");
    assert.equal(await limited({ max_lines: 2, max_chars: 4, max_bytes: 7 }, "a\n😀\n"), "a\n😀\n");
  });

  it("caps lines, characters and bytes, never inside a character, and in JSON each value but no key", async () => {
    const kept = async (limit: object, result: unknown): Promise<string> =>
      (await limited(limit, result)).replace(/\n\[Truncated.*/, "");
    assert.equal(await kept({ max_lines: 2 }, "a\nb\nc"), "a\nb");
    assert.equal(await kept({ max_chars: 2 }, "😀😀😀"), "😀😀");
    assert.equal(await kept({ max_bytes: 7 }, "😀😀😀"), "😀");
    assert.equal(
      await kept({ max_chars: 2 }, { stdout: 'a"bc', deep: ["long"], n: 1234 }),
      '{"stdout":"a\\"","deep":["lo"],"n":1234}',
    );
  });

  it("lets full: true escape all but a hard limit", async () => {
    assert.match(await limited({ max_chars: 1 }, "abc"), /^a\n.*full=True/);
    assert.equal(await limited({ max_chars: 1 }, "abc", { full: true }), "abc");
    assert.match(await limited({ max_chars: 1, hard: true }, "abc", { full: true }), /^a\n.*Narrow/);
  });

  it("pairs parallel calls that have no id with their results in order", async () => {
    const calls = [{ full: true }, {}].map((args) => ({ functionCall: { name: "look", args } }));
    const results = [1, 2].map(() => ({ functionResponse: { name: "look", response: { rows: [1, 2] } } }));
    const contents = [
      { role: "model", parts: calls },
      { role: "user", parts: results },
      { role: "model", parts: [{ text: "done" }] },
    ];
    const request = await sent({ contents }, { tool_limits: { look: { max_rows: 1 } } }, 2);
    assert.deepEqual(JSON.stringify(request).match(/"rows":\[.*?\]/g), ['"rows":[1,2]', '"rows":[1]']);
  });

  it("lets a name beat a glob, and either beat the tier, key by key", async () => {
    const rows = async (tool_limits: Policy["tool_limits"]): Promise<number> =>
      (await resultSent({ tier: "small", tool_limits }, "execute_sql", Array(30).fill("§"), { full: true })).split("§")
        .length - 1;
    assert.equal(await rows({}), 10);
    assert.equal(await rows({ "execute_*": { max_rows: 4 } }), 4);
    assert.equal(await rows({ execute_sql: { max_rows: 2 }, "*": { max_rows: 4 } }), 2);
    assert.equal(await rows({ execute_sql: { hard: false } }), 30);
    assert.equal(await rows({ execute_sql: null }), 30);
  });

  it("caps an ADK response as data, and its wrapped text as text", async () => {
    const response = async (value: object): Promise<string> => {
      const events = [
        adkEvent("a", "user", { functionResponse: { name: "look", response: value } }),
        adkEvent("a", "model", "done"),
      ];
      return JSON.stringify(await sent({ events }, { tool_limits: { look: { max_rows: 1 } } }, 1));
    };
    assert.match(
      await response({ rows: [1, 2] }),
      /"response":\{"rows":\[1\],"truncation_note":"Truncated to 1 of 2 rows/,
    );
    assert.match(await response({ result: "[1,2]" }), /"response":\{"result":"\[1\]\\n\[Truncated/);
  });

  it("warns of a script stream above 50 KB", async () => {
    const warnings = async (size: number): Promise<string> =>
      (
        await replayed(chatWith("execute_skill_script", { stdout: "x ".repeat(size / 2) }), { tier: "large" })
      ).warnings.join();
    assert.doesNotMatch(await warnings(51_200), /50 KB/);
    assert.match(await warnings(51_202), /50 KB/);
  });
});

describe("memory", () => {
  const block = "<relevant-memories>\n <memory id='1'>a</memory>\n <memory>b</memory>\n</relevant-memories>\n\n";

  it("keeps the first of each block, and ignores a block that never closes", async () => {
    const [message] = await sent(
      [user(`${block}${block}<relevant-memories><memory>c</memory><memory>d</memory>`), assistant("A")],
      { memory: { top_k: 1 } },
      1,
    );
    assert.equal((message!.content as string).replace(/<[^>]*>|\s/g, ""), "aacd");
  });

  it("drops the block of the latest turn alone, also after a compaction or ahead of the human's words", async () => {
    const policy = { context_window: 10, memory: { skip_below_headroom: 20 } };
    const blocks = async (recording: unknown[], call: number): Promise<boolean[]> =>
      (await sent(recording, policy, call)).map((message) => JSON.stringify(message).includes("<memory"));
    const compaction = { type: "compaction", summary: "short", firstKeptEntryIndex: 1 };
    const [first, second] = [1, 2].map((turn) => [piEntry(user(`${block}${turn}`)), piEntry(assistant("A"))]);
    assert.deepEqual(await blocks([PI_HEADER, ...first!, compaction, ...second!], 2), [false, true, false, false]);
    const chat = [user(block), { role: "system", content: block }, user("two"), assistant("A")];
    assert.deepEqual(await blocks(chat, 1), [true, false, false]);
  });

  it("drops for good the block of a later turn that had no headroom, and never the first turn's", async () => {
    const chat = [
      user(block + words(900)),
      assistant("A"),
      user(`${block}two`),
      assistant("B"),
      user("three"),
      assistant("C"),
    ];
    const blocks = async (context_window: number): Promise<boolean[]> =>
      (await sent(chat, { context_window, memory: { skip_below_headroom: 20 } }, 3)).map(({ content }) =>
        (content as string).includes("<memory"),
      );
    assert.deepEqual(await blocks(1100), [true, false, false, false, false]);
    assert.deepEqual(await blocks(2000), [true, false, true, false, false]);
  });
});

describe("keep_recent_turns", () => {
  it("drops earlier turns, but for system and developer messages", async () => {
    const chat = [
      { role: "system", content: "s" },
      user("one"),
      assistant("A"),
      { role: "developer", content: "d" },
      user("two"),
      assistant("B"),
    ];
    assert.deepEqual(
      (await sent(chat, { keep_recent_turns: 1 }, 2)).map(({ content }) => content),
      ["s", "d", "two"],
    );
    const { messages_removed, turns_removed } = (await replayed(chat, { keep_recent_turns: 1 })).calls[1]!;
    assert.deepEqual([messages_removed, turns_removed], [2, 1]);
  });

  it("does not take Codex's summary for a turn", async () => {
    const history = [said("user", "task"), said("user", "So far: short")];
    const compacted = { type: "compacted", payload: { message: "short", replacement_history: history } };
    const rollout = [CODEX_HEADER, compacted, item(said("assistant", "A"))];
    assert.deepEqual(await sent(rollout, { keep_recent_turns: 1 }, 1), history);
  });

  it("leaves a greeting while there are no more turns than it keeps", async () => {
    assert.equal(
      (await sent([assistant("Hello"), user("one"), assistant("A")], { keep_recent_turns: 1 }, 2)).length,
      2,
    );
  });
});

describe("max_tool_result_chars", () => {
  it("counts the marker within the limit, and characters as code points", async () => {
    const cut = (limit: number, text: string): Promise<string> =>
      resultSent({ max_tool_result_chars: limit }, "look", text);
    assert.equal(await cut(14, "😀".repeat(14)), "😀".repeat(14));
    assert.equal(await cut(14, "😀".repeat(15)), "😀😀…[truncated]");
    assert.equal(await cut(3, "abcd"), "…[t");
    assert.equal(await cut(16, '{"a":"b","c":"defgh"}'), '{"a"…[truncated]');
  });
});

describe("allowed_tools", () => {
  it("removes descriptors, and warns of a removed tool that was called and of an unknown one", async () => {
    const tools = ["look", "pay"].map((name) => ({ type: "function", function: { name } }));
    const report = await replayed({ tools, messages: chatWith("look", "ok") }, { allowed_tools: ["pay", "typo"] });
    assert.deepEqual(
      report.calls.map((call) => call.tools_removed),
      [1, 1],
    );
    assert.equal(report.saved_by_stage.tool_selection, report.totals.input_before - report.totals.input_after);
    assert.match(report.warnings.join(), /does not have: typo.*policy removes: look/);
  });
});
