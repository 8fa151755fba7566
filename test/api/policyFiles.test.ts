import assert from "node:assert/strict";
import { readPolicy, writePolicy } from "../../server/src/api/policyFiles";

describe("the panel's policy files", () => {
  const path = "/project/a.token-policy.yaml";

  it("reads a file as it was saved or typed, and saves it back unchanged", () => {
    const text = "\uFEFF---\r\ntier: Small  # cheap\r\n\r\nguard:\r\n";
    const policy = readPolicy({ path, text });
    assert.deepEqual(policy, { tier: "Small", guard: null });
    assert.equal(writePolicy({ policy, policyFolder: "/project", into: { path, text } }), text);
  });

  it("names the line and the nearest key of a bad file", () => {
    assert.throws(() => readPolicy({ path, text: "\nkeep_recent_turn: 2" }), /yaml:2: .*"keep_recent_turns"/);
  });

  it("writes neither a bad policy nor over a file that is no policy", () => {
    const write = (keep_recent_turns: number, text: string): string =>
      writePolicy({ policy: { keep_recent_turns }, policyFolder: "/project", into: { path, text } });
    assert.throws(() => write(0, ""), /keep_recent_turns is 0/);
    assert.throws(() => write(2, "services: { web: {} }"), /yaml:1: Unknown key "services"/);
    assert.throws(() => write(2, "enforce: [tru"), /a\.token-policy\.yaml:1/);
    assert.throws(() => write(2, "# caf\uFFFD"), /not UTF-8/);
  });

  it("keeps strategy modules within reach when the policy moves to another folder", () => {
    const policy = { strategies: "./s.mjs", agents: { writer: { strategies: "w.mjs" } } };
    const into = { path: "c:\\project\\policies\\b.token-policy.yaml", text: "" };
    assert.equal(
      writePolicy({ policy, policyFolder: "C:\\project", into }),
      "strategies: ../s.mjs\nagents:\n  writer:\n    strategies: ../w.mjs\n",
    );
  });
});
