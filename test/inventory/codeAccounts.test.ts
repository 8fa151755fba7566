import assert from "node:assert/strict";
import { itemsOfProject } from "../../server/src/api/findings";
import { gaugesOn } from "../../server/src/api/gauges";
import { projectOf } from "../../server/src/api/project";
import { loadAgentContext } from "../../server/src/inventory/agents/agentContext";
import { tokenizerFor } from "../../server/src/text/tokenizers";
import type { AccountSummary } from "../../shared/src/items";
import { accountsIn, check, itemsIn, memoryWorkspace, ROOT, type Files } from "../support/memoryWorkspace";

const outline = ({ kind, name, items }: AccountSummary): string =>
  `${kind} ${name}: ${items
    .map((item) => (item.kind === "tool" ? item.name : item.kind))
    .sort()
    .join(" ")}`;
const outlines = async (files: Files): Promise<string[]> => (await accountsIn(files)).map(outline).sort();
const labelsOn = async (files: Files, path: string): Promise<string[]> => {
  const workspace = memoryWorkspace(files);
  return (await workspace.settle(() => gaugesOn(workspace, `${ROOT}/${path}`))).map(({ label }) => label);
};

const tool = (decorator: string, name: string): string => `${decorator}\ndef ${name}(order: str):\n    "Look it up."\n`;
const TEXT = "Check the order before you refund it.";
const SHOP: Files = {
  "agent.py": `from agents import Agent, WebSearchTool
from prompt import MAIN
from tools import find
helper = Agent(name="helper", instructions="Help.")
support = Agent(name="support", model="claude-opus-4-7", instructions=MAIN, tools=[find, WebSearchTool()], handoffs=[helper])
`,
  "prompt.py": `MAIN = "${TEXT}"\n`,
  "tools.py": `from agents import function_tool\n${tool("@function_tool", "find")}${tool("@function_tool", "spare")}`,
};

