import assert from "node:assert/strict";
import fc from "fast-check";
import { loadParsers, onlyTool, toolsIn } from "./support";

const PYTHON = "from typing import *\nfrom pydantic import BaseModel, Field\nfrom langchain_core.tools import tool\n";
const SCRIPT = 'import { z } from "zod";\nimport { tool } from "ai";\n';
const chain = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_unused, index) => `${line(index + 1)}\n`).join("");
const python = (before: string, type: string, decorator = "@tool"): Record<string, string> => ({
  "t.py": `${PYTHON}${before}\n${decorator}\ndef a(x: ${type}):\n    "A."\n`,
});
const script = (before: string, options: string): Record<string, string> => ({
  "t.ts": `${SCRIPT}${before}\nconst a = tool({ ${options} });`,
});

describe("tools in hostile source", () => {
  before(loadParsers);

  it("reads a tool whose json_schema_extra gives a keyword the wrong shape", () => {
    const extras = ['{"anyOf": 5}', '{"anyOf": [None]}', '{"enum": "x"}', '{"properties": 5}', '{"required": 5}'];
    for (const extra of extras) {
      const types = `T = Annotated[Any, Field(json_schema_extra=${extra})]\nclass M(BaseModel):\n    k: T`;
      const type = 'Annotated[Union[M, T], Field(discriminator="k")], y: Optional[T] = None, z: list[T] = []';
      for (const from of ["langchain_core.tools", "strands", "crewai.tools", "smolagents", "agents.decorators"]) {
        assert.equal(onlyTool(python(`from ${from} import tool\n${types}`, type)).name, "a");
      }
    }
  });

  const doublingModels = `M0 = int\n${chain(60, (n) => `class M${n}(BaseModel):\n    a: M${n - 1} = Field(description="a")\n    b: M${n - 1} = Field(description="b")`)}`;
  const partial: Record<string, Record<string, string>> = {
    "a deeply nested type": python("", `${"list[".repeat(3000)}int${"]".repeat(3000)}`),
    "a long chain of aliases": python(`T0 = int\n${chain(5000, (n) => `T${n} = list[T${n - 1}]`)}`, "T5000"),
    "doubling models": python(doublingModels, "M60"),
    "doubling models in strict mode": python(
      `from agents import function_tool\n${doublingModels}`,
      "M60",
      "@function_tool",
    ),
    "a doubling union": python(`T0 = int\n${chain(60, (n) => `T${n} = list[T${n - 1}] | set[T${n - 1}]`)}`, "T60"),
    "doubling text": python(
      `S0 = "word "\n${chain(60, (n) => `S${n} = S${n - 1} + S${n - 1}`)}`,
      "int",
      "@tool(description=S60)",
    ),
    "an alias of itself": python('T = list["T"]', "T"),
    "modules that import each other": { ...python("from u import T", "T"), "u.py": "from t import T\nfrom t import *" },
    "endless recursion": python("def f(n):\n    return f(n) + f(n)", "int", "@tool(description=f(1))"),
    "deeply nested zod": script("", `inputSchema: ${"z.object({ a: ".repeat(2000)}z.string()${"})".repeat(2000)}`),
    "doubling zod": script(
      `const s0 = z.string();\n${chain(60, (n) => `const s${n} = z.object({ a: s${n - 1}, b: s${n - 1} });`)}`,
      "inputSchema: s60",
    ),
    "endless lazy zod": script(
      "const f = () => z.object({ a: z.lazy(() => f()), b: z.lazy(() => f()) });",
      "inputSchema: f()",
    ),
    "a doubling JSON Schema": script(
      `const s0 = {};\n${chain(60, (n) => `const s${n} = { type: "array", items: [s${n - 1}, s${n - 1}] };`)}`,
      "inputSchema: s60",
    ),
    "a method that is not for building": script("", 'inputSchema: z.string().constructor.constructor("throw 1")()'),
  };
  for (const [title, files] of Object.entries(partial)) {
    it(`${title} gives a partial tool of bounded size`, () => {
      const tool = onlyTool(files);
      assert.notDeepEqual(tool.unresolved, []);
      assert.ok(JSON.stringify(tool.descriptor).length < 10_000_000);
    });
  }

  it("keeps a parameter named __proto__", () => {
    const { descriptor } = onlyTool({ "t.py": `${PYTHON}@tool\ndef constructor(__proto__: int):\n    "A."\n` });
    assert.match(JSON.stringify(descriptor), /"__proto__":\{"type":"integer"\}/);
  });

  const samples = {
    "t.py": `${PYTHON}from fastmcp import FastMCP
from agents import function_tool
from anthropic import beta_tool
mcp = FastMCP()
class K(str, Enum):
    A = auto()
class M(BaseModel, extra="forbid"):
    """M."""
    k: Annotated[Union[K, "M", None], Field(discriminator="k", json_schema_extra={"anyOf": 1})] = K.A
@mcp.tool(name="a" + f"{1}", exclude_args=["m"])
@function_tool
@beta_tool
@tool(parse_docstring=True)
async def a(m: M = M(k=1), *rest: Literal[1, "x"], **more: dict[str, tuple[int, ...]]):
    r"""A.

    Args:
        m: An M.
    """
for f in [a]:
    mcp.add_tool(f, description=", ".join(x for x in K).format(1))
`,
    "t.ts": `${SCRIPT}import { McpServer } from "@modelcontextprotocol/sdk";
import * as lc from "@langchain/core/tools";
enum E { A = "a", B }
const s = z.object({ a: z.enum(E).default(E.A), b: z.array(z.lazy(() => s)).min(1), c: z.string().regex(/a/) });
const tools = { a: tool({ description: \`A \${[1, 2].join()}\`, inputSchema: s.extend({ ...s.shape }).pick({ a: true }) }) };
for (const [name, { x = 1 }] of Object.entries(tools)) new McpServer().tool(name, "B", { u: z.union([s, z.tuple([s])]) }, () => x);
class C extends lc.StructuredTool { name = "c"; get description() { return "C"; } schema = z.record(s, s); }
`,
  };
  for (const [path, sample] of Object.entries(samples)) {
    it(`reads any mangled ${path} to tools whose places are in the file`, () => {
      const words = sample.split(/(\W)/).filter(Boolean);
      const position = fc.nat(words.length - 1);
      const edit = fc.tuple(position, fc.nat(3), fc.oneof(fc.constant(""), fc.constantFrom(...words)));
      let found = 0;
      const staysInside = fc.property(fc.array(edit, { maxLength: 4 }), (edits) => {
        const mangled = [...words];
        for (const [at, count, word] of edits) mangled.splice(at, count, word);
        for (const tool of toolsIn({ [path]: mangled.join("") })) {
          found++;
          assert.ok(JSON.stringify(tool.descriptor).startsWith('{"name":'));
          for (const { start, end } of [tool.span, tool.nameSpan, tool.docstring?.span ?? tool.span]) {
            assert.ok(start >= 0 && start <= end && end <= tool.source.text.length);
          }
        }
      });
      fc.assert(staysInside, { seed: 1, numRuns: 300 });
      assert.ok(found > 100);
    });
  }
});
