import assert from "node:assert/strict";
// What each library built from `module` below, at the versions in docs/tools.md.
import recorded from "./pythonDescriptors.json";
import { loadParsers, namesIn, onlyTool, propertiesOf } from "./support";

const module = (imports: string, decorator: string, moreArgs = ""): string => `from enum import Enum
from typing import Annotated, Optional
from pydantic import BaseModel, Field
${imports}

class Speed(str, Enum):
    SLOW = "slow"
    FAST = "fast"

class Parcel(BaseModel):
    """What is sent."""
    grams: int = Field(gt=0)

${decorator}
def ship(to_city: Annotated[str, "Destination"], speed: Speed = Speed.SLOW, parcel: Optional[Parcel] = None) -> str:
    """Ship a parcel.

    Leaves the same day.

    Args:${moreArgs}
        speed: How fast,
            at extra cost.

    Returns:
        A tracking number.
    """
`;

describe("Python frameworks", () => {
  before(loadParsers);

  for (const { framework, imports, decorator, release, moreArgs, descriptor } of recorded) {
    it(`${release ?? framework} ${decorator} is predicted exactly, key order included`, () => {
      const tool = onlyTool({ "t.py": module(imports, decorator, moreArgs), "requirements.txt": release ?? "" });
      assert.deepEqual([tool.framework, tool.unresolved], [framework, []]);
      assert.equal(JSON.stringify(tool.descriptor), JSON.stringify(descriptor));
    });
  }

  it("hides the parameters that each framework fills in", () => {
    const hidden = [
      [
        "from langchain.tools import *",
        "@tool",
        "c: RunnableConfig, r: ToolRuntime, u: Annotated[str, InjectedToolArg]",
      ],
      ["from mcp.server.fastmcp import FastMCP, Context", "@FastMCP().tool()", "c: Context | None"],
      ["from fastmcp import FastMCP, Context", "@FastMCP().tool(exclude_args=['x'])", "c: Context, x=1, d=Depends(f)"],
      ["from agents import function_tool, RunContextWrapper", "@function_tool", "c: RunContextWrapper[None]"],
      ["from pydantic_ai import Agent, RunContext", "@Agent().tool", "c: RunContext[None]"],
      ["from strands import tool", "@tool", "agent"],
    ];
    for (const [imports, decorator, parameters] of hidden) {
      const tool = onlyTool({
        "t.py": `${imports}\n${decorator}\ndef a(${parameters}, *, shown: int = 1):\n    "A."\n`,
      });
      assert.deepEqual(Object.keys(propertiesOf(tool)), ["shown"], imports);
    }
  });

  it("gives a partial descriptor for Google ADK, whose releases differ", () => {
    const text = `${module("from google.adk.agents import Agent", "")}Agent(tools=[ship])\n`;
    const { framework, descriptor, unresolved } = onlyTool({ "t.py": text });
    assert.deepEqual([framework, unresolved], ["Google ADK", ["the exact form in which Google ADK sends it"]]);
    assert.match(descriptor.description!, /Args:/);
  });

  it("leaves out what a Field says as the default of a Strands parameter", () => {
    const text = 'from pydantic import Field\nfrom strands import tool\n@tool\ndef a(n: int = Field(5, ge=1)): "A."';
    const { properties, required } = onlyTool({ "t.py": text }).descriptor.parameters;
    assert.deepEqual([properties, required], [{ n: { description: "Parameter n", type: "integer" } }, []]);
  });

  it("sends CrewAI's tool under an identifier, closed and with every parameter required", () => {
    const tool = onlyTool({ "t.py": module("from crewai.tools import tool", '@tool("Ship It Now")') });
    const { name, description, parameters, strict } = tool.descriptor;
    assert.deepEqual([name, strict, tool.unresolved], ["ship_it_now", true, []]);
    assert.match(description!, /^Ship a parcel\.\n\n {4}Leaves[^]*number\.\n {4}$/);
    assert.deepEqual([parameters.required, parameters.additionalProperties], [["to_city", "speed", "parcel"], false]);
    assert.doesNotMatch(JSON.stringify(parameters), /\$ref|\$defs/);
  });

  it("takes only the arguments out of a Strands docstring, and from 1.16 on", () => {
    const described = (requirements: string): string | undefined =>
      onlyTool({ "t.py": module("from strands import tool", "@tool"), "requirements.txt": requirements }).descriptor
        .description;
    assert.equal(described(""), "Ship a parcel.\n\nLeaves the same day.\n\nReturns:\n    A tracking number.");
    assert.match(described("strands_agents==1.15.0")!, /Args:/);
  });

  describe("the release in use", () => {
    const text = module("from fastmcp import FastMCP", "@FastMCP().tool");
    const cases: [file: string, content: string, isNew: boolean][] = [
      ["requirements.txt", "fastmcp>=2\n", true],
      ["requirements.txt", "\uFEFFrequests\r\nFastMCP\r\n", true],
      ["requirements.txt", "fastmcp[cli]==3.2.4 ; python_version > '3'\n", true],
      ["requirements.txt", "fastmcp == 3.2.3\n", false],
      ["requirements.txt", "fastmcp>=2,<3\n", false],
      ["requirements.txt", "fastmcp~=3.1\n", true],
      ["requirements.txt", "fastmcp~=3.1.0\n", false],
      ["requirements.txt", "# fastmcp>=4\nfastmcp-extras>=4\n", false],
      ["pyproject.toml", 'keywords = ["fastmcp"]\ndependencies = ["httpx>=9", "fastmcp<3.2.4"]\n', false],
      ["pyproject.toml", 'dependencies = [\n  "fastmcp",\n]\n', true],
      ["pyproject.toml", '[tool.poetry.dependencies]\nfastmcp = "^2.14"\n', false],
      ["uv.lock", '[[package]]\nname = "fastmcp"\nversion = "3.3.0"\n', true],
      ["poetry.lock", '[[package]]\nname="fastmcp"  \n \nversion = "3.3.0"\n', true],
    ];
    for (const [file, content, isNew] of cases) {
      it(`${file} with ${JSON.stringify(content)} is ${isNew ? "from" : "before"} FastMCP 3.2.4`, () => {
        const tool = onlyTool({ "src/t.py": text, [file]: content });
        assert.equal(tool.descriptor.description === "Ship a parcel.\n\nLeaves the same day.", isNew);
        assert.equal("description" in (propertiesOf(tool).speed as object), isNew);
      });
    }

    it("is the lock file's over the requirements', and a script's own over both", () => {
      const project = { "pyproject.toml": '"fastmcp>=2"', "uv.lock": 'name = "fastmcp"\nversion = "2.14.3"\n' };
      const header = '# /// script\n# dependencies = ["fastmcp"]\n# ///\n';
      assert.equal(onlyTool({ "t.py": text, ...project }).releases, "before 3.2.4");
      assert.equal(onlyTool({ "t.py": header + text, ...project }).releases, "from 3.2.4");
    });
  });

  describe("Harnest", () => {
    const text = module("from harnest.agent import tool", "@tool");
    const config = (name: string): Record<string, string> => ({
      "post/config.yaml": `spec:\n  framework:\n    name: ${name}\n`,
    });

    it("takes its framework from the agent's config.yaml, for a subagent too", () => {
      const [adk, langGraph] = ["adk", "langgraph"].map((name) =>
        onlyTool({ "post/subagents/a/tools/ship.py": text, ...config(name) }),
      );
      assert.deepEqual(langGraph!.descriptor, recorded[0]!.descriptor);
      assert.match(adk!.descriptor.description!, /\n\nLeaves/);
      assert.match(onlyTool({ "tools/ship.py": text }).unresolved[0]!, /config\.yaml/);
    });

    it("has no tools in templates or in lib/", () => {
      for (const path of ["post/tools/_example.py", "post/lib/ship.py"])
        assert.deepEqual(namesIn({ [path]: text, ...config("adk") }), []);
    });

    it("finds models under its own name", () => {
      const tool = onlyTool({
        "post/tools/a.py":
          'from harnest.agent import tool\nfrom harnest.models.post import Zone\n@tool\ndef a(zone: Zone):\n    "A."\n',
        "post/models/post.py": "Zone = int\n",
        ...config("langgraph"),
      });
      assert.deepEqual(propertiesOf(tool), { zone: { type: "integer" } });
    });
  });
});

describe("FastMCP's dereference_schemas", () => {
  before(loadParsers);
  for (const [option, copies] of [
    ["", 2],
    [", dereference_schemas=False", 1],
  ] as const) {
    it(`sends a model that two arguments share ${copies} time(s)`, () => {
      const source = `from fastmcp import FastMCP\nfrom pydantic import BaseModel\nmcp = FastMCP("a"${option})
class Place(BaseModel):\n    town: str\n@mcp.tool\ndef route(start: Place, end: Place): ...`;
      assert.equal(JSON.stringify(onlyTool({ "t.py": source }).descriptor).split('"town":').length - 1, copies);
    });
  }
});
