import assert from "node:assert/strict";
import { convertToModelMessages, type UIMessage } from "ai";
import type { Conversation } from "../../server/src/recordings/conversation";
import { LIST_FORMATS, LOG_FORMATS } from "../../server/src/recordings/formats";
import { conversationsIn } from "../../server/src/recordings/load";
import { toolOf } from "../../server/src/recordings/message";
import { assistant, load, requestsOf, user } from "../support/recordings";
import { SAMPLES, genAiCall, genAiText, span } from "./samples";

const toolsAnswering = ({ calls }: Conversation): string[] =>
  (calls.at(-1)!.context?.messages() ?? [])
    .flatMap(({ parts }) => parts)
    .flatMap((part) => (part.kind === "result" ? toolOf(part.answer) : []));

describe("every format", () => {
  for (const { name } of [...LOG_FORMATS, ...LIST_FORMATS]) {
    it(`${name} tells a tool's result from a human's turn, and pairs it with its call`, () => {
      const conversation = load(...SAMPLES[name as keyof typeof SAMPLES]);
      const { format, calls, turns, warnings } = conversation;
      assert.deepEqual([format, calls.length, turns, warnings], [name, 2, 1, []]);
      assert.deepEqual([toolsAnswering(conversation), calls[0]!.results.length], [["look"], 1]);
    });
  }
});

describe("Converse messages", () => {
  it("takes the prompt, the tools and the answer of a saved request", () => {
    const { preamble, calls } = load({
      modelId: "nova",
      system: [{ text: "Be brief." }],
      toolConfig: { tools: [{ toolSpec: { name: "look" } }, { cachePoint: {} }] },
      messages: [user([{ text: "go" }, { image: { source: {} } }, { cachePoint: {} }])],
      response: {
        output: { message: assistant([{ text: "A" }]) },
        usage: { inputTokens: 5, cacheReadInputTokens: 90 },
      },
    });
    assert.deepEqual([preamble.tools, calls[0]!.model, calls[0]!.usage?.input], [[{ name: "look" }], "nova", 95]);
    assert.deepEqual(
      calls[0]!.context!.message.parts.map(({ kind }) => kind),
      ["text", "media"],
    );
  });

  it("tells from the total whether the input has the cache in it", () => {
    const input = (totalTokens: number): unknown =>
      load([assistant([{ text: "A" }], { inputTokens: 100, cacheReadInputTokens: 60, outputTokens: 5, totalTokens })])
        .calls[0]!.usage?.input;
    assert.deepEqual([input(165), input(105)], [160, 100]);
  });
});

describe("the AI SDK's UI messages", () => {
  it("give the requests that the SDK's own conversion gives", async () => {
    const step = { type: "step-start" } as const;
    const messages: Omit<UIMessage, "id">[] = [
      { role: "system", parts: [{ type: "text", text: "Be brief." }] },
      {
        role: "user",
        parts: [
          { type: "text", text: "go" },
          { type: "file", mediaType: "image/png", url: "data:," },
        ],
      },
      {
        role: "assistant",
        parts: [
          step,
          { type: "reasoning", text: "Hm." },
          { type: "tool-look", toolCallId: "a", state: "output-available", input: { at: 1 }, output: { rows: [1] } },
          {
            type: "dynamic-tool",
            toolName: "find",
            toolCallId: "b",
            state: "output-error",
            input: {},
            errorText: "No.",
          },
          { type: "data-progress", data: 1 },
          step,
          {
            type: "tool-search",
            toolCallId: "c",
            state: "output-available",
            input: {},
            output: "hit",
            providerExecuted: true,
          },
          { type: "source-url", sourceId: "s", url: "u" },
          {
            type: "tool-pay",
            toolCallId: "d",
            state: "output-denied",
            input: {},
            approval: { id: "p", approved: false },
          },
          step,
          { type: "text", text: "Done." },
        ],
      },
    ];
    const ours = load(messages);
    assert.deepEqual(requestsOf(ours), requestsOf(load(await convertToModelMessages(messages))));
    assert.deepEqual([ours.calls.length, toolsAnswering(ours)], [3, ["look", "find", "search", "pay"]]);
  });

  it("are read in version 4's shape too", () => {
    const toolInvocation = { state: "result", toolCallId: "a", toolName: "look", args: {}, result: "ok" };
    const parts = [
      { type: "tool-invocation", toolInvocation },
      { type: "text", text: "A" },
    ];
    assert.deepEqual(requestsOf(load([{ role: "assistant", parts }])), ["", "look {} | ok"]);
  });
});

