import assert from "node:assert/strict";
import path from "node:path";
import fc from "fast-check";
import { loadConversations } from "../../server/src/recordings/load";
import { replay } from "../../server/src/simulator/replay";
import { pythonJsonLength } from "../../server/src/simulator/counters/estimate";
import { tokenScale } from "../../server/src/simulator/counters/tokens";
import type { Part } from "../../server/src/recordings/message";
import { tokenizerFor } from "../../server/src/text/tokenizers";
import { assistant, load, replayed, used, user, words } from "../support/recordings";
import { scratchFolder } from "../support/scratch";
import { CODEX_HEADER, item, said, tokenCount } from "../recordings/samples";

describe("the estimate counter", () => {
  it("measures JSON as Python writes it", () => {
    const written = '{"a": [1, 0.5, 1e-05, true, null], "é😀": "\\"\\n\\u0001", "none": {}, "empty": []}';
    assert.equal(pythonJsonLength(JSON.parse(written)), [...written].length);
  });

  it("is a quarter of the request, with whole floats as they were written", async () => {
    const [messages, settings] = ['[{"type": "human", "content": "go"}', '{"temperature": 0.0, "top_p": 1.0}'];
    const file = `{"settings": ${settings}, "messages": ${messages}, {"type": "ai", "content": "A"}]}`;
    const [conversation] = await loadConversations(path.join(scratchFolder({ "t.json": file }), "t.json"));
    const { calls } = await replay(conversation!, { counter: "estimate" });
    assert.equal(calls[0]!.input_before.tokens, Math.ceil(`[${messages}], null, [], ${settings}, {}]`.length / 4));
  });
});

describe("counting in pieces", () => {
  it("gives the tokenizer's own count, for a text and for any cut of it", () => {
    const piece = fc.constantFrom(
      "word",
      "It",
      "'s",
      " ",
      "  ",
      "\n",
      "\r\n",
      '"',
      ",",
      "1234",
      "/",
      "é",
      "\u0301",
      "😀",
      "状態",
      ".",
    );
    const property = fc.property(
      fc.array(piece, { minLength: 600, maxLength: 1200 }),
      fc.nat(3000),
      fc.constantFrom("o200k_base", "cl100k_base", "claude-3", "claude-4.7"),
      (pieces, length, encoding) => {
        const origin: Part = { kind: "result", answer: {}, text: pieces.join("") };
        const cut: Part = { kind: "result", answer: {}, text: `${origin.text.slice(0, length)}s…`, origin };
        for (const part of [origin, cut])
          assert.equal(tokenScale(encoding).part(part), tokenizerFor(encoding).count(part.text));
      },
    );
    fc.assert(property, { seed: 3, numRuns: 100 });
  });
});

describe("the calibrated counter", () => {
  /** A provider with 3,000 tokens of overhead, 20 a message and a scale of 1.3. `injected` more appear in turn 3. */
  function recording(reportedTurns: number, injected = 0): { chat: unknown[]; truth: number[] } {
    const [chat, truth]: [unknown[], number[]] = [[], []];
    for (let turn = 0, size = 3000; turn < 40; turn++) {
      const length = 20 + ((turn * 173) % 900);
      size += 20 + 1.3 * length + (turn === 2 ? injected : 0);
      truth.push(Math.round(size));
      chat.push(user(words(length)), assistant(words(10), turn < reportedTurns ? used(Math.round(size)) : undefined));
      size += 20 + 13;
    }
    return { chat, truth };
  }
  const near = (found: number, expected: number): void =>
    assert.ok(Math.abs(found / expected - 1) < 0.01, `${found} is not near ${expected}`);

  it("takes reported sizes as they are, and predicts the others, whatever was injected unrecorded", async () => {
    for (const injected of [0, 13_000]) {
      const { chat, truth } = recording(20, injected);
      const { calls, fit } = await replayed(chat);
      assert.deepEqual(calls[19]!.input_after, { tokens: truth[19], estimated: false });
      assert.equal(calls[39]!.input_before.estimated, true);
      near(calls[39]!.input_before.tokens, truth[39]!);
      assert.equal(fit!.scale.toFixed(1), "1.3");
      near(fit!.overhead, 3000);
    }
  });

  it("prices a reduced request, dropping injected text with its turn", async () => {
    const { calls } = await replayed(recording(40, 13_000).chat, { keep_recent_turns: 1 });
    near(calls[39]!.input_after.tokens, 3000 + 20 + 1.3 * (20 + ((39 * 173) % 900)));
  });

  it("reports an error that it measured on calls it had not seen", async () => {
    const chat = [100, 110, 120, 260].flatMap((input) => [user(words(1)), assistant(words(1), used(input))]);
    assert.deepEqual((await replayed(chat)).fit?.error, { calls: 2, median_percent: 50, p95_percent: 50 });
    assert.equal((await replayed(chat.slice(0, 6))).fit?.error, null);
  });

  it("keeps encrypted reasoning in the prompt until the turn ends", async () => {
    const reasoning = item({ type: "reasoning", encrypted_content: "x".repeat(940 + 5650) });
    const records = [
      item(said("user", "one")),
      reasoning,
      tokenCount(2000, 1),
      item(said("assistant", "A")),
      item(said("user", "two")),
      item(said("assistant", "B")),
    ];
    const { calls } = await replay(load(CODEX_HEADER, ...records), {});
    assert.deepEqual(
      calls.map(({ input_before }) => Math.round(input_before.tokens / 100)),
      [20, 30, 20],
    );
  });

  it("falls back on o200k_base without usage, and says so if it was asked for", async () => {
    const { counter, warnings } = await replayed([user("go"), assistant("A")], { counter: "calibrated" });
    assert.equal(counter, "o200k_base");
    assert.match(warnings.join(), /no usage to calibrate on/);
  });
});
