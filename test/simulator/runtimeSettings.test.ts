import assert from "node:assert/strict";
import fc from "fast-check";
import { inputDollars } from "../../server/src/prices/prices";
import { digestOf } from "../../server/src/recordings/digest/digest";
import { TextCounts } from "../../server/src/recordings/digest/textCounts";
import { EXPECTED } from "../../server/src/simulator/runtime/assumptions";
import { replaySizes } from "../../server/src/simulator/runtime/replaySizes";
import type { SizedCall, SizedThread } from "../../server/src/simulator/runtime/sizes";
import { threadsOf } from "../../server/src/simulator/runtime/threads";
import type { Plan } from "../../shared/src/plan";
import type { ReplayReport } from "../../shared/src/replay";
import { claudeSession, type Step } from "../support/claudeSession";
import { load } from "../support/recordings";
import { numberedLines } from "../support/samples";
import { runCli, scratchFolder } from "../support/scratch";

const RATES = { input: 1, cacheRead: 0.1, cacheWrite: 1.25, cacheWriteHour: 2, output: 5 };

/** Prompts of these sizes, each cached as far as the last. A smaller one follows a compaction. */
function thread(sizes: number[], more: (index: number) => Partial<SizedCall> = () => ({})): SizedThread {
  const calls = sizes.map((input, index): SizedCall => {
    const last = sizes[index - 1];
    const cacheRead = last && last <= input ? last : 0;
    return {
      ...{ number: index + 1, usage: { input, cacheRead, cacheWrite: input - cacheRead, cacheWriteHour: 0 } },
      ...{
        standing: 10_000,
        output: 0,
        gapMs: 0,
        breaksCache: false,
        results: [],
        isBilled: true,
        ratesAt: () => RATES,
      },
      ...{ restart: !last ? "start" : last > input ? "compaction" : undefined, ...more(index) },
    };
  });
  return { isMain: true, calls };
}

describe("a replay of sizes", () => {
  it("gives the bill where nothing changes, whatever the cache missed", () => {
    const call = fc.record({
      growth: fc.nat(9000),
      held: fc.double({ min: 0, max: 1, noNaN: true }),
      isHour: fc.boolean(),
    });
    const property = fc.property(fc.array(call, { minLength: 1, maxLength: 20 }), (calls) => {
      let size = 20_000;
      const usages = calls.map(({ growth, held, isHour }) => {
        const cacheRead = Math.floor(held * size);
        const cacheWrite = (size += growth) - cacheRead;
        return { input: size, cacheRead, cacheWrite, cacheWriteHour: isHour ? cacheWrite : 0 };
      });
      const { dollars } = replaySizes(
        thread(
          usages.map(({ input }) => input),
          (index) => ({ usage: usages[index] }),
        ),
        { fewer: 0 },
        EXPECTED,
      );
      assert.ok(Math.abs(dollars - usages.reduce((sum, usage) => sum + inputDollars(usage, RATES), 0)) < 0.01);
    });
    fc.assert(property, { seed: 5 });
  });

  it("charges a compaction its summary, the new prompt and the reading that follows", () => {
    const { dollars, compactions } = replaySizes(thread([90_000, 110_000]), { fewer: 0, compactAt: 100_000 }, EXPECTED);
    const summary = 90_000 * 0.1 + 20_000 + 4000 * 5;
    const [prompt, catchingUp] = [10_000 * 0.1 + 24_000 * 1.25, 2 * (34_000 * 0.1 + 150 * 5)];
    assert.deepEqual([dollars, compactions], [90_000 * 1.25 + summary + prompt + catchingUp, 1]);
  });

  it("compacts a Gemini CLI session only where the user spoke", () => {
    const tokens = (input: number): object => ({ input, output: 1, cached: 0 });
    const result = [{ functionResponse: { id: "t", name: "look", response: { output: "Seen." } } }];
    const session = load(
      { sessionId: "s", projectHash: "p" },
      { id: "1", type: "user", content: "Go." },
      { id: "2", type: "gemini", tokens: tokens(90_000), toolCalls: [{ id: "t", name: "look", args: {}, result }] },
      { id: "3", type: "gemini", tokens: tokens(110_000), content: "Gone." },
      { id: "4", type: "user", content: "Again." },
      { id: "5", type: "gemini", tokens: tokens(120_000), content: "Done." },
    );
    const [main] = threadsOf(
      digestOf(session, new TextCounts()),
      () => () => RATES,
      () => true,
    );
    const soFar: number[] = [];
    replaySizes(main!, { fewer: 0, compactAt: 100_000 }, EXPECTED, (_call, { compactions }) => soFar.push(compactions));
    assert.deepEqual(soFar, [0, 0, 1]);
  });

  it("takes back a recorded compaction that a larger window avoids, but not one that the user asked for", () => {
    const sizes = (restart: SizedCall["restart"]): number[] => {
      const prompts: number[] = [];
      const recorded = thread([160_000, 30_000, 70_000], (index) => (index === 1 ? { restart } : {}));
      replaySizes(recorded, { fewer: 0, compactAt: 500_000 }, EXPECTED, (_call, _soFar, prompt) =>
        prompts.push(prompt),
      );
      return prompts;
    };
    assert.deepEqual(sizes("compaction"), [160_000, 160_000, 200_000 - EXPECTED.readAgain]);
    assert.deepEqual(sizes("requested"), [160_000, 30_000, 70_000]);
  });

  it("bridges only a break of up to an hour with the one-hour cache, and misses one with the five-minute cache", () => {
    const cold = { input: 20_000, cacheRead: 0, cacheWrite: 20_000, cacheWriteHour: 0 };
    const after = (minutes: number, cacheLife: "5m" | "1h", usages: SizedCall["usage"][]): number => {
      const recorded = thread([20_000, 20_000], (index) => ({ usage: usages[index], gapMs: index * minutes * 60_000 }));
      return replaySizes(recorded, { fewer: 0, cacheLife }, { ...EXPECTED, hourMisses: 0 }).dollars;
    };
    assert.deepEqual([after(59, "1h", [cold, cold]), after(61, "1h", [cold, cold])], [42_000, 80_000]);
    const warm = [
      { ...cold, cacheWriteHour: 20_000 },
      { ...cold, cacheRead: 20_000, cacheWrite: 0 },
    ];
    assert.deepEqual([after(4, "5m", warm), after(6, "5m", warm)], [27_000, 50_000]);
  });

  it("saves less by a cap, the more of it is fetched again", () => {
    const results = [{ tool: "Bash", characters: 80_000, tokens: 20_000 }];
    const recorded = thread([20_000, 40_000], (index) => (index === 1 ? { results } : {}));
    const caps = [{ tools: /Bash/, unit: "characters" as const, most: 8000 }];
    const [never, half] = [0, 0.5].map(
      (fetchedBack) => replaySizes(recorded, { fewer: 0, caps }, { ...EXPECTED, fetchedBack }).dollars,
    );
    assert.deepEqual([never, half! - never!], [25_000 + 2000 + 2000 * 1.25, 9000 * 1.25 + 0.5 * (2000 + 750)]);
  });
});

