import assert from "node:assert/strict";
import { listSettings, mergeSettings, withSetting } from "../../shared/src/settingsTree";

describe("a tree of settings", () => {
  it("sets and removes a nested key without touching the original", () => {
    const original = { guard: { maxPercent: 80 } };
    assert.deepEqual(withSetting(original, ["guard", "maxPercent"], undefined), { guard: {} });
    assert.deepEqual(withSetting(original, ["memory", "top_k"], 0), { ...original, memory: { top_k: 0 } });
    assert.deepEqual(original, { guard: { maxPercent: 80 } });
  });

  it("takes a tool named __proto__ for a name like any other", () => {
    const settings = withSetting({}, ["tool_limits", "__proto__", "max_rows"], 1);
    assert.deepEqual(listSettings(settings), ["tool_limits.__proto__.max_rows: 1"]);
  });

  it("keeps the changes of both the file and the panel, and the file's where they clash", () => {
    const base = { turns: 6, chars: 100, enforce: true, guard: { maxPercent: 90 } };
    const file = { turns: 2, chars: 100, guard: { maxPercent: 50 } };
    const panel = { turns: 9, enforce: true, tier: "small", guard: { maxPercent: 90, maxRunTokens: 7 } };
    assert.deepEqual(mergeSettings(base, file, panel), {
      turns: 2,
      tier: "small",
      guard: { maxPercent: 50, maxRunTokens: 7 },
    });
  });
});