describe("Pydantic AI messages", () => {
  const request = (...parts: object[]): object => ({ kind: "request", parts });
  const asks = { kind: "response", parts: [{ part_kind: "tool-call", tool_name: "look", tool_call_id: "t" }] };
  const prompt = (content: unknown): object => ({ part_kind: "user-prompt", content });

  it("counts neither a retry nor what a tool sends beside its result as a turn", () => {
    const conversation = load([
      { ...request({ part_kind: "system-prompt", content: "Be brief." }, prompt("go")), instructions: "Be kind." },
      asks,
      request({ part_kind: "retry-prompt", tool_name: "look", tool_call_id: "t", content: [{ msg: "bad" }] }),
      asks,
      request(
        { part_kind: "tool-return", tool_name: "look", tool_call_id: "t", content: 7 },
        prompt([{ kind: "binary" }]),
      ),
      { kind: "response", parts: [{ part_kind: "text", content: "A" }] },
      request({ part_kind: "retry-prompt", tool_name: null, content: "Again." }),
      { kind: "response", parts: [], usage: { request_tokens: 70 } },
    ]);
    const { turns, preamble, calls } = conversation;
    assert.deepEqual([turns, preamble.system, calls[3]!.usage?.input], [1, "Be kind.", 70]);
    assert.equal(
      requestsOf(conversation)[3],
      'Be brief. | go | look {} | [{"msg":"bad"}] | look {} | 7 |  | A | Again.',
    );
    assert.equal(calls[0]!.context!.messages()[0]!.role, "system");
  });
});

describe("Gemini CLI sessions", () => {
  const header = { sessionId: "s", projectHash: "p" };
  const says = (id: string, content: unknown): object => ({ id, type: "user", content });
  const replies = (id: string, content: string, rest = {}): object => ({
    id,
    type: "gemini",
    content,
    model: "gemini",
    ...rest,
  });
  const result = (output: string): object[] => [{ functionResponse: { id: "t", name: "look", response: output } }];

  it("takes a rewritten message once, a result that is stored twice once, and later patches", () => {
    const conversation = load(
      header,
      says("0", [{ text: "<session_context>" }]),
      says("1", "go"),
      replies("2", ""),
      replies("2", "", {
        tokens: { input: 90, output: 2, thoughts: 3 },
        toolCalls: [{ id: "t", name: "look", result: result("long") }],
      }),
      says("3", result("long")),
      replies("4", "A"),
      says("5", "/stats"),
      { $patch: { updates: [{ id: "3", content: result("masked") }], removeIds: ["0"] } },
      replies("6", "B"),
    );
    assert.deepEqual(requestsOf(conversation).slice(1), [
      "<session_context> | go | look {} | long",
      "go | look {} | masked | A",
    ]);
    assert.deepEqual([conversation.turns, conversation.calls[0]!.usage?.output], [1, 5]);
  });

  it("keeps the calls that a rewind or a summary takes out of the history", () => {
    const opening = [header, says("1", "one"), replies("2", "A"), says("3", "two"), replies("4", "B")];
    const third = (change: object): unknown =>
      requestsOf(load(...opening, change, says("5", "three"), replies("6", "C")))[2];
    assert.equal(third({ $rewindTo: "3" }), "one | A | three");
    assert.equal(
      third({ $set: { messages: [says("7", "summary"), { id: "8", type: "gemini", content: "Got it." }] } }),
      "summary | Got it. | three",
    );
  });

  it("reads the older file that holds one object", () => {
    assert.deepEqual(
      requestsOf(load({ ...header, messages: [says("1", "one"), { type: "info" }, replies("2", "A")] })),
      ["one"],
    );
  });
});

