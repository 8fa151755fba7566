import assert from "node:assert/strict";
import fc from "fast-check";
import { inspectCall, replay } from "../../server/src/simulator/replay";
import type { Policy } from "../../server/src/simulator/policy";
import { WordFinder } from "../../server/src/simulator/loss/wordFinder";
import { tokenizerFor } from "../../server/src/text/tokenizers";
import { assistant, exchange, load, used, user, words } from "../support/recordings";

interface ChatMessage {
  role: string;
  content: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

const id = fc.nat(5).map((n) => `ID-${n}X`);
const text = fc
  .array(fc.oneof(id, fc.nat(30).map(words), fc.constant("\n")), { maxLength: 5 })
  .map((all) => all.join(" "));
const step = fc.record({
  kind: fc.constantFrom("user", "user", "system", "answer", "call", "call", "result", "result"),
  text,
  id,
  rows: fc.boolean(),
  usage: fc.option(fc.integer({ min: 1, max: 3000 }), { freq: 2 }),
});

/** Any order of messages, in which a result may come turns after its call. */
const chats = fc.array(step, { minLength: 8, maxLength: 30 }).map((steps) => {
  const waiting: unknown[] = [];
  const messages = steps.flatMap(({ kind, text, id, rows, usage }, index) => {
    if (kind === "user" || kind === "system") return { role: kind, content: text };
    if (kind === "answer") return assistant(text, usage ? used(usage) : undefined);
    if (kind === "result") return waiting.splice(0, 1);
    const [call, result] = exchange("look", rows ? text.split(" ") : text, { id }, `call ${index}`);
    waiting.push(result);
    return call;
  });
  return [user("go"), ...messages, assistant("done")] as ChatMessage[];
});

const size = fc.integer({ min: 1, max: 300 });
const policies: fc.Arbitrary<Policy> = fc.record(
  {
    keep_recent_turns: fc.integer({ min: 1, max: 3 }),
    max_tool_result_chars: fc.integer({ min: 1, max: 80 }),
    tool_limits: fc.constantFrom<Policy["tool_limits"]>({ look: { max_rows: 2 } }, { "*": { max_lines: 1 } }),
    summarize: fc.record({
      trigger_tokens: size,
      keep_messages: fc.integer({ min: 1, max: 6 }),
      summary_tokens: fc.constant(20),
    }),
    clear_tool_results: fc.record({
      trigger_tokens: size,
      keep: fc.nat(3),
      inputs: fc.boolean(),
      sticky: fc.boolean(),
    }),
    trim: fc.record({ max_tokens: size }),
    counter: fc.constantFrom("auto", "estimate", "o200k_base"),
  },
  { requiredKeys: [] },
);

const forAll = (check: (chat: ChatMessage[], policy: Policy) => Promise<void>): Promise<void> =>
  fc.assert(fc.asyncProperty(chats, policies, check), { seed: 7, numRuns: 150 });

/** Each call's report, with its messages before and after. */
async function callsOf(
  chat: ChatMessage[],
  policy: Policy,
): Promise<{ before: ChatMessage[]; after: ChatMessage[]; lost: string[]; tokens: number }[]> {
  const conversation = load(chat);
  const details = await Promise.all(conversation.calls.map(({ number }) => inspectCall(conversation, policy, number)));
  return details.map(({ before, after, report }) => ({
    before: before.messages as ChatMessage[],
    after: after.messages as ChatMessage[],
    lost: report.lost,
    tokens: report.input_after.tokens,
  }));
}

function textOf({ content, tool_calls: calls }: ChatMessage): string {
  return content ?? `${calls![0]!.function.name} ${calls![0]!.function.arguments}`;
}

describe("any reduction of any conversation", () => {
  it("never parts a tool call from its result, and never drops a system message", () =>
    forAll(async (chat, policy) => {
      const callIds = (messages: ChatMessage[]): string[] =>
        messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.id));
      const resultIds = (messages: ChatMessage[]): string[] =>
        messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
      const system = (messages: ChatMessage[]): ChatMessage[] => messages.filter(({ role }) => role === "system");
      for (const { before, after } of await callsOf(chat, policy)) {
        assert.deepEqual(
          resultIds(after),
          resultIds(before).filter((answered) => callIds(after).includes(answered)),
        );
        assert.deepEqual(system(after), system(before));
      }
    }));