describe("a coding agent as a target", () => {
  const steps = Array.from({ length: 80 }, (_, index): Step => ({
    ...{
      model: "claude-opus-4-7",
      use: ["Bash", { command: `cat src/f${index}.ts` }],
      result: numberedLines(1200, `f${index}`),
    },
    ...(index === 0 ? { write: 20_000 } : { read: 15_000 + 5000 * index, write: 5000 }),
  }));
  const root = scratchFolder({ "s.jsonl": claudeSession(steps), "CLAUDE.md": "Be brief.\n" });
  const withPolicy = (runtime: object, more = {}): string =>
    `${scratchFolder({ "p.json": JSON.stringify({ runtime, ...more }) })}/p.json`;

  it("has one figure in plan and in simulate", () => {
    const plan = JSON.parse(runCli(root, "plan", "s.jsonl", "--format", "json").stdout) as Plan;
    const sizeOf = (key: string): number | undefined =>
      plan.steps.find(({ id }) => id.endsWith(key))?.curve!.find(({ isChosen }) => isChosen)!.size;
    const policy = withPolicy({ compact_at: sizeOf("autoCompactWindow"), shell_chars: sizeOf("bashOutputMaxChars") });
    const { totals } = (
      JSON.parse(runCli(root, "simulate", "s.jsonl", "--policy", policy, "--format", "json").stdout) as ReplayReport
    ).transcripts[0]!;
    assert.equal((totals.dollars_before! - totals.dollars_after!).toFixed(4), plan.saves!.dollars.toFixed(4));
    assert.ok(plan.saves!.dollars > 1 && totals.peak_after < totals.peak_before / 2);
  });

  it("is tuned to fit, with its settings shown", () => {
    const { stdout } = runCli(root, "tune", "s.jsonl", "--fit", "150000", "--for", "claude-code");
    const [size, window] = [/^ {2}compact_at: (\d+)/m, /^# +"autoCompactWindow": (\d+)/m].map((pattern) =>
      Number(pattern.exec(stdout)![1]),
    );
    assert.ok(size! <= 150_000 && window === size! + 33_000, stdout);
  });

  it("is exported in its own terms, and what it would ignore is an error", () => {
    const policy = withPolicy({ compact_at: 120_000, cache_life: "1h", output_chars: 9600 });
    const [claude, codex] = ["claude-code", "codex"].map((target) => runCli(root, "export", policy, "--to", target));
    assert.deepEqual(JSON.parse(claude!.stdout), { autoCompactWindow: 153_000, promptCacheTtl: "1h" });
    assert.equal(codex!.stdout, "model_auto_compact_token_limit = 120000\ntool_output_token_limit = 2000\n");
    assert.match(codex!.stderr, /cannot carry runtime\.cache_life/);
    assert.match(
      runCli(root, "export", withPolicy({ compact_at: 50_000 }), "--to", "claude-code").stderr,
      /ignores less than 67,000/,
    );
    assert.match(
      runCli(root, "export", withPolicy({}, { trim: { max_tokens: 9 } }), "--to", "pi").stderr,
      /a coding agent has no trim/,
    );
  });
});
