import assert from "node:assert/strict";
import { loadParsers, namesIn, onlyTool, propertiesOf, toolsIn } from "./support";

const FIND = 'def find(order: str):\n    "Find an order."\n';

describe("Tools behind the user's own code", () => {
  before(loadParsers);

  describe("in Python", () => {
    const server = 'from functools import wraps\nfrom fastmcp import FastMCP\nmcp = FastMCP("shop")\n';
    const plain = (): unknown => onlyTool({ "t.py": `${server}@mcp.tool\n${FIND}` }).descriptor;

    it("keeps those of a subclass whose override calls its base", () => {
      const base = `from typing import Generic\nfrom fastmcp import FastMCP
class Mine(Generic[T], FastMCP[T]):
    def tool(self, fn=None, **options):
        if fn:
            return super().tool(fn, **options)
        return lambda fn: self.tool(fn, **options)\n`;
      const tool = onlyTool({ "t.py": `from base import Mine\nmcp = Mine()\n@mcp.tool()\n${FIND}`, "base.py": base });
      assert.deepEqual([tool.descriptor, tool.unresolved], [plain(), []]);
    });

    it("follows a decorator that registers the function, or what wraps it", () => {
      const wrapper = `${server}def exposed(**options):
    def decorate(fn):
        @wraps(fn)
        def logged(*args, **kwargs):
            return fn(*args, **kwargs)
        mcp.tool(**options)(logged)
        return fn
    return decorate\n`;
      const tool = onlyTool({ "t.py": `${wrapper}@exposed()\n${FIND}` });
      assert.deepEqual([tool.descriptor, tool.unresolved], [plain(), []]);
      assert.deepEqual(
        namesIn({ "t.py": `from w import exposed as my_tool\n@my_tool(name="look")\n${FIND}`, "w.py": wrapper }),
        ["look"],
      );
    });

    it("gives a lower bound where the decorator is too involved to follow", () => {
      const wrapper = `${server}def my_tool(fn=None, name=None):
    def decorate(fn):
        return mcp.tool(name=name)(fn)
    if fn:
        return decorate(fn)
    return decorate\n`;
      const tool = onlyTool({ "t.py": `${wrapper}@my_tool(name="look")\n${FIND}` });
      assert.deepEqual([tool.name, tool.framework, tool.unresolved], ["look", "FastMCP", ["the options in my_tool"]]);
    });

    it("follows a function that registers its argument, and lists a fixed tool once", () => {
      const helpers = `${server}${FIND.replace("find", "ping")}def register(server, fn):\n    server.add_tool(fn)\n    server.add_tool(ping)\n`;
      assert.deepEqual(
        namesIn({ "t.py": `from h import *\n${FIND}register(mcp, find)\n# mcp.tool`, "h.py": helpers }),
        ["find"],
      );
    });

    it("finds a subclass of a tool whose base has another name", () => {
      const base = "from langchain_core.tools import BaseTool\nclass Logged(BaseTool): pass\n";
      const text =
        'from base import Logged\nclass Find(Logged):\n    name = "find"\n    description = "Find."\n    def _run(self, order: str): pass\ntools = [Find()]';
      assert.deepEqual(propertiesOf(onlyTool({ "t.py": text, "base.py": base })), { order: { type: "string" } });
    });

    // The descriptors below are those that langchain-core 1.2 and openai-agents 0.10.5 built.
    it("makes a tool of a model that is bound or decorated", () => {
      const model = (name: string): string =>
        `class ${name}(BaseModel):\n    """Finish.\n\n    Now.\n    """\n    ok: bool\n`;
      const imports = "from pydantic import BaseModel\nfrom langchain_core.tools import tool\n";
      const parameters = { properties: { ok: { type: "boolean" } }, required: ["ok"], type: "object" };
      assert.deepEqual(
        toolsIn({
          "t.py": `${imports}${model("Bound")}@tool\n${model("Done")}${model("Unused")}llm.bind_tools([Bound, Done])`,
        }).map(({ descriptor }) => descriptor),
        [
          { name: "Bound", description: "Finish.\n\nNow.", parameters },
          { name: "Done", description: "Finish.\n\n    Now.", parameters },
        ],
      );
    });

    it("makes a tool of an agent that is given as one, or handed off to", () => {
      const text = `from agents import Agent, handoff
billing = Agent(name="Billing Agent-2", handoff_description="Handles bills.")
Agent(name="a", tools=[billing.as_tool("ask", "Ask about bills.")], handoffs=[billing, handoff(billing, tool_name_override="go", tool_description_override="Go.")])`;
      const none = { additionalProperties: false, type: "object", properties: {}, required: [] };
      const byName = Object.fromEntries(
        toolsIn({ "t.py": text }).map(({ descriptor: { name, ...rest } }) => [name, rest]),
      );
      assert.deepEqual(byName, {
        ask: {
          description: "Ask about bills.",
          parameters: {
            description: "Default input schema for agent-as-tool calls.",
            properties: { input: { title: "Input", type: "string" } },
            required: ["input"],
            title: "AgentAsToolInput",
            type: "object",
            additionalProperties: false,
          },
        },
        transfer_to_billing_agent_2: {
          description: "Handoff to the Billing Agent-2 agent to handle the request. Handles bills.",
          parameters: none,
        },
        go: { description: "Go.", parameters: none },
      });
    });
  });

  describe("in TypeScript", () => {
    const sdk = 'import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\nimport { z } from "zod";\n';

    it("follows a function that passes its arguments on, exactly", () => {
      const direct = onlyTool({ "t.ts": `${sdk}new McpServer({}).tool("find", "Find.", { id: z.string() }, run);` });
      const wrapper =
        "function add(server: McpServer, name, text, shape) { log(name); server.tool(name, text, shape, run); }";
      const wrapped = onlyTool({
        "t.ts": `${sdk}${wrapper}\nadd(new McpServer({}), "find", "Find.", { id: z.string() });`,
      });
      assert.deepEqual([wrapped.descriptor, wrapped.unresolved], [direct.descriptor, []]);
    });

    it("leaves a function's fixed tools to its own file", () => {
      const tools = `${sdk}export function registerTool(server) { server.tool("find", "Find.", run); }`;
      assert.deepEqual(
        namesIn({ "t.ts": 'import { registerTool } from "./tools";\nregisterTool(server);', "tools.ts": tools }),
        [],
      );
    });

    it("takes an object with a name and a description that any …Tool is given, or that has a schema", () => {
      const text = `pageTool({ name: "a", description: "A." });
makeTool((flags) => ({ id: "b", description: "B." }));
export const c = { name: "c", description: "C.", inputSchema: { type: "object" } };
client.callTool({ name: "d", arguments: {} });
const e = { name: "e", description: "Not a tool." };`;
      const tools = toolsIn({ "t.ts": text });
      assert.deepEqual(
        tools.map(({ name, unresolved }) => `${name}: ${unresolved.join()}`),
        ["a: what pageTool does with it", "b: what makeTool does with it", "c: what registers it"],
      );
    });

    it("lists a tool once where it is described and then registered", () => {
      const loop =
        "for (const t of all) new McpServer({}).registerTool(t.name, { description: t.description }, t.run);";
      const tool = onlyTool({
        "t.ts": `${sdk}const defineTool = (t) => t;\nconst all = [defineTool({ name: "a", description: "A." })];\n${loop}`,
      });
      assert.equal(tool.framework, "MCP SDK");
    });

    it("reads FastMCP, through a subclass too", () => {
      const text = `import { FastMCP } from "fastmcp";\nimport { z } from "zod";\nclass Mine extends FastMCP {}
new Mine({}).addTool({ name: "find", description: "Find.", parameters: z.object({ id: z.string(), limit: z.number().default(5) }), execute });`;
      const { framework, overMcp, descriptor } = onlyTool({ "t.ts": text });
      assert.deepEqual(
        [framework, overMcp, descriptor.parameters.required, descriptor.parameters.additionalProperties],
        ["FastMCP", true, ["id"], false],
      );
    });
  });
});