  it("never changes the recording, so the next replay is as a first one", () =>
    forAll(async (chat, policy) => {
      const conversation = load(chat);
      await replay(conversation, policy);
      const { before } = await inspectCall(conversation, policy, conversation.calls.length);
      assert.deepEqual(before.messages, JSON.parse(JSON.stringify(chat.slice(0, -1))));
      const other = { keep_recent_turns: 2, max_tool_result_chars: 30 };
      assert.deepEqual(await replay(conversation, other), await replay(load(chat), other));
    }));

  it("counts and loses just what reading each whole request would", () =>
    forAll(async (chat, policy) => {
      const texts = (messages: ChatMessage[]): string[] => messages.map(textOf);
      const responses = chat.filter(({ role }) => role === "assistant");
      for (const [index, { before, after, lost, tokens }] of (
        await callsOf(chat, { ...policy, counter: "o200k_base" })
      ).entries()) {
        assert.equal(
          tokens,
          texts(after).reduce((sum, each) => sum + 4 + tokenizerFor("o200k_base").count(each), 0),
        );
        const values = responses[index]!.tool_calls?.[0]!.function.arguments.match(/ID-\dX/) ?? [];
        assert.deepEqual(
          lost,
          [...values].filter((value) => texts(before).join().includes(value) && !texts(after).join().includes(value)),
        );
      }
    }));

  it("prices just the prefix that comparing each two whole requests would", () =>
    forAll(async (chat, policy) => {
      const withoutUsage = chat.map((message) => ({ ...message, usage: undefined }));
      const priced: Policy = { ...policy, counter: "o200k_base", cache: { read: 0, write: 1 } };
      const weight = (message: ChatMessage): number => 4 + tokenizerFor("o200k_base").count(textOf(message));
      let [cost, previous] = [0, [] as ChatMessage[]];
      for (const { after } of await callsOf(withoutUsage, priced)) {
        const differs = after.findIndex(
          (message, at) => message.role !== previous[at]?.role || textOf(message) !== textOf(previous[at]),
        );
        cost += (differs < 0 ? [] : after.slice(differs)).reduce((sum, message) => sum + weight(message), 0);
        previous = after;
      }
      const { totals, calls } = await replay(load(withoutUsage), priced);
      assert.equal(
        totals.cost_after,
        calls.reduce((sum, call) => sum + call.side_input_tokens, cost),
      );
    }));

  it("has savings and shares that add up to its totals", () =>
    forAll(async (chat, policy) => {
      const { totals, saved_by_stage, composition } = await replay(load(chat), policy);
      const sum = (figures: number[]): number => figures.reduce((a, b) => a + b, 0);
      assert.equal(sum(Object.values(saved_by_stage)), totals.input_before - totals.input_after);
      // The estimate's few tokens of brackets belong to no share.
      if (policy.counter === "estimate") return;
      assert.ok(Math.abs(sum(composition.map(({ before }) => before)) - totals.input_before) <= 3);
      assert.ok(Math.abs(sum(composition.map(({ after }) => after)) - totals.input_after) <= 3);
    }));
});

describe("the word finder", () => {
  it("finds just the words that a text includes", () => {
    const letters = (minLength: number, maxLength: number): fc.Arbitrary<string> =>
      fc.string({ unit: fc.constantFrom("a", "b", "š"), minLength, maxLength });
    const property = fc.property(fc.uniqueArray(letters(4, 7)), letters(30, 90), (wanted, haystack) => {
      const found = new Set<string>();
      new WordFinder(wanted).search(haystack, (word) => found.add(word));
      assert.deepEqual(found, new Set(wanted.filter((word) => haystack.includes(word))));
    });
    fc.assert(property, { seed: 5 });
  });
});
