// What made the fit drift on long Claude Code sessions, each in a session whose true sizes are known.
import assert from "node:assert/strict";
import { calibratedCounter } from "../../server/src/simulator/counters/calibrated";
import type { CounterFit } from "../../shared/src/replay";
import { claude, claudeReplies, claudeSays } from "../recordings/samples";
import { load, words } from "../support/recordings";

interface Quirks {
  model?: string;
  /** Tokens that enter the prompt unrecorded before a turn. */
  injected?: (turn: number) => number;
  missingHistory?: number;
  compactAt?: number;
  /** A thinking block for each response, and the tokens that it adds to later prompts. */
  thinking?: (turn: number) => [block: object, tokens: number];
}

function fitOf({ model = "claude-opus-4-6", injected, missingHistory = 0, compactAt, thinking }: Quirks): CounterFit {
  const records: object[] = [];
  for (let turn = 0, size = 5000 + missingHistory; turn < 80; turn++) {
    let parent = turn > 0 || missingHistory > 0 ? `a${turn - 1}` : null;
    if (turn === compactAt) {
      records.push(claude((parent = "compaction"), null, "system", { subtype: "compact_boundary" }));
      size = 5000;
    }
    const length = 20 + ((turn * 173) % 200);
    size += 40 + length + (injected?.(turn) ?? 0);
    const [block, kept = 0] = thinking?.(turn) ?? [];
    const content = [...(block ? [block] : []), { type: "text", text: words(10) }];
    const usage = { input_tokens: size, output_tokens: 10 };
    records.push(
      claudeSays(`u${turn}`, parent, words(length)),
      claudeReplies(`a${turn}`, `u${turn}`, content, { model, usage }),
    );
    size += 50 + kept;
  }
  return calibratedCounter(load(...records), ({ preamble }) => preamble).fit!;
}

describe("the fit on a long session", () => {
  const cases: Record<string, Quirks> = {
    "a reminder every few turns": { injected: (turn) => (turn % 4 === 3 ? 500 : 0) },
    "files that a compaction brings back": { compactAt: 45, injected: (turn) => (turn === 45 ? 9000 : 0) },
    "a start midway": { missingHistory: 100_000, compactAt: 45 },
    "thinking that only its signature holds": {
      thinking: (turn) => [{ type: "thinking", thinking: "", signature: "x".repeat(232 + 48 * turn) }, 10 * turn],
    },
    "thinking that an older model drops": {
      model: "claude-sonnet-4-5",
      thinking: (turn) => [{ type: "thinking", thinking: words(10 * turn) }, 0],
    },
  };
  for (const [name, quirks] of Object.entries(cases)) {
    it(`is within 5% with ${name}`, () => {
      const { median_percent: median } = fitOf(quirks).error!;
      assert.ok(median < 5, `${median}% off`);
    });
  }

  it("does not take missing history for the agent's own overhead", () => {
    assert.ok(Math.abs(fitOf({ missingHistory: 100_000, compactAt: 45 }).overhead - 5000) < 100);
  });
});
