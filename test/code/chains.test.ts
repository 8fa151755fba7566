import assert from "node:assert/strict";
import { agentsIn, loadParsers, promptsIn } from "./support";

const IMPORTS = `from langchain_core.messages import SystemMessage
from langchain_core.prompts import ChatPromptTemplate
from langchain_openai import ChatOpenAI
`;
const node = (...lines: string[]): Record<string, string> => ({
  "a.py": `${IMPORTS}def node(llm, state):\n${lines.map((line) => `  ${line}\n`).join("")}`,
});

describe("A model that is invoked", () => {
  before(loadParsers);

  it("is one agent, with its system message, its bound tools and its name", () => {
    const agents = agentsIn(
      node(
        'model = ChatOpenAI(model="gpt-5").bind_tools([find, ship])',
        'model.invoke([SystemMessage("A")] + state["messages"])',
      ),
    );
    assert.deepEqual(
      agents.map(({ name, prompt, tools, model, added }) => [name, prompt!.text, tools.length, model, added]),
      [["node", "A", 2, "gpt-5", undefined]],
    );
  });

  it("fills a template from partial and invoke, and says what stays unfilled", () => {
    const template = 'p = ChatPromptTemplate.from_messages([("system", "{a} {{b}} {c}"), ("human", "D")])';
    const chain = '(p.partial(a="A") | llm)';
    assert.deepEqual(promptsIn(node(template, `${chain}.invoke({"c": "C"})`)), ["node: A {b} C"]);
    assert.deepEqual(promptsIn(node(template, `${chain}.invoke(state)`)), ["node: A {b} +"]);
  });

  it("reads a chain in TypeScript", () => {
    const text = `import { ChatPromptTemplate } from "@langchain/core/prompts";
const chain = ChatPromptTemplate.fromMessages([["system", "Be {tone}."]]).pipe(model.bindTools([find]));
export const ask = () => chain.invoke({ tone: "brief" });`;
    const agents = agentsIn({ "a.ts": text });
    assert.deepEqual(
      agents.map(({ name, prompt, tools }) => [name, prompt!.text, tools.length]),
      [["ask", "Be brief.", 1]],
    );
  });

  it("takes the fixed text around a variable for a prompt, but not a question or a tool's input", () => {
    assert.deepEqual(promptsIn(node('llm.invoke(f"Judge {state}")')), ["node: Judge +"]);
    const others = agentsIn(node('llm.invoke("Hello")', 'search.invoke(f"news of {state}")'));
    assert.deepEqual(others, []);
  });

  it("follows a helper that falls back on a second request, and names the output schema", () => {
    const helper = `def invoke_safely(llm, messages):
  try:
    return llm.with_structured_output(Plan).invoke(messages)
  except ValueError:
    return llm.invoke(messages)`;
    const text = `from helper import invoke_safely
def plan(llm):
  invoke_safely(llm, [{"role": "system", "content": "A"}])`;
    assert.deepEqual(
      agentsIn({ "a.py": text, "helper.py": helper }).map(({ prompt, unresolved }) => [prompt!.text, unresolved]),
      [["A", ["what with_structured_output adds"]]],
    );
  });

  it("ends on a chain that doubles with every line", () => {
    const doubled = Array.from({ length: 60 }, () => "llm = llm | llm");
    assert.deepEqual(promptsIn(node(...doubled, 'llm.invoke([("system", "A")])')), ["node: A"]);
  });
});