describe("Accounts of agents in code", () => {
  it("gives each agent its prompt and the tools that it lists, and leaves the rest to their file", async () => {
    assert.deepEqual(await outlines(SHOP), [
      "agent helper: prompt",
      "agent support: find prompt transfer_to_helper",
      "tools tools.py: spare",
    ]);
  });

  it("names what it cannot count, and points to capture", async () => {
    const [support, helper] = await accountsIn(SHOP);
    assert.deepEqual(
      [support!.partial, support!.notes],
      [true, ["Not counted: the tool WebSearchTool. To count it all: context-budget capture -- COMMAND"]],
    );
    assert.deepEqual([helper!.partial, helper!.notes], [undefined, []]);
    const [unknown] = await accountsIn({ "a.py": 'from agents import Agent\nAgent(name="a", instructions=fetch())' });
    assert.deepEqual([unknown!.items, unknown!.partial], [[], true]);
    assert.match(unknown!.notes[0]!, /in its prompt, the text of fetch\(…\)/);
  });

  it("counts in the tokens of the model that the code names, unless the configuration says otherwise", async () => {
    const [support] = await accountsIn(SHOP);
    assert.deepEqual(
      [support!.model, ...new Set(support!.items.map(({ tokenizer }) => tokenizer))],
      ["claude-opus-4-7", "claude-4.7"],
    );
    assert.equal(support!.items.find(({ kind }) => kind === "prompt")!.tokens, tokenizerFor("claude-4.7").count(TEXT));
    const [configured] = await accountsIn({ ...SHOP, "context-budget.yaml": "model: gpt-5" });
    assert.deepEqual([configured!.model, configured!.tokenizer], ["gpt-5", "o200k_base"]);
  });

  it("shows a prompt where it is written, and the whole agent where it is made", async () => {
    assert.deepEqual(await labelsOn(SHOP, "prompt.py"), ["Prompt of support"]);
    assert.deepEqual(await labelsOn(SHOP, "agent.py"), ["Whole agent", "Prompt of helper", "transfer_to_helper"]);
    const fromFile = {
      "a.py": 'from agents import Agent\nAgent(name="a", instructions=open("prompts/a.md").read())',
      "prompts/a.md": TEXT,
    };
    assert.deepEqual(await labelsOn(fromFile, "prompts/a.md"), ["Prompt of a"]);
  });

  it("follows an unsaved edit of the prompt, and warns once the agent is too much for the window", async () => {
    const workspace = memoryWorkspace({ ...SHOP, "context-budget.yaml": "tier: small" });
    assert.deepEqual(await check(workspace), []);
    workspace.setBuffer(`${ROOT}/prompt.py`, `MAIN = "${TEXT} " * 400\n`);
    assert.match((await check(workspace)).join(), /^warning oversized-overhead agent\.py:5 [\d.]+\/25 percent$/);
  });

  it("keeps ids apart, and the same through an edit", async () => {
    const text = 'from agents import Agent\nAgent(name="a", instructions="A B")\nAgent(name="a", instructions="B")';
    const ids = async (source: string): Promise<string[]> => (await accountsIn({ "a.py": source })).map(({ id }) => id);
    assert.deepEqual(await ids(text), ["agent:a.py#a", "agent:a.py#a~2"]);
    assert.deepEqual(await ids(`\n\n${text}`), await ids(text));
  });

  it("takes in no file from outside the project", async () => {
    const text = 'from agents import Agent\nAgent(name="a", instructions=open("../private.md").read())';
    assert.deepEqual(await itemsIn({ "a.py": text, "/private.md": TEXT }), []);
  });

  it("names an AI SDK tool by the key that lists it", async () => {
    const files = {
      "a.ts":
        'import { streamText } from "ai";\nimport { findTool } from "./t";\nstreamText({ system: "A", tools: { find: findTool } });',
      "t.ts": 'import { tool } from "ai";\nexport const findTool = tool({ description: "Find." });',
    };
    assert.deepEqual(await outlines(files), ["agent a: find prompt"]);
  });

  it("gives a Pydantic AI agent the tools that other files put on it", async () => {
    const files = {
      "a.py": 'from pydantic_ai import Agent\nshop = Agent("m")',
      "t.py": `from a import shop\n${tool("@shop.tool_plain", "find")}`,
    };
    assert.deepEqual(await outlines(files), ["agent shop: find"]);
  });

  it("supplies a replay with the last agent of a file", async () => {
    const { name, system, tools } = await loadAgentContext(memoryWorkspace(SHOP), `${ROOT}/agent.py`);
    assert.deepEqual([name, system, tools.map((each) => each.name)], ["support", TEXT, ["find", "transfer_to_helper"]]);
  });
});

describe("Accounts of MCP servers' source", () => {
  const server = (name: string): string =>
    `from fastmcp import FastMCP\n${name} = FastMCP("${name}", instructions="Use me.")\n`;

  it("gathers the tools that are registered on each, and those that it mounts", async () => {
    const files = {
      "main.py": `from shop import shop\n${server("main")}main.mount(shop, namespace="shop")\n${tool("@main.tool", "find")}`,
      "shop.py": server("shop"),
      "more/tools.py": `from shop import shop\n${tool("@shop.tool", "find")}`,
    };
    assert.deepEqual(await outlines(files), ["server main: find prompt shop_find", "server shop: find prompt"]);
  });

  it("gives a tool whose server is a parameter to the nearest in its package, and says so", async () => {
    const registrar = 'export function add(server) { server.registerTool("find", { description: "Find." }, run); }';
    const made = (name: string): string =>
      `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\nnew McpServer({ name: "${name}" });`;
    const files = {
      "a/index.ts": made("a"),
      "a/tools/t.ts": registrar,
      "b/index.ts": made("b"),
      "c/package.json": "{}",
      "c/t.ts": registrar,
    };
    assert.deepEqual(await outlines(files), ["server a: find", "server b: ", "tools c/t.ts: find"]);
    const [a, b] = await accountsIn(files);
    assert.match(a!.notes.join(), /For 1 tool the source does not show the server.*capture --mcp/);
    assert.deepEqual([b!.partial, b!.notes[0]], [true, "Not counted: its tools, of which the source shows none."]);
  });

  it("says where a runtime cuts a server's instructions", async () => {
    const text = `from fastmcp import FastMCP\nFastMCP("a", instructions="""${`${"x".repeat(99)}\n`.repeat(50)}""")`;
    assert.deepEqual(await check({ "s.py": text, "CLAUDE.md": "Hi." }), [
      "warning truncated-content s.py:42 5000/4096 chars",
    ]);
    assert.deepEqual(await check({ "s.py": text }), []);
  });
});

