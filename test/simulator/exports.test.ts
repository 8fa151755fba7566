import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { packageFile } from "../../server/src/packageFiles";
import type { Conversation } from "../../server/src/recordings/conversation";
import { exportPolicy } from "../../server/src/simulator/export";
import type { Policy } from "../../server/src/simulator/policy";
import { inspectCall } from "../../server/src/simulator/replay";
import { targetNamed } from "../../server/src/simulator/targets";
import type { Exported } from "../../shared/src/simulatorMessages";
import { assistant, load, replayed, used, user, words } from "../support/recordings";
import { scratchFolder } from "../support/scratch";

const HOSTILE = 'a"]`${x}*/\n\\';
const exported = (policy: Policy, target: string): Promise<Exported> => exportPolicy(policy, targetNamed(target));

interface ScriptedCall {
  id: string;
  name: string;
  args: { page: string };
}

/** What the model asks for in each of its responses: every third has two calls, and every fifth call is to `plan`. */
const SCRIPT: ScriptedCall[][] = Array.from({ length: 13 }, (_, step) =>
  (step % 3 === 2 ? ["a", "b"] : ["a"]).map((letter) => ({
    id: `c${step}${letter}`,
    name: step % 5 === 1 ? "plan" : "read",
    args: { page: `${step}${letter}` },
  })),
);
/** A thousand tokens by a quarter of the characters. */
const resultFor = (page: string): string => `page ${page}`.padEnd(4000, " word");

/** The same run as a recording. */
const RECORDING = [
  user("Go."),
  ...SCRIPT.flatMap((calls) => [
    {
      ...assistant(null),
      tool_calls: calls.map(({ id, name, args }) => ({ id, function: { name, arguments: JSON.stringify(args) } })),
    },
    ...calls.map(({ id, args }) => ({ role: "tool", tool_call_id: id, content: resultFor(args.page) })),
  ]),
  assistant("Done."),
];

interface ChatMessage {
  role: string;
  content: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { arguments: string } }[];
}

/** A request with a line for each text, call and result. A summary's words are the model's own, so only its place counts. */
function linesOf(messages: ChatMessage[]): string[] {
  return messages.flatMap(({ role, content, tool_call_id: id, tool_calls: calls }) => {
    if (calls?.length) return calls.map((call) => `call ${call.id} ${call.function.arguments}`);
    return role === "tool" ? `result ${id} ${content}` : `${role} ${/summary/.test(content!) ? "summary" : content}`;
  });
}

async function replayedRequests(policy: Policy): Promise<string[][]> {
  const conversation = load(RECORDING);
  const details = await Promise.all(conversation.calls.map(({ number }) => inspectCall(conversation, policy, number)));
  return details.map(({ after }) => linesOf(after.messages as ChatMessage[]));
}

/** Runs `code` as the policy of a real agent. Gives each request of its scripted model as Chat Completions messages. */
async function requestsIn(agent: string, code: string): Promise<ChatMessage[][]> {
  const folder = scratchFolder({
    "policy.mjs": code,
    "agent.mjs": fs.readFileSync(packageFile(`test/simulator/agents/${agent}.mjs`), "utf8"),
  });
  fs.symlinkSync(packageFile("node_modules"), path.join(folder, "node_modules"), "junction");
  const loaded = await Promise.all(
    ["agent.mjs", "policy.mjs"].map((file) => import(pathToFileURL(path.join(folder, file)).href)),
  );
  const [{ run }, policy] = loaded as [{ run: (...args: unknown[]) => Promise<ChatMessage[][]> }, unknown];
  return run(policy, SCRIPT, resultFor);
}

async function assertMatchesReplay(
  agent: string,
  target: string,
  policy: Policy,
  measuredOn?: Conversation[],
): Promise<void> {
  const real = await requestsIn(agent, (await exportPolicy(policy, targetNamed(target), measuredOn)).text);
  const replayed = await replayedRequests(policy);
  assert.notDeepEqual(replayed, await replayedRequests({}));
  assert.deepEqual(real.map(linesOf), replayed);
}

describe("an export in the real library sends what the replay does, call by call", () => {
  // Each size lies between two numbers of whole results, by either count.
  const counter = "estimate";
  const clear = { trigger_tokens: 4950, keep: 2 };
  const withInputs = { trigger_tokens: 6950, keep: 1, inputs: true, exclude: ["plan", HOSTILE] };

  const langchain: Record<string, Policy> = {
    clearing: { clear_tool_results: clear },
    "clearing with inputs, but for some tools": { clear_tool_results: withInputs },
    summarising: { summarize: { trigger_tokens: 4950, keep_messages: 3, summary_tokens: 20 } },
    trimming: { trim: { max_tokens: 3900 } },
    "trimming below the newest exchange": { trim: { max_tokens: 1500 } },
    "clearing, then trimming": { clear_tool_results: { trigger_tokens: 6950, keep: 2 }, trim: { max_tokens: 900 } },
  };
  for (const [name, policy] of Object.entries(langchain)) {
    it(`LangChain JS, ${name}`, () => assertMatchesReplay("langchain", "langchain-js", { ...policy, counter }));
  }

  for (const keys of [clear, withInputs, { ...clear, keep: 0 }]) {
    for (const sticky of [true, false]) {
      const policy: Policy = { counter, clear_tool_results: { ...keys, sticky } };
      it(`the AI SDK, keeping ${keys.keep}, sticky: ${sticky}`, () => assertMatchesReplay("aiSdk", "ai-sdk", policy));
    }
  }

  // Here a result has 800 tokens, where the libraries count 1,000.
  for (const [agent, target] of [
    ["langchain", "langchain-js"],
    ["aiSdk", "ai-sdk"],
  ] as const) {
    it(`${target}, with a size in another counter's tokens`, () =>
      assertMatchesReplay(agent, target, { clear_tool_results: { trigger_tokens: 4600, keep: 2 } }, [load(RECORDING)]));
  }
});

