import assert from "node:assert/strict";
import { mayDeclareTools } from "../../server/src/code/readTools";
import { findTokenPolicies } from "../../server/src/code/tokenPolicies";
import { findToolHelp } from "../../server/src/code/toolHelp";
import { SourceText } from "../../server/src/text/sourceText";
import { loadParsers, namesIn, onlyTool, propertiesOf, ROOT, toolsIn } from "./support";

const LANGCHAIN = "from langchain_core.tools import tool\n";
const define = (name: string, decorator = "@tool"): string =>
  `${decorator}\ndef ${name}(query: str):\n    """Find it.\n\n    Then report.\n    """\n    return query\n\n`;

describe("Python tools", () => {
  before(loadParsers);

  describe("declarations", () => {
    it("follows aliases of the decorator, also through another file", () => {
      const text = [
        "import functools, langchain_core.tools as lc\nfrom langchain.tools import tool as t\nfrom .kit import shared_tool\n",
        "strict = functools.partial(t, description='Given')\n",
        define("a", "@lc.tool"),
        define("b", "@t()"),
        define("c", "@shared_tool"),
        define("d", "@strict"),
      ].join("");
      const tools = toolsIn({ "app/t.py": text, "app/kit.py": "from agents import function_tool as shared_tool\n" });
      assert.deepEqual(
        tools.map(({ name, framework }) => `${name} ${framework}`),
        ["a LangChain", "b LangChain", "c OpenAI Agents", "d LangChain"],
      );
      assert.equal(tools[3]!.descriptor.description, "Given");
    });

    it("keeps a line that starts with # inside a string, and reads on past comments at any indentation", () => {
      const comments = `# it's "one\n        # two """\n`.repeat(3);
      const text = `from langchain.tools import tool\n@tool\n${comments}def a():\n${comments}    """A.\n\n    # Usage\n    """\n${comments}@tool\ndef b(): 'B # b'\n`;
      assert.deepEqual(
        toolsIn({ "t.py": text }).map(({ docstring }) => docstring?.text),
        ["A.\n\n# Usage", "B # b"],
      );
    });

    it("finds none under the user's own `tool`, in a string, in a comment or under another decorator", () => {
      const own = "def tool(function):\n    return function\n";
      const method = "class Registry:\n    def tool(self):\n        return lambda f: f\nregistry = Registry()\n";
      assert.deepEqual(namesIn({ "t.py": own + define("a") }), []);
      assert.deepEqual(namesIn({ "t.py": `from kit import tool\n${define("a")}`, "kit.py": own }), []);
      assert.deepEqual(namesIn({ "t.py": method + define("a", "@registry.tool()") }), []);
      assert.deepEqual(
        namesIn({ "t.py": `${LANGCHAIN}S = '''\n${define("a")}'''\n# @tool\n${define("b", "@toolbar")}` }),
        [],
      );
    });

    it("prefers an import to the stand-in for when it fails", () => {
      const text = `try:\n    ${LANGCHAIN}except ImportError:\n    def tool(f):\n        return f\n${define("a")}`;
      assert.equal(onlyTool({ "t.py": text }).framework, "LangChain");
    });

    it("measures a `tool` of unknown origin, as partial", () => {
      const tool = onlyTool({ "t.py": define("a", "@server.tool()") });
      assert.deepEqual([tool.docstring?.lines, tool.unresolved], [3, ["which framework the decorator belongs to"]]);
    });

    it("tells the two FastMCP classes apart when the server is in another file", () => {
      const frameworkWith = (module: string): string =>
        onlyTool({
          "src/shop/tools/a.py": `from shop.app import mcp\n${define("a", "@mcp.tool()")}`,
          "src/shop/app.py": `from ${module} import FastMCP\ndef build():\n    server = FastMCP()\n    return server\nmcp = build()\n`,
        }).framework;
      assert.deepEqual([frameworkWith("fastmcp"), frameworkWith("mcp.server.fastmcp")], ["FastMCP", "MCP SDK"]);
    });

    it("places a function that another file registers at its def, and leaves a decorated one to its own file", () => {
      const tool = onlyTool({
        "agent.py":
          "from langgraph.prebuilt import ToolNode\nfrom kit import *\nused = [a]\nused.append(b)\nToolNode(used)\n",
        "kit.py": LANGCHAIN + define("a") + define("b", ""),
      });
      assert.deepEqual([tool.name, tool.source.path, tool.registeredIn], ["b", `${ROOT}/kit.py`, `${ROOT}/agent.py`]);
      assert.match(tool.source.text.slice(tool.offset), /^def b/);
    });

    it("unrolls a loop, and gives each name of one function a place of its own", () => {
      const text = `from fastmcp import FastMCP\nmcp = FastMCP()\n${define("a", "")}${define("b", "")}`;
      const tools = toolsIn({ "t.py": `${text}for each in (a, b):\n    mcp.tool(each)\nmcp.tool(a, name="again")\n` });
      assert.deepEqual(
        tools.map(({ name }) => name),
        ["a", "b", "again"],
      );
      assert.equal(new Set(tools.map(({ offset }) => offset)).size, 3);
    });

    it("reads a low-level MCP tool, and a BaseTool subclass", () => {
      const model = "from pydantic import BaseModel\nclass In(BaseModel):\n    n: int\n";
      const listed = onlyTool({
        "t.py": `${model}from mcp import types\nx = types.Tool(name="a", description="A.", inputSchema=In.model_json_schema())\n`,
      });
      const subclass = onlyTool({
        "t.py": `${model}from langchain.tools import BaseTool\nclass B(BaseTool):\n    name: str = "b"\n    description: str = "B."\n    args_schema: type = In\n`,
      });
      assert.deepEqual([listed.name, propertiesOf(listed)], ["a", { n: { title: "N", type: "integer" } }]);
      assert.deepEqual([subclass.name, propertiesOf(subclass)], ["b", { n: { type: "integer" } }]);
    });

    it("needs no parser for a file that only talks of tools", () => {
      const text =
        "import functools, itertools\n# A tool for the job.\n@functools.cache\ndef f(tool): return '.tool-bar {}'\n";
      assert.deepEqual([mayDeclareTools("a.py", text), mayDeclareTools("a.md", define("a"))], [false, false]);
    });
  });

  describe("docstrings", () => {
    const docstringOf = (literal: string): unknown =>
      onlyTool({ "t.py": `${LANGCHAIN}@tool\ndef a():\n    # note\n    ${literal}\n` }).docstring?.text;

    it("are read as ast.get_docstring reads them", () => {
      assert.equal(
        docstringOf('"""\n    One\\n    two \\\nmore \\u00e9\\d\n\n\t  tab\n    """'),
        "One\ntwo more é\\d\n\n      tab",
      );
      assert.equal(docstringOf("r'''One\\n\\\\'''"), "One\\n\\\\");
      assert.equal(docstringOf('("One " "two")'), "One two");
      assert.equal(docstringOf('f"""Not one"""'), undefined);
    });

    it("give the same tool with a BOM and CRLF", () => {
      const text = `# 🙂\n${LANGCHAIN}${define("a")}`;
      const [clean, saved] = [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`].map((each) => onlyTool({ "t.py": each }));
      assert.deepEqual([saved!.descriptor, saved!.docstring], [clean!.descriptor, clean!.docstring]);
      assert.equal(saved!.source.slice(saved!.nameSpan), "a");
    });

    it("lead from a character of the description to its place, past escapes and dropped indentation", () => {
      const tool = onlyTool({
        "t.py": `from agents import function_tool\n${define("a", "@function_tool").replace("it", "\\x69t")}`,
      });
      const offset = tool.locateInDescription(tool.descriptor.description!.indexOf("report"));
      assert.match(tool.source.text.slice(offset), /^report\./);
    });
  });

  describe("types", () => {
    const MODELS = `
from enum import StrEnum, auto
from typing import Annotated, TypedDict, NotRequired
from pydantic import BaseModel, Field
LIMIT = 2 * 5
Count = Annotated[int, Field(le=LIMIT, description=f"Up to {LIMIT}")]
class Size(StrEnum):
    SMALL = auto()
    LARGE = auto()
class Base(BaseModel):
    size: Size = Size.SMALL
class Box(Base):
    count: "Count"
class Label(TypedDict):
    text: str
    colour: NotRequired[str]
`;
    const withParameters = (parameters: string): Record<string, string> => ({
      "shop/t.py": `${LANGCHAIN}from . import models\nfrom vendor import Money\n@tool\ndef a(${parameters}):\n    "A."\n`,
      "shop/__init__.py": "from . import models\n",
      "shop/models.py": MODELS,
    });

    it("follows models, enums, aliases and constants into another file", () => {
      const tool = onlyTool(withParameters("box: models.Box, label: models.Label"));
      assert.deepEqual(tool.unresolved, []);
      assert.deepEqual(propertiesOf(tool), {
        box: {
          properties: {
            size: { enum: ["small", "large"], type: "string", default: "small" },
            count: { description: "Up to 10", maximum: 10, type: "integer" },
          },
          required: ["count"],
          type: "object",
        },
        label: {
          properties: { text: { type: "string" }, colour: { type: "string" } },
          required: ["text"],
          type: "object",
        },
      });
    });

    it("names what it cannot resolve, and keeps the rest", () => {
      const tool = onlyTool(withParameters("price: Money, n: int = os.cpu_count()"));
      assert.deepEqual(tool.unresolved, ["the type vendor.Money", "the value of os.cpu_count(…)"]);
      assert.deepEqual(
        [propertiesOf(tool), tool.descriptor.parameters.required],
        [{ price: {}, n: { type: "integer" } }, ["price"]],
      );
    });
  });

  describe("half-typed files", () => {
    for (const broken of [
      "def unfinished(a,\n",
      "x = [1, (\n",
      's = """open\n',
      "class\n",
      "if x\n",
      "@tool\n\n\nx = (\n",
    ]) {
      it(`still shows the tools around ${JSON.stringify(broken)}`, () => {
        const tools = toolsIn({ "t.py": `${LANGCHAIN}${define("a")}${broken}\n${define("b")}${define("c")}` });
        assert.deepEqual(
          tools.map(({ name, docstring }) => `${name} ${docstring?.lines}`),
          ["a 3", "b 3", "c 3"],
        );
      });
    }

    it("measures the docstring below a signature that is being typed, as partial", () => {
      for (const signature of ["(query: str)", "(query: str,", "(query: str, limit: ):"]) {
        const tool = onlyTool({ "t.py": LANGCHAIN + define("a").replace("(query: str):", signature) });
        assert.deepEqual([tool.docstring?.lines, tool.unresolved], [3, ["the parameters, which do not parse"]]);
      }
    });
  });

  it("finds the TokenPolicy calls whose arguments are all known", () => {
    const known = 'Policy(enforce=True, max_input_tokens=LIMIT, allowed_tools=("a",), context_window=None)';
    const source = new SourceText(
      "/a.py",
      `from harnest import TokenPolicy as Policy\nLIMIT = 24_000\n${known}\nPolicy(observer=log)\n`,
    );
    assert.deepEqual(
      findTokenPolicies(source).map(({ span, settings }) => [source.slice(span), settings]),
      [[known, { enforce: true, max_input_tokens: 24000, allowed_tools: ["a"], context_window: null }]],
    );
  });

  it("tells whether a tool_help is a tool, and whether it reads help files", () => {
    const find = (text: string): unknown => findToolHelp(new SourceText("/a.py", text));
    assert.deepEqual(find(`${define("tool_help")}# see a.md\n`), { isTool: true, readsHelpFiles: false });
    assert.deepEqual(find('def tool_help(name):\n    return read(f"{name}.md")\n'), {
      isTool: false,
      readsHelpFiles: true,
    });
    assert.deepEqual(find('def tool_help(name):\n    "See README.md."\n'), { isTool: false, readsHelpFiles: false });
    assert.equal(find("# def tool_help(name):\n"), undefined);
  });
});
