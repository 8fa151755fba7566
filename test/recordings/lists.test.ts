import assert from "node:assert/strict";
import { toolOf } from "../../server/src/recordings/message";
import { conversationsIn } from "../../server/src/recordings/load";
import { assistant, exchange, load, replayed, requestsOf, sent, user } from "../support/recordings";
import { RESULT, SAMPLES, adkEvent, functionCall, functionOutput, said } from "./samples";
import { inspectCall, replay } from "../../server/src/simulator/replay";

describe("every format", () => {
  for (const [format, records] of Object.entries(SAMPLES)) {
    it(`${format} is told by its content, and its tool result is named and cut in place`, async () => {
      const conversation = load(...records);
      const report = await replay(conversation, { max_tool_result_chars: 20 });
      assert.deepEqual([report.format, report.turns, report.calls.length], [format, 1, 2]);
      const share = report.composition.find(({ tool }) => tool === "look")!;
      assert.ok(share.after < share.before);
      const { before, after } = await inspectCall(conversation, { max_tool_result_chars: 20 }, 2);
      assert.equal(JSON.stringify(after), JSON.stringify(before).replace(RESULT, "Port Gi0…[truncated]"));
      assert.ok(JSON.stringify(before).includes(RESULT));
    });
  }
});

describe("Chat Completions recordings", () => {
  it("pairs a reused id with the nearest unanswered call", () => {
    const { calls } = load([user("go"), ...exchange("first", "a"), ...exchange("second", "b"), assistant("done")]);
    const tools = calls
      .flatMap(({ results }) => results.flatMap(({ parts }) => parts))
      .map((part) => part.kind === "result" && toolOf(part.answer));
    assert.deepEqual(tools, ["first", "second"]);
  });

  it("reads many conversations from a list or from lines", () => {
    const chat = [user("go"), assistant("done")];
    for (const records of [
      [[{ traj: chat }, { traj: chat }]],
      [{ messages: chat }, { messages: chat }],
      [[chat, chat]],
    ]) {
      assert.deepEqual(
        conversationsIn(records, "f").map(({ number }) => number),
        [1, 2],
      );
    }
    assert.equal(conversationsIn([...chat, ...chat], "f")[0]!.calls.length, 2);
  });

  it("takes text-action output for results, not turns, and skips demonstrations", () => {
    const history = [
      { ...user("demo"), is_demo: true },
      user("task"),
      { ...assistant("ls"), action: "ls -a" },
      user("files"),
      assistant("x"),
      user("EXECUTION RESULT of [bash]:\nok"),
      assistant("done"),
    ];
    const conversation = load({ history });
    assert.deepEqual([conversation.turns, requestsOf(conversation)[1]], [1, "task | ls | files"]);
  });

  it("adds a saved response as the last call, with its usage", async () => {
    const usage = { prompt_tokens: 100, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 60 } };
    const report = await replayed({
      messages: [user("go")],
      response: { choices: [{ message: assistant("done") }], usage },
    });
    assert.deepEqual(report.usage, { uncached_input: 40, cache_read: 60, cache_write: 0, output: 7 });
  });
});

describe("Anthropic and Responses recordings", () => {
  it("adds Anthropic's cache to its input", async () => {
    const usage = { input_tokens: 4, cache_read_input_tokens: 60, cache_creation_input_tokens: 30, output_tokens: 7 };
    const report = await replayed({
      request: { messages: [user("go")] },
      response: { type: "message", content: "done", usage },
    });
    assert.deepEqual(
      [report.format, report.calls[0]!.input_tokens, report.calls[0]!.total_tokens],
      ["anthropic", 94, 101],
    );
  });

  it("takes a run of the model's items for one call, and warns of history that the provider keeps", () => {
    const reasoning = { type: "reasoning", encrypted_content: "x" };
    const input = [
      said("user", "go"),
      reasoning,
      functionCall("a"),
      functionCall("b"),
      functionOutput("a", "1"),
      functionOutput("b", "2"),
      said("assistant", "done"),
    ];
    const conversation = load({ input, previous_response_id: "r" });
    assert.deepEqual(
      conversation.calls.map(({ response }) => response.length),
      [3, 1],
    );
    assert.match(conversation.warnings.join(), /provider keeps/);
  });

  it("counts neither images, signatures nor encrypted reasoning as text, and does not hold a large image", async () => {
    const data = "QUJD".repeat(50_000);
    const thinking = { type: "thinking", thinking: "hm", signature: data.slice(0, 4000) };
    const chat = [
      user([{ type: "image", source: { data } }]),
      assistant([thinking, { type: "redacted_thinking", data }]),
      user("go"),
      assistant("done"),
    ];
    assert.ok((await replayed(chat)).totals.peak_before < 20);
    assert.match(JSON.stringify((await sent(chat, {}, 1))[0]), /^.{1,150}200000 characters of media/);
    assert.ok((await replayed(chat, { counter: "estimate" })).calls[0]!.input_before.tokens > 50_000);
  });
});

