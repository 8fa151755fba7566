import assert from "node:assert/strict";
import { numberedLines, skillFile } from "../support/samples";
import { runCli, scratchFolder } from "../support/scratch";

describe("report", () => {
  const table = `| Route | Returns |\n| --- | --- |\n${numberedLines(60, "| GET /things | thing")}`;
  const root = scratchFolder({
    "CLAUDE.md": `# Shop\n\nRun the tests.\n\n## API reference\n\n${table}`,
    ".claude/skills/review/SKILL.md": skillFile(numberedLines(500), "tools: [Read]\n"),
    ".claude/agents/plan.md": skillFile("You plan.\n", "", "Plans the work with care. ".repeat(60)),
    "legacy/SKILL.md": Buffer.from("Café", "latin1"),
  });

  it("leads with each account's standing cost, then what would save most", () => {
    const { status, stdout } = runCli(root, "report", "--tier", "small");
    assert.equal(status, 0);
    assert.match(
      stdout,
      /^Tokens on every call\n +[\d,]+ {2}Claude Code \([\d.]+% of 8,000, on top of its own [\d,]+\)/,
    );
    assert.match(
      stdout,
      /What would save most.*\n +\d+ {2}Move reference matter out of CLAUDE\.md.*\n +context-budget plan --apply text\/CLAUDE\.md\/reference\n/,
    );
    assert.match(stdout, /legacy\/SKILL\.md is left out: .*UTF-8[^]*--user adds them/);
  });

  it("gives advice on a nested project that check and fix bear out from the same folder", () => {
    const folder = scratchFolder({
      ".git/HEAD": "",
      "shop/context-budget.yaml": "budgets:\n  overhead: { tokens: 500 }\n",
      "shop/CLAUDE.md": `# Shop\n\nRun the tests.\n\n## API reference\n\n${table}`,
    });
    assert.match(
      runCli(folder, "report", "shop").stdout,
      /cd shop && context-budget plan --apply text\/CLAUDE\.md\/reference/,
    );
    assert.match(runCli(folder, "check", "shop").stdout, /oversized-overhead/);
    assert.match(
      runCli(folder, "fix", "--instructions", "shop/CLAUDE.md").stdout,
      /\+ shop\/agent-docs\/api-reference/,
    );
    assert.doesNotMatch(runCli(folder, "check", "shop").stdout, /oversized-overhead/);
  });

  it("lists every item with --all, and says where only some paths are counted", () => {
    const { stdout } = runCli(root, "report", "--all", "--tokenizer", "o200k_base");
    assert.match(stdout, /Loads on activation: 2,000 tokens, 1\.0% of 200,000[^]*not in the workspace: Read/);
    assert.doesNotMatch(stdout, /Only the paths given/);
    assert.match(runCli(root, "report", ".claude").stdout, /Note: Only the paths given are counted/);
  });

  it("lists agents before loose tools, and tells those of one name apart", () => {
    const agent = 'from agents import Agent\nAgent(name="helper", instructions="Help.")';
    const agents = ["a", "b", "c", "d"].map((name) => [`${name}.py`, agent] as const);
    const loose = { "t.py": 'from agents import function_tool\n@function_tool\ndef find(): "Find it."' };
    const { stdout } = runCli(scratchFolder({ ...Object.fromEntries(agents), ...loose }), "report");
    assert.match(stdout, /(helper \(agent in [a-d]\.py, .*\n.*){4}t\.py \(tools/);
  });

  it("lists an agent of which the source tells nothing, and not as zero", () => {
    const folder = scratchFolder({ "a.py": 'from agents import Agent\nAgent(name="a", instructions=fetch())' });
    assert.match(runCli(folder, "report").stdout, /unknown {2}a \(agent, not told[^]*Not counted: .*fetch.*capture/);
  });

  it("stays within 80 lines however many accounts there are", () => {
    const agents = Array.from({ length: 90 }, (_, n) => [`a${n}/AGENT.md`, "Be brief.\n"] as const);
    const lines = runCli(scratchFolder(Object.fromEntries(agents)), "report").stdout.split("\n");
    assert.ok(lines.length <= 80 && lines.some((line) => line.includes("and 78 more accounts")), lines.join("\n"));
  });
});