describe("an export", () => {
  const warnings = async (policy: Policy, target: string): Promise<string> =>
    (await exported(policy, target)).warnings.join("\n");

  it("names each key that its target cannot carry, and a value that it has no setting for", async () => {
    const policy: Policy = {
      keep_recent_turns: 2,
      guard: null,
      tier: null,
      cache: { read: 1 },
      clear_tool_results: {},
    };
    assert.match(await warnings(policy, "langchain-js"), /cannot carry keep_recent_turns, guard, so/);
    assert.doesNotMatch(await warnings(policy, "langchain-js"), /sticky/);
    assert.match(await warnings(policy, "langchain-python"), /cannot carry clear_tool_results.sticky: true/);
    assert.match(await warnings({ agents: { a: { trim: { max_tokens: 5 } } } }, "harnest"), /cannot carry trim/);
    assert.match(await warnings({}, "ai-sdk"), /the export does nothing/);
  });

  it("warns where the target counts differently, and only there", async () => {
    assert.match(await warnings({ max_input_tokens: 9 }, "harnest"), /counts tokens differently/);
    assert.equal(await warnings({ max_input_tokens: 9, counter: "estimate" }, "harnest"), "");
    assert.match(
      await warnings({ clear_tool_results: {}, counter: "estimate" }, "anthropic"),
      /counts tokens differently/,
    );
    assert.doesNotMatch(await warnings({ clear_tool_results: {} }, "anthropic"), /differently/);
  });

  const figureFor = async (policy: Policy, target: string, recording: unknown): Promise<number> => {
    const { warnings } = await exportPolicy(policy, targetNamed(target), [load(recording)]);
    return Number(/has ([\d,]+) for/.exec(warnings.join())![1]!.replaceAll(",", ""));
  };
  const assertNear = (figure: number, expected: number): void =>
    assert.ok(Math.abs(figure / expected - 1) < 0.02, `${figure} against ${expected}`);

  it("gives Harnest the size that its own estimate comes to", async () => {
    const recording = [user(words(4000)), assistant("ok")];
    const peak = async (policy: Policy): Promise<number> => (await replayed(recording, policy)).totals.peak_before;
    const figure = await figureFor({ max_input_tokens: await peak({}) }, "harnest", recording);
    assertNear(figure, await peak({ counter: "estimate" }));
  });

  it("takes an unrecorded system prompt for a fixed size, which Harnest counts and LangChain does not", async () => {
    // A prompt of 20,000 tokens, and messages of 1,000 tokens that each library counts as 1,250.
    const recording = [1, 2, 3].flatMap((turn) => [user(words(1000)), assistant("", used(20_000 + 1008 * turn))]);
    assertNear(await figureFor({ max_input_tokens: 60_000 }, "harnest", recording), 70_000);
    assertNear(await figureFor({ trim: { max_tokens: 60_000 } }, "langchain-js", recording), 50_000);
  });

  it("converts a size by the usual share where it has no recording, and says that this is an estimate", async () => {
    const { text, warnings } = await exported({ clear_tool_results: { trigger_tokens: 90_000 } }, "langchain-js");
    assert.match(text, /trigger: \{ tokens: 61200 \}/);
    assert.match(warnings.join(), /has 61,200 for clear_tool_results.trigger_tokens \(90,000\). That is an estimate/);
  });

  it("refuses a trigger that Anthropic's API would", async () => {
    await assert.rejects(exported({ summarize: { trigger_tokens: 49_999 } }, "anthropic"), /less than 50,000/);
    assert.match((await exported({ summarize: { trigger_tokens: 50_000 } }, "anthropic")).text, /"value": 50000/);
  });

  it("gives Anthropic's fields with the defaults filled in", async () => {
    const { text } = await exported({ clear_tool_results: { exclude: [HOSTILE] } }, "anthropic");
    const edit = {
      type: "clear_tool_uses_20250919",
      trigger: { type: "input_tokens", value: 100_000 },
      keep: { type: "tool_uses", value: 3 },
      clear_tool_inputs: false,
      exclude_tools: [HOSTILE],
    };
    assert.deepEqual(JSON.parse(text), { context_management: { edits: [edit] } });
  });

  it("keeps names as text in Python", async () => {
    const policy: Policy = {
      enforce: true,
      tier: "small",
      allowed_tools: ['a"\nb'],
      agents: { "*": { max_model_calls: 2 }, writer: null },
    };
    const { text } = await exported(policy, "harnest");
    assert.match(text, /TokenPolicy\(\n {4}enforce=True,\n {4}context_window=8000,\n.* in \["a\\"\\nb"\]\],\n\)/);
    assert.match(text, /None: TokenPolicy\([^]*max_model_calls=2[^]*"writer": None/);
    const langchain = await exported({ clear_tool_results: { exclude: ['a"\nb'], inputs: true } }, "langchain-python");
    assert.match(langchain.text, /clear_tool_inputs=True,\n +exclude_tools=\["a\\"\\nb"\],/);
  });
});