describe("LangChain recordings", () => {
  const human = { type: "human", content: "go" };

  it("reads all three spellings, in any container", () => {
    const classed = (name: string, content: string): object => ({
      lc: 1,
      type: "constructor",
      id: ["langchain_core", name],
      kwargs: { content },
    });
    const messages = [
      classed("SystemMessage", "be"),
      { type: "human", data: { content: "go" } },
      { type: "ai", content: "done" },
    ];
    for (const record of [messages, { messages }, { values: { messages } }, { output: JSON.stringify({ messages }) }]) {
      assert.deepEqual(requestsOf(load(record)), ["be | go"]);
    }
  });

  it("counts a tool call once, however often it is written", () => {
    const ai = {
      type: "ai",
      content: [{ type: "tool_use", id: "t", name: "look", input: {} }],
      tool_calls: [{ id: "t", name: "look", args: {} }],
      additional_kwargs: { tool_calls: [{ id: "t", function: { name: "look", arguments: "{}" } }] },
    };
    assert.equal(load([human, ai]).calls[0]!.toolCalls.length, 1);
  });

  it("merges a stream's chunks into one call", () => {
    const chunk = (content: string, piece: object, usage: object): object => ({
      type: "AIMessageChunk",
      id: "r",
      content,
      tool_call_chunks: [{ index: 0, ...piece }],
      usage_metadata: usage,
    });
    const { calls } = load([
      human,
      chunk("a", { name: "look", args: '{"q":' }, { input_tokens: 9, output_tokens: 1 }),
      chunk("b", { args: "1}" }, { input_tokens: 0, output_tokens: 2 }),
    ]);
    assert.deepEqual(
      calls.map(({ response, usage }) => [response[0]!.parts.map(({ text }) => text), usage?.input, usage?.output]),
      [[["ab", 'look {"q":1}'], 9, 3]],
    );
  });

  it("warns and does not subtract where the cache exceeds the input", async () => {
    const usage_metadata = { input_tokens: 5, output_tokens: 1, input_token_details: { cache_read: 90 } };
    const { usage, warnings } = await replayed([human, { type: "ai", content: "done", usage_metadata }]);
    assert.deepEqual([usage?.uncached_input, usage?.cache_read], [5, 90]);
    assert.match(warnings.join(), /more cached tokens/);
  });

  it("never adds checkpoints together, and takes a summary for no turn", () => {
    const summary = { ...human, additional_kwargs: { lc_source: "summarization" } };
    const [first, ai] = [{ checkpoint_id: "1" }, { type: "ai", content: "done" }];
    const history = [
      {
        values: { messages: [summary, human, ai, human, ai] },
        checkpoint: { checkpoint_id: "2" },
        parent_checkpoint: first,
      },
      { values: { messages: [summary, human, ai] }, checkpoint: first },
    ];
    assert.deepEqual(
      conversationsIn([history], "f").map(({ calls, turns }) => [calls.length, turns]),
      [[2, 2]],
    );
  });
});

describe("ADK recordings", () => {
  const turn = (text: string, time: number): object[] => [
    adkEvent("user", "user", text, { invocationId: text, timestamp: time }),
    adkEvent("main", "model", text.toUpperCase(), { invocationId: text, timestamp: time + 1 }),
  ];

  it("retells other agents' events, and hides other branches", () => {
    const events = [
      adkEvent("user", "user", "go"),
      adkEvent("a", "model", "from a", { branch: "root.a" }),
      adkEvent("ab", "model", "from ab", { branch: "root.ab" }),
      adkEvent("c", "model", "from c", { branch: "root.a.c" }),
    ];
    assert.deepEqual(requestsOf(load({ events })), ["go", "go", "go | For context:\n[a] said: from a"]);
  });

  it("follows a rewind", () => {
    const rewind = { author: "user", invocationId: "r", actions: { rewindBeforeInvocationId: "two" } };
    assert.equal(
      requestsOf(load({ events: [...turn("one", 1), ...turn("two", 3), rewind, ...turn("three", 5)] }))[2],
      "one | ONE | three",
    );
  });

  it("lets a summary stand for its time, and a wider one replace it", () => {
    const compaction = (end: number, text: string): object => ({
      author: "user",
      invocationId: text,
      actions: {
        compaction: { startTimestamp: 1, endTimestamp: end, compactedContent: { role: "model", parts: [{ text }] } },
      },
    });
    const events = [
      ...turn("one", 1),
      ...turn("two", 3),
      compaction(2, "short"),
      ...turn("three", 5),
      compaction(6, "wide"),
      ...turn("four", 7),
    ];
    assert.deepEqual(requestsOf(load({ events })).slice(2), [
      "For context:\n[model] said: short | two | TWO | three",
      "For context:\n[model] said: wide | four",
    ]);
  });

  it("hides a confirmation and partial events, and keeps a call's last response alone", () => {
    const response = (name: string, id: string, status: string): Record<string, unknown> => ({
      functionResponse: { id, name, response: { status } },
    });
    const events = [
      adkEvent("user", "user", "go"),
      adkEvent("main", "model", { functionCall: { id: "t", name: "pay", args: {} } }),
      adkEvent("main", "model", { functionCall: { id: "c", name: "adk_request_confirmation" } }),
      adkEvent("main", "user", response("pay", "t", "waiting")),
      adkEvent("user", "user", response("adk_request_confirmation", "c", "yes")),
      adkEvent("main", "user", response("pay", "t", "paid")),
      adkEvent("main", "model", "do", { partial: true }),
      adkEvent("main", "model", "done", {
        usageMetadata: { promptTokenCount: 50, candidatesTokenCount: 2, thoughtsTokenCount: 8 },
      }),
    ];
    const conversation = load({ events });
    assert.deepEqual(requestsOf(conversation), ["go", 'go | pay {} | {"status":"paid"}']);
    assert.deepEqual([conversation.turns, conversation.calls[1]!.usage?.output], [1, 10]);
  });
});
