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
import { tune } from "../../server/src/simulator/tuner/tune";
import { bindingModel } from "../support/boundThinking";
import { projectWithPackages } from "../support/mcpServers";
import { load, replayed } from "../support/recordings";

const [MODEL, STEPS] = ["claude-opus-5-6", 10];
const CLEAR: Policy = { counter: "estimate", clear_tool_results: { trigger_tokens: 4950, keep: 2 } };

/** The run of `agents/claude.mjs`. Its signatures stand for 1,000 tokens of thinking each. */
function recording(model = MODEL): object[] {
  const signature = "s".repeat(5032);
  const steps = Array.from({ length: STEPS }, (_, step) => {
    const [id, page] = [`c${step}`, step + 1];
    const content = [
      { type: "thinking", thinking: "Next.", signature },
      { type: "tool_use", id, name: "read", input: { page } },
    ];
    const result = { type: "tool_result", tool_use_id: id, content: `page ${page}`.padEnd(4000, " word") };
    return [
      { role: "assistant", model, content, usage: { input_tokens: 500 + 1900 * step, output_tokens: 9 } },
      { role: "user", content: [result] },
    ];
  });
  return [{ role: "user", content: "Go." }, ...steps.flat()];
}

/** Without signatures, which the `estimate` counter would count. */
const unsigned = (model?: string): Conversation =>
  load(JSON.parse(JSON.stringify(recording(model)).replace(/s{99,}/g, "")));

async function thoughtsInReplay(policy: Policy, conversation = unsigned()): Promise<number[]> {
  const calls = await Promise.all(conversation.calls.map(({ number }) => inspectCall(conversation, policy, number)));
  return calls.map(({ after }) => JSON.stringify(after.messages).split('"type":"thinking"').length - 1);
}

async function thoughtsIn(agent: string, code: string): Promise<number[]> {
  const agents = fs.readFileSync(packageFile("test/simulator/agents/claude.mjs"), "utf8");
  const folder = projectWithPackages({ "policy.mjs": code, "agents.mjs": agents });
  const imported = (file: string): Promise<Record<string, (...args: unknown[]) => Promise<void>>> =>
    import(pathToFileURL(path.join(folder, file)).href) as never;
  const model = await bindingModel(STEPS);
  await (
    await imported("agents.mjs")
  )[agent]!(await imported("policy.mjs"), model.url, MODEL).finally(() => model.close());
  return model.thoughts;
}

describe("a model that binds its thinking to what came before", () => {
  const CASES: [agent: string, target: string, name: string, policy: Policy][] = [
    ["aiSdk", "ai-sdk", "clearing", CLEAR],
    ["langchain", "langchain-js", "clearing", CLEAR],
    ["langchain", "langchain-js", "trimming", { counter: "estimate", trim: { max_tokens: 3900 } }],
    [
      "langchain",
      "langchain-js",
      "summarising",
      { counter: "estimate", summarize: { trigger_tokens: 4950, keep_messages: 3, summary_tokens: 20 } },
    ],
  ];
  for (const [agent, target, name, policy] of CASES) {
    it(`goes on past ${name} in ${target}, with the thinking that the replay keeps`, async () => {
      const { text } = await exportPolicy(policy, targetNamed(target));
      await assert.rejects(thoughtsIn(agent, text.replace("claude-", "other-")), /another conversation/);
      // A block before the first edit still holds. The replay lets it go too.
      const [real, expected] = [await thoughtsIn(agent, text), await thoughtsInReplay(policy)];
      const first = name === "clearing" ? 1 : 0;
      assert.deepEqual(
        real,
        expected.map((count, call) => (count === call ? count : count + first)),
      );
    });
  }

  it("keeps its thinking in a replay under an edit that never moves, or one on the server, as other models do", async () => {
    const all = Array.from({ length: STEPS }, (_, call) => call);
    assert.deepEqual(await thoughtsInReplay({ max_tool_result_chars: 500 }), all);
    assert.deepEqual(await thoughtsInReplay({ ...CLEAR, keep_thinking: true }), all);
    assert.deepEqual(await thoughtsInReplay(CLEAR, unsigned("claude-opus-4-7")), all);
    const { policy } = await tune([unsigned()], {
      fit: 6000,
      target: targetNamed("anthropic"),
      base: { counter: "estimate" },
    });
    assert.equal(policy.keep_thinking, true);
  });

  it("is not billed for the thinking that only a signature shows", async () => {
    const policy = { clear_tool_results: { trigger_tokens: 9000, keep: 2 } };
    const sixth = async (keep_thinking: boolean): Promise<number> =>
      (await replayed(recording(), { ...policy, keep_thinking })).calls[5]!.input_after.tokens;
    const saved = (await sixth(true)) - (await sixth(false));
    assert.ok(Math.abs(saved - 5000) < 50, String(saved));
  });
});
