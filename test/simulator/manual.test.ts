import assert from "node:assert/strict";
import fs from "node:fs";
import { parse } from "yaml";
import { packageFile } from "../../server/src/packageFiles";
import { loadStrategies } from "../../server/src/simulator/strategies";
import { strategyModulesOf, policySchema } from "../../server/src/simulator/policy";
import { assistant, replayed, user } from "../support/recordings";
import { scratchFolder } from "../support/scratch";

describe("docs/policies.md", () => {
  const page = fs.readFileSync(packageFile("docs/policies.md"), "utf8");
  const blocks = (language: string): string[] =>
    page.match(new RegExp(`(?<=\`\`\`${language}\n)[^]*?(?=\`\`\`)`, "g")) ?? [];

  it("has valid examples", () => {
    assert.ok(blocks("yaml").length > 0);
    for (const block of blocks("yaml")) policySchema.parse(parse(block));
  });

  it("has a strategy module that runs", async () => {
    const policy = { strategies: "s.mjs", observe: false };
    const strategies = await loadStrategies(strategyModulesOf(policy), scratchFolder({ "s.mjs": blocks("js")[0]! }));
    const tools = ["a", "b", "c", "d"].map((name) => ({ function: { name } }));
    const { counter, calls } = await replayed({ tools, messages: [user("go"), assistant("A")] }, policy, {
      strategies,
    });
    assert.deepEqual([counter, calls[0]!.tools_removed], ["count_tokens", 1]);
  });
});