describe("spans", () => {
  const [one, two, first, second] = [
    genAiText("user", "one"),
    genAiText("user", "two"),
    genAiText("assistant", "A"),
    genAiText("assistant", "B"),
  ];
  const inTrace = (trace: string, start: number, parent?: string): Record<string, unknown> => ({
    context: { trace_id: trace, span_id: `${trace}${start}` },
    start_time: new Date(start * 1000).toISOString(),
    parent_id: parent,
  });

  it("are put in order, and joined by their history where each turn is a trace of its own", () => {
    const next = genAiCall("", [genAiText("system", "It is later."), one, first, two], second, {}, inTrace("b", 2));
    const conversations = conversationsIn(
      [next, next, genAiCall("", [one], first, {}, inTrace("a", 1)), genAiCall("", [one], second, {}, inTrace("c", 3))],
      "spans",
    );
    assert.deepEqual(conversations.map(requestsOf), [["one", "It is later. | one | A | two"], ["one"]]);
    assert.deepEqual(
      conversations.map(({ turns }) => turns),
      [2, 1],
    );
  });

  it("give a subagent its name and no turn, and count neither an agent's span nor a call that is traced twice", () => {
    const { calls, turns } = load(
      genAiCall("", [one], first, { "gen_ai.operation.name": "invoke_agent" }, inTrace("a", 1)),
      genAiCall("", [one], first, {}, inTrace("a", 2, "a1")),
      genAiCall("", [one], first, {}, inTrace("a", 3, "a2")),
      span("", { "gen_ai.operation.name": "execute_tool" }, inTrace("a", 4, "a1")),
      genAiCall(
        "",
        [two],
        second,
        { "gen_ai.agent.name": "helper" },
        { ...inTrace("a", 5, "a4"), status: { status_code: "ERROR" } },
      ),
    );
    assert.deepEqual(
      [calls.map(({ agent, failed }) => [agent, failed]), turns],
      [
        [
          ["main", false],
          ["helper", true],
        ],
        1,
      ],
    );
  });

  it("may hold their counts as strings", () => {
    assert.equal(load(genAiCall("1", [one], first, { "gen_ai.usage.input_tokens": "90" })).calls[0]!.usage?.input, 90);
  });

  for (const name of ["otel-genai", "openinference", "ai-sdk-spans"] as const) {
    const withRole = (role: string): Conversation =>
      load(...(JSON.parse(JSON.stringify(SAMPLES[name]).replace(/\buser(?=\\*")/g, role)) as unknown[]));

    it(`of ${name} name a role that is unknown, and are refused if it may be a tool's`, () => {
      assert.deepEqual(withRole("critic").warnings, [`A message with the role "critic" is read as the user's.`]);
      assert.throws(() => withRole("ipython"), /only resembles .* spans: a message has the role "ipython"/);
    });
  }

  it("are refused if they hold no messages, and counted in a warning if only some do not", () => {
    const bare = span("2", { "gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 9 });
    assert.throws(() => load(bare), /no gen_ai.input.messages; have the instrumentation record message content/);
    assert.match(load(genAiCall("1", [one], first), bare).warnings.join(), /Skipped 1 model call/);
  });
});

describe("a command's output in a user message", () => {
  for (const [output, tool] of [
    [user("<returncode>0</returncode>\n<output>ok</output>"), "bash"],
    [{ ...user("ok"), extra: { returncode: 0, raw_output: "ok" } }, "bash"],
    [user("[read_file for 'a'] Result:\nok"), "read_file"],
    [user("<tool_response>ok</tool_response>"), "unknown"],
    [user("Observation: ok"), "unknown"],
  ] as [Record<string, unknown>, string][]) {
    it(`is a result, not a turn: ${JSON.stringify(output.content)}`, () => {
      const conversation = load([user("Observation: it is broken"), assistant("ls"), output, assistant("A")]);
      assert.deepEqual([conversation.turns, toolsAnswering(conversation)], [1, [tool]]);
    });
  }

  it("comes with usage in mini-swe-agent's files", () => {
    const extra = { response: { model: "m", usage: { prompt_tokens: 90 } } };
    const { calls, warnings } = load({
      messages: [user("go"), { ...assistant("ls"), extra }, { role: "exit", content: "" }],
    });
    assert.deepEqual(
      [calls[0]!.model, calls[0]!.usage?.input, calls[0]!.response[0]!.raw, warnings],
      ["m", 90, assistant("ls"), []],
    );
  });
});

describe("a file that only resembles a format", () => {
  it("is refused if many of its roles are unknown", () => {
    const turn = [{ role: "customer", content: "go" }, assistant("A")];
    assert.throws(() => load([...turn, ...turn]), /2 of its 4 entries have an unknown role or type: "customer"/);
  });

  for (const [message, reason] of [
    [{ role: "observation", content: "ok" }, /message 2 has the role "observation"/],
    [{ role: "assistant", text: "A" }, /has no "content"/],
    [{ ...assistant(""), toolCalls: [{ name: "look" }] }, /under "toolCalls"/],
    [{ ...assistant(""), tool_calls: [{ name: "look" }] }, /without "function.name"/],
    [user([{ type: "tool_output", value: "ok" }]), /block of type "tool_output"/],
    [assistant({ format: 2, parts: [] }), /block of no type/],
    [{ role: "assistant", parts: [{ type: "tool", state: {} }] }, /UI messages: a part of type "tool"/],
  ] as const) {
    it(`is refused: ${reason.source}`, () => {
      assert.throws(() => load([user("go"), message, assistant("A")]), new RegExp(`only resembles .*${reason.source}`));
    });
  }
});
