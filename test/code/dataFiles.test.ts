import assert from "node:assert/strict";
import { agentsIn, loadParsers, promptsIn } from "./support";

const loading = (expression: string): string =>
  `import json, yaml\nfrom agents import Agent\nAgent(name="a", instructions=${expression}["main"]["text"])`;
const YAML = loading('yaml.safe_load(open("p.yaml"))');

describe("Prompts in data files", () => {
  before(loadParsers);

  it("are read from YAML and JSON, in either language", () => {
    const json = { "p.json": '{\n\t"main": { "text": "A\\nB" }\n}' };
    const script = `import fs from "node:fs";\nimport { streamText } from "ai";
streamText({ system: JSON.parse(fs.readFileSync("p.json", "utf8")).main.text });`;
    assert.deepEqual(promptsIn({ "a.py": YAML, "p.yaml": "main:\n  text: >-\n    A\n    B\n" }), ["a: A B"]);
    assert.deepEqual(promptsIn({ "a.py": loading('json.loads(open("p.json").read())'), ...json }), ["a: A\nB"]);
    assert.deepEqual(promptsIn({ "a.ts": script, ...json }), ["a: A\nB"]);
  });

  it("stand where they are written, through an alias and a merge", () => {
    const data = "base: &base\n  text: |\n    A\n    B\nloop: &loop [*loop]\nmain:\n  <<: *base\n";
    const { text, source, span } = agentsIn({ "a.py": YAML, "p.yaml": data })[0]!.prompt!;
    assert.deepEqual([text, source.path, source.slice(span)], ["A\nB\n", "/project/p.yaml", "|\n    A\n    B"]);
  });

  it("name a file that is absent or does not parse", () => {
    const unresolved = (others: Record<string, string>): string =>
      agentsIn({ "a.py": YAML, ...others })[0]!.unresolved[0]!;
    assert.match(unresolved({}), /the file p\.yaml/);
    assert.match(unresolved({ "p.yaml": "main: [" }), /p\.yaml, which does not parse/);
  });

  describe("of a CrewAI crew", () => {
    const crew = (attribute: string, key = "scout"): string =>
      `from crewai import Agent\nclass Trip:\n  ${attribute}\n  def scout(self):\n    return Agent(config=self.agents_config["${key}"], goal="G")`;
    const agents = "scout:\n  role: Scout\n  goal: Replaced\n  backstory: Knows {city}.\n";

    it("come from the file that agents_config names, or else from its default", () => {
      const expected = ["Scout: Scout\n\nKnows .\n\nG+"];
      assert.deepEqual(promptsIn({ "c.py": crew('agents_config = "team.yaml"'), "team.yaml": agents }), expected);
      assert.deepEqual(promptsIn({ "c.py": crew("pass"), "config/agents.yaml": agents }), expected);
    });

    it("say so where the file lacks the agent", () => {
      const [agent] = agentsIn({ "c.py": crew("pass", "guide"), "config/agents.yaml": agents });
      assert.deepEqual(agent!.unresolved, ["in its prompt, the text of guide, which its YAML file lacks"]);
    });
  });
});
