import assert from "node:assert/strict";
import fc from "fast-check";
import * as cl100k_base from "gpt-tokenizer/encoding/cl100k_base";
import * as o200k_base from "gpt-tokenizer/encoding/o200k_base";
import { TOKENIZER_NAMES, tokenizerFor, tokenizerOfModel } from "../../server/src/text/tokenizers";

describe("Claude's tokenizers", () => {
  // Each pair is what ctok gives for claude-3 and claude-4.7, less the message's frame.
  const COUNTS: Record<string, [number, number]> = {
    "Reconcile the ledger before you deploy.": [10, 15],
    "NEVER push; it's the user's call, and they'll say 'yes'.": [19, 24],
    "Run `npm test` => 12345 cases\n\n    if (a !== b) {\n\treturn getUserById(7);\n}": [30, 36],
    "Keep “curly” quotes\u00a0and cafe\u0301 — as typed": [11, 16],
    "Hello 你好，世界。안녕하세요 😀 ⚠️ done": [25, 27],
    "Привет, мир. नमस्ते दुनिया": [18, 18],
  };
  for (const [text, expected] of Object.entries(COUNTS)) {
    it(`count ${JSON.stringify(text)}`, () => {
      assert.deepEqual([tokenizerFor("claude-3").count(text), tokenizerFor("claude-4.7").count(text)], expected);
    });
  }
});

describe("OpenAI's tokenizers", () => {
  const WORDS = ["word", "Word", "WORD", "getUserById", "'s", "'LL", "1", "12345", "/", "=>", "<|endoftext|>"];
  const GAPS = [" ", "   ", "\t", "\n", "\r\n", "\u00a0"];
  const BEYOND_ASCII = ["你好", "😀", "É", "e\u0301", "Привет", "नमस्ते", "ǅ", "\ud83d"];
  const fragment = fc.oneof(
    fc.constantFrom(...WORDS, ...GAPS, ...BEYOND_ASCII),
    fc.string(),
    fc.tuple(fc.constantFrom("a", "-", " ", "ab", "你"), fc.nat(300)).map(([part, times]) => part.repeat(times)),
  );
  const texts = fc.array(fragment, { maxLength: 40, size: "max" }).map((parts) => parts.join(""));

  for (const [name, reference] of [
    ["o200k_base", o200k_base],
    ["cl100k_base", cl100k_base],
  ] as const) {
    it(`count as gpt-tokenizer does: ${name}`, () => {
      const agrees = (text: string): void =>
        assert.equal(tokenizerFor(name).count(text), reference.countTokens(text, { disallowedSpecial: new Set() }));
      fc.assert(fc.property(texts, agrees), { seed: 7, numRuns: 300 });
    });
  }
});

describe("every tokenizer", () => {
  const texts = fc
    .array(fc.constantFrom("A", "1", "word", " ", "  ", "\n", "'", "- ", "你", "😀", "É", "/"), {
      maxLength: 900,
      size: "max",
    })
    .map((parts) => parts.join(""));

  for (const tokenizer of TOKENIZER_NAMES.map((name) => tokenizerFor(name))) {
    it(`tests a limit as it counts: ${tokenizer.name}`, () => {
      const agrees = (text: string): void => {
        const tokens = tokenizer.count(text);
        assert.ok(tokens <= tokenizer.mostTokens(text));
        assert.equal(tokenizer.overflow(text, tokens), undefined);
        if (tokens > 0) assert.equal(tokenizer.overflow(text, tokens - 1)?.tokens, tokens);
      };
      fc.assert(fc.property(texts, agrees), { seed: 7, numRuns: 60 });
    });
  }
});

describe("a model's tokenizer", () => {
  const MODELS = {
    "claude-3": [
      "claude-3-5-haiku-20241022",
      "claude-sonnet-4-20250514",
      "us.anthropic.claude-opus-4-6-v1:0",
      "anthropic/claude-sonnet-4.5",
    ],
    "claude-4.7": ["claude-opus-4-7", "Claude-Opus-5-6", "claude-fable-5", "claude-opus-4-10", "opus"],
    o200k_base: ["gpt-4o-mini", "openai:gpt-4.1", "gpt-5.5", "o3"],
    cl100k_base: ["gpt-4-turbo", "gpt-3.5-turbo"],
    "about o200k_base": ["gemini-3-pro-preview", "gpt-6.3-astra", "house-model"],
  };
  for (const [expected, models] of Object.entries(MODELS)) {
    it(`is ${expected} for ${models.join(", ")}`, () => {
      const found = models.map(tokenizerOfModel).map(({ name, approximate }) => (approximate ? `about ${name}` : name));
      assert.deepEqual(new Set(found), new Set([expected]));
    });
  }
});