describe("Test files", () => {
  const text = (name: string): string => `from langchain.tools import tool\n${tool("@tool", name)}`;
  const files = {
    "tools/test_connection.py": text("test_connection"),
    "tests/fakes.py": text("a"),
    "src/test_b.py": text("b"),
    "src/c.test.ts": 'defineTool({ name: "c", description: "C." });',
  };
  const namesUnder = async (path: string): Promise<string[]> =>
    (await itemsOfProject(projectOf(memoryWorkspace(files), [path]))).map(({ name }) => name);

  it("are left out, unless they are named", async () => {
    assert.deepEqual(await namesUnder(ROOT), ["test_connection"]);
    assert.deepEqual(await namesUnder(`${ROOT}/src/test_b.py`), ["b"]);
    assert.deepEqual(await namesUnder(`${ROOT}/tests`), ["a"]);
  });
});

describe("OLAV's layout", () => {
  const skill = (keys: string): string => `---\nname: core\n${keys}\n---\nBody.\n`;
  const loadOf = async (folder: string, tier: string, mode = ""): Promise<string | undefined> => {
    const files = {
      [`${folder}/SKILL.md`]: skill(`static_context: [a.md]\n${mode}`),
      [`${folder}/a.md`]: "A.",
      "context-budget.yaml": `tier: ${tier}`,
    };
    return (await itemsIn(files)).find(({ kind }) => kind === "reference")?.load;
  };

  it("loads references on intent by default, on the small and medium tiers", async () => {
    const loads = [
      loadOf(".olav/core", "small"),
      loadOf(".olav/core", "medium"),
      loadOf(".olav/core", "large"),
      loadOf("core", "small"),
      loadOf(".olav/core", "small", "static_context_mode: always"),
    ];
    assert.deepEqual(await Promise.all(loads), ["on_intent", "on_intent", "always", "always", "always"]);
  });

  it("sends system_prompt_file in place of the body", async () => {
    const declared = { ".olav/core/SKILL.md": skill("system_prompt_file: p.md") };
    const files = { ...declared, ".olav/core/p.md": TEXT };
    assert.deepEqual(await outlines(files), ["agent core: prompt skill-listing"]);
    assert.deepEqual(await labelsOn(files, ".olav/core/p.md"), ["Prompt of core"]);
    assert.deepEqual(await check(declared), ["error missing-reference .olav/core/SKILL.md:3"]);
  });
});

describe("Harnest's layout", () => {
  const agent = (options: string): string => `from harnest.agent import Agent\nagent = Agent(${options})\n`;
  const folder = (options: string): Files => ({
    "desk/config.yaml": "spec: { framework: { name: adk } }",
    "desk/instructions.md": "Help.",
    "desk/agent.py": agent(options),
    "desk/tools/find.py": `from harnest.agent import tool\n${tool("@tool", "find")}`,
    "desk/subagents/expert.py": agent('name="expert", model="m", instruction="Ask."'),
  });

  it("has an account for a subagent that is one file", async () => {
    assert.deepEqual(await outlines(folder('name="desk"')), ["agent desk: find instructions", "agent expert: prompt"]);
  });

  it("takes the model from agent.py, and an instruction there in place of instructions.md", async () => {
    const [desk] = await accountsIn(folder('name="desk", model="claude-sonnet-4-5", instruction="Be brief."'));
    assert.deepEqual([outline(desk!), desk!.tokenizer], ["agent desk: find prompt", "claude-3"]);
  });
});
