import assert from "node:assert/strict";
import { check, findingsIn, itemsIn } from "../support/memoryWorkspace";
import { numberedLines, skillFile, staticContext, toolModule } from "../support/samples";

const mcpServer = (code: string): string =>
  `from typing import Literal\nfrom mcp.server.fastmcp import FastMCP\nserver = FastMCP("s")\n@server.tool()\n${code}`;

describe("oversized-docstring", () => {
  it("allows 20 lines, and sits on a longer docstring", async () => {
    const files = { "a.py": toolModule("fits", numberedLines(20)), "b.py": toolModule("over", numberedLines(21)) };
    assert.deepEqual(await check(files), ["error oversized-docstring b.py:5 21/20 lines"]);
  });
});

describe("a docstring that an explicit description replaces", () => {
  it("is not reported", async () => {
    const module = toolModule("look", numberedLines(21)).replace("@tool", '@tool(description="Look it up.")');
    assert.deepEqual(await check({ "a.py": module }), []);
  });
});

describe("oversized-tool", () => {
  it("counts the schema of a tool with a one-line description", async () => {
    const regions = Array.from({ length: 150 }, (_, n) => `"region-${n}"`).join(", ");
    const [finding] = await findingsIn({ "s.py": mcpServer(`def move(to: Literal[${regions}]):\n    "Move it."\n`) });
    assert.deepEqual([finding!.rule, finding!.source.slice(finding!.span)], ["oversized-tool", "move"]);
    assert.match(finding!.message, /The schema takes \d+/);
  });

  const longDescription = {
    "s.py": mcpServer(`def ask():\n    """${"word".padEnd(16_384, " and")}${"LOST".repeat(238)}"""\n`),
    "context-budget.yaml": "budgets: { tool: { tokens: null } }",
  };

  it("sits where Claude Code cuts an MCP description", async () => {
    const [finding] = await findingsIn({ ...longDescription, ".mcp.json": "{}" });
    const { unit, limit, observed } = finding!.excess!;
    assert.deepEqual([unit, limit, observed], ["chars", 16_384, 17_336]);
    assert.equal(finding!.source.slice(finding!.span), `${"LOST".repeat(238)}"""`);
  });

  it("applies no cap of a runtime that the workspace does not show", async () => {
    assert.deepEqual(await check(longDescription), []);
  });
});

describe("missing-tool-help", () => {
  const tools = {
    "a.py": toolModule("plain", "Summary.\n\nDetail."),
    "b.py": toolModule("pointing", "Summary.\n\nFull usage: tool_help('pointing')."),
    "c.py": toolModule("brief", "Summary."),
  };

  it("hints only where the workspace has the tool", async () => {
    assert.deepEqual(await check(tools), []);
    assert.deepEqual(await check({ ...tools, "lib/help.py": toolModule("tool_help", "Help.\n\nMore.") }), [
      "hint missing-tool-help a.py:5",
    ]);
  });
});

describe("oversized-overhead", () => {
  // Each of these takes 300 to 400 tokens, and the budget is 500.
  const text = "word ".repeat(300);
  const small = { "context-budget.yaml": "context_window: 2000\nrules: { duplicate-context: off }" };
  const overheadsIn = async (files: Record<string, string>): Promise<string[]> =>
    (await findingsIn({ ...small, ...files })).map(({ rule, source }) => `${rule} ${source.path}`);
  const OVER = ["oversized-overhead /project/a/SKILL.md"];
  /** With this key the body is a system prompt. */
  const PROMPT = "static_context: []\n";

  it("makes no claim about a body that loads on activation", async () => {
    assert.deepEqual(await overheadsIn({ ".claude/skills/a/SKILL.md": skillFile(text.repeat(3)) }), []);
  });

  it("holds a runtime and a plugin to both budgets, on the largest item", async () => {
    const budgets = { "context-budget.yaml": "context_window: 2000\nbudgets: { overhead: { tokens: 100 } }" };
    const project = { ...budgets, "CLAUDE.md": "@docs/a.md\n", "docs/a.md": numberedLines(150) };
    assert.deepEqual(
      (await findingsIn(project)).map(({ source, excess }) => `${source.path} ${excess?.unit}`),
      ["/project/docs/a.md percent", "/project/docs/a.md tokens"],
    );
    const plugin = {
      ...budgets,
      "p/.claude-plugin/plugin.json": "{}",
      "p/commands/c.md": skillFile("", "", numberedLines(40).replaceAll("\n", " ")),
    };
    assert.match((await findingsIn(plugin))[0]!.message, /^Installing p \(Claude Code plugin\) adds \d+ tokens/);
  });

  it("adds always references to the body, and no others", async () => {
    const files = (mode: string): Record<string, string> => ({
      "a/SKILL.md": skillFile(text, staticContext(mode, "r.md")),
      "a/r.md": text,
    });
    assert.deepEqual([await overheadsIn(files("always")), await overheadsIn(files("on_intent"))], [OVER, []]);
  });

  it("adds the tools in its folder that no nested agent owns", async () => {
    const files = { "a/SKILL.md": skillFile(text, PROMPT), "a/sub/tools/t.py": toolModule("t", text) };
    assert.deepEqual([await overheadsIn(files), await overheadsIn({ ...files, "a/sub/AGENT.md": "" })], [OVER, []]);
  });

  it("adds just the tools that its list names, wherever they are", async () => {
    const tools = { "a/own.py": toolModule("own", text), "lib/shared.py": toolModule("shared", text) };
    assert.deepEqual(
      await overheadsIn({ ...tools, "a/SKILL.md": skillFile(text, `${PROMPT}tools: [shared]\n`) }),
      OVER,
    );
    assert.deepEqual(
      await overheadsIn({ ...tools, "a/SKILL.md": skillFile(text, `${PROMPT}tools: Read, Bash\n`) }),
      [],
    );
  });

  it("knows a Harnest agent and its subagent", async () => {
    const harnestTool = toolModule("look", text).replace("langchain_core.tools", "harnest.agent");
    const files = {
      "h/config.yaml": "spec: { framework: { name: langgraph } }",
      "h/agent.py": "",
      "h/instructions.md": "Be brief.\n",
      "h/tools/look.py": harnestTool,
      "h/subagents/s/agent.py": "",
      "h/subagents/s/instructions.md": text,
      "h/subagents/s/tools/look.py": harnestTool,
    };
    assert.deepEqual(await overheadsIn(files), ["oversized-overhead /project/h/subagents/s/instructions.md"]);
    assert.deepEqual(
      (await itemsIn(files)).map(({ kind, name }) => `${kind} ${name}`),
      ["instructions h", "instructions s", "tool look", "tool look"],
    );
  });
});
