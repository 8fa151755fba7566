import assert from "node:assert/strict";
import { agentsIn, loadParsers, promptsIn, ROOT } from "./support";

const python = (code: string, prompt: string, others = {}): string =>
  promptsIn({
    "app/a.py": `from agents import Agent\n${code}\nAgent(name="a", instructions=${prompt})\n`,
    ...others,
  })[0]!.slice(3);
const script = (code: string, prompt: string, others = {}): string =>
  promptsIn({
    "app/a.ts": `import { streamText } from "ai";\n${code}\nstreamText({ system: ${prompt} });\n`,
    ...others,
  })[0]!.slice(3);

describe("Agents in code", () => {
  before(loadParsers);

  const forms: [file: string, code: string, expected: string][] = [
    [
      "a.py",
      'from google.adk.agents import LlmAgent\nLlmAgent(name="x", instruction="B", global_instruction="A")',
      "x: A\n\nB",
    ],
    ["a.py", 'from agents import Agent\nAgent[Context]("x", instructions="A")', "x: A"],
    ["a.py", 'from langchain.agents import create_agent\nx = create_agent("m", [], system_prompt="A")', "x: A"],
    [
      "a.py",
      'from langgraph.prebuilt import create_react_agent\nfrom langchain.messages import SystemMessage\nx = create_react_agent(m, [], prompt=SystemMessage("A"))',
      "x: A",
    ],
    [
      "a.py",
      'from langchain_core.messages import SystemMessage\ndef x(state):\n  r = model.invoke([SystemMessage(content="A")])',
      "x: A",
    ],
    [
      "a.py",
      'from langchain_core.prompts import ChatPromptTemplate as T\nT.from_messages([("system", "A"), ("human", "B")])',
      "a: A",
    ],
    [
      "a.py",
      'from pydantic_ai import Agent\nx = Agent("m", system_prompt=("A", "B"))\n@x.instructions\ndef more(): return "C"',
      "x: A\n\nB\n\nC",
    ],
    ["a.py", 'from strands import Agent\nx = Agent(system_prompt="A")', "x: A"],
    ["a.py", 'from smolagents import CodeAgent\nx = CodeAgent([], m, instructions="A")', "x: A"],
    ["a.py", 'from crewai import Agent\nAgent(role="x", goal="Sell {what}", backstory="B")', "x: x\n\nB\n\nSell +"],
    ["a.py", 'from fastmcp import FastMCP\nFastMCP("x", "A")', "x: A"],
    ["a.py", 'from mcp.server import Server\nServer("x", instructions="A")', "x: A"],
    ["a.py", 'def x(client):\n  r = client.messages.create(model="m", system=[{"type": "text", "text": "A"}])', "x: A"],
    [
      "a.py",
      'c.chat.completions.create(model="m", messages=[{"role": "system", "content": "A"}, {"role": "user", "content": "B"}])',
      "a: A",
    ],
    ["a.py", 'from elsewhere import ChatAgent\nx = ChatAgent(system_message="A")', "x: A"],
    ["a.ts", 'import { ToolLoopAgent } from "ai";\nconst x = new ToolLoopAgent({ instructions: "A" });', "x: A"],
    [
      "a.ts",
      'import { generateText } from "ai";\nasync function x() { const r = await generateText({ system: "A", prompt: "B" }); }',
      "x: A",
    ],
    [
      "a.ts",
      'import { createAgent } from "langchain";\nconst systemPrompt = "A";\nconst x = createAgent({ model, systemPrompt });',
      "x: A",
    ],
    [
      "a.ts",
      'import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\nnew McpServer({ name: "x" }, { instructions: "A" });',
      "x: A",
    ],
    ["a.js", 'const { FastMCP } = require("fastmcp");\nnew FastMCP({ name: "x", instructions: "A" });', "x: A"],
  ];
  for (const [file, code, expected] of forms) {
    it(`reads ${code.split("\n").at(-1)!.trim()}`, () => assert.deepEqual(promptsIn({ [file]: code }), [expected]));
  }

  it("takes no other call for an agent", () => {
    assert.deepEqual(
      promptsIn({
        "a.ts": 'import https from "https";\nnew https.Agent({ keepAlive: true });\ndb.create({ system: "crm" });',
      }),
      [],
    );
    assert.deepEqual(promptsIn({ "a.py": 'class Agent: pass\nAgent(instructions="A")\n' }), []);
  });

  it("follows a constant into another module, and places the prompt there", () => {
    const [agent] = agentsIn({
      "a.py": 'from agents import Agent\nfrom . import prompt\nAgent(name="a", instructions=prompt.MAIN.format(x="1"))',
      "prompt.py": 'OTHER = "no"\nMAIN = (\n  "Be "\n  "very brief: {x}"\n  "."\n)\n',
    });
    const { text, source, span, unresolved } = agent!.prompt!;
    assert.deepEqual([text, source.path, unresolved], ["Be very brief: 1.", `${ROOT}/prompt.py`, []]);
    assert.equal(source.slice(span), 'Be "\n  "very brief: {x}"\n  ".');
  });

  it("reads a file by a literal path", () => {
    const file = { "app/prompts/p.md": "\uFEFFA\r\n" };
    const imports = "import os\nfrom pathlib import Path";
    for (const [code, prompt] of [
      ["", '(Path(__file__).parent / "prompts" / "p.md").read_text()'],
      ["", 'Path(__file__).resolve().parents[1].joinpath("app/prompts/p.md").read_text(encoding="utf-8")'],
      ["", 'open("app/prompts/p.md").read()'],
      ['with open(os.path.join(os.path.dirname(__file__), "prompts/p.md")) as f:\n  P = f.read()', "P"],
      [
        'def load(name):\n  try:\n    return Path(f"prompts/{name}.md").read_text()\n  except OSError:\n    return ""',
        'load("p")',
      ],
    ]) {
      assert.equal(python(`${imports}\n${code}`, prompt!, file), "A\n", prompt);
    }
    const modules = 'import fs from "node:fs";\nimport { readFile } from "fs/promises";\nimport * as path from "path";';
    for (const prompt of [
      'fs.readFileSync(path.join(__dirname, "prompts", "p.md"), "utf8")',
      'await readFile(new URL("./prompts/p.md", import.meta.url), "utf8")',
      'fs.readFileSync(path.resolve(process.cwd(), "app/prompts/p.md")).toString()',
    ]) {
      assert.equal(script(modules, prompt, file), "A\n", prompt);
    }
  });

  it("names a file that is not there", () => {
    const [agent] = agentsIn({
      "a.py": 'from agents import Agent\nAgent(name="a", instructions=open("x/gone.md").read())',
    });
    assert.deepEqual([agent!.prompt, agent!.unresolved], [undefined, ["in its prompt, the text of the file gone.md"]]);
  });

  it("replaces as often as the language does", () => {
    assert.equal(script("", '"A x x".replace("x", "y")'), "A y x");
    assert.equal(script("", '"A x x".replaceAll("x", "y").replace("z", "y")'), "A y y");
    assert.equal(python("", '"A x x".replace("x", "y")'), "A y y");
  });

  it("counts what is known of a template, as a lower bound", () => {
    assert.equal(python("", 'f"A {now()} B"'), "A  B+");
    assert.equal(python("", '"A %s" % x'), "A +");
    assert.equal(python('def build(ctx, agent):\n  return f"A {ctx.user}"', "build"), "A +");
    assert.equal(script('const T = "A {{x}} {{y}}";', 'T.replace("{{x}}", "1").replace("{{y}}", y())'), "A 1 +");
    const adk = 'from google.adk import Agent\nAgent(name="a", instruction=\'A {user:name?} {"json": 1}\')';
    assert.deepEqual(promptsIn({ "a.py": adk }), ['a: A  {"json": 1}+']);
  });

  it("counts the shortest of the texts that are chosen between at run time", () => {
    assert.equal(python("", '"long" if x else "A"'), "A+");
    assert.equal(python("import os", 'os.getenv("P") or "A"'), "A+");
    assert.equal(python('P = "A"\nif x:\n  P += "B"\nP += "C"', "P"), "AC+");
    assert.equal(python('P = "A"\nfor line in lines():\n  P += line', "P"), "A+");
    assert.equal(python('def p():\n  if x:\n    return "long"\n  return "A"', "p()"), "A+");
    assert.equal(script('let p = "A";\nif (x) p += "B";', "`${p}${y ? 'C' : ''}`"), "A+");
    const inOneBranch = 'from agents import Agent\nP = "A"\nif x:\n  P = "long"\n  Agent(name="a", instructions=P)';
    assert.deepEqual(promptsIn({ "a.py": inOneBranch }), ["a: long"]);
  });

  it("makes one agent for each call of a factory, and none of the factory", () => {
    const factory = "from agents import Agent\ndef make(name, **options):\n  return Agent(name=name, **options)\n";
    assert.deepEqual(promptsIn({ "a.py": `${factory}make("x", instructions="A")\nmake("y", instructions="B")` }), [
      "x: A",
      "y: B",
    ]);
    const fixed =
      'from agents import Agent\ndef make(model):\n  return Agent(name="x", instructions="A", model=model)\nmake("m")';
    assert.deepEqual(promptsIn({ "a.py": fixed }), ["x: A"]);
  });

  it("says that an agent is changed after it is made", () => {
    const [agent] = agentsIn({
      "a.py": 'from agents import Agent\na = Agent(name="a")\na.handoffs.append(b)\nc.tools = []',
    });
    assert.deepEqual(agent!.unresolved, ["what is added to its handoffs later"]);
  });

  it("takes what a failure falls back on for no prompt", () => {
    assert.equal(script('let p;\ntry { p = "A"; } catch (error) { p = "Failed"; }', "p"), "A");
  });

  it("counts a system message that it cannot follow to a model, and any other only once", () => {
    const text = `def review(draft):
  return ask([{"role": "system", "content": f"Judge {draft}"}, {"role": "user", "content": "B"}])
def convert(text):
  return {"role": "system", "content": text}
def write():
  client.chat.completions.create(model="m", messages=[{"role": "system", "content": "Write."}])`;
    assert.deepEqual(promptsIn({ "a.py": text }), ["review: Judge +", "write: Write."]);
    assert.deepEqual(promptsIn({ "a.ts": 'const go = () => ask([{ role: "system", content: "A" }]);' }), ["go: A"]);
  });

  it("sees through a subclass", () => {
    const text =
      'from google.adk import Agent\nclass Judge(Agent):\n  def __init__(self):\n    super().__init__(instruction="A")\n  def run(self):\n    super().run()';
    assert.deepEqual(promptsIn({ "a.py": text }), ["Judge: A"]);
    const base = { "base.py": "from fastmcp import FastMCP\nclass Mine(FastMCP): pass" };
    assert.deepEqual(promptsIn({ "a.py": 'from base import Mine\nmcp = Mine("x", instructions="A")', ...base }), [
      "x: A",
    ]);
  });

  it("finds the model's name, and takes no variable's name for one", () => {
    const modelOf = (model: string): string | undefined =>
      agentsIn({ "a.py": `import os\nfrom strands import Agent\nAgent(model=${model})` })[0]!.model;
    assert.deepEqual(
      [
        '"gpt-5"',
        'Chat(base_url="http://a:1", model="claude-opus-4-7").bind_tools(t)',
        'os.getenv("MODEL_2", "o3")',
        'os.getenv("MODEL_2")',
      ].map(modelOf),
      ["gpt-5", "claude-opus-4-7", "o3", undefined],
    );
  });
});
