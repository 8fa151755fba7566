import assert from "node:assert/strict";
import { findToolHelp } from "../../../server/src/code/toolHelp";
import { helpModule, type HelpModule, type HelpModuleOptions } from "../../../server/src/fixes/docstring/helpModule";
import { SourceText } from "../../../server/src/text/sourceText";
import { loadParsers, onlyTool, ROOT } from "../../code/support";

const LANGCHAIN = "from langchain_core.tools import tool\n@tool";

function create(head: string, options: Partial<HelpModuleOptions> = {}): HelpModule {
  const tool = onlyTool({ "src/kit/t.py": `${head}\ndef find():\n    "Find it."\n` });
  return helpModule(tool, { root: ROOT, exists: () => false, ...options });
}

const helpIn = ({ write }: HelpModule): unknown => findToolHelp(new SourceText(write.path, write.text));

describe("the help module", () => {
  before(loadParsers);

  it("is a tool of the same framework, which that framework accepts", () => {
    const heads = {
      LangChain: LANGCHAIN,
      "OpenAI Agents": "from agents import function_tool\n@function_tool",
      smolagents: "from smolagents import tool\n@tool",
      Harnest: "from harnest.agent import tool\n@tool",
    };
    for (const [framework, head] of Object.entries(heads)) {
      const created = create(head);
      const tool = onlyTool({ "tool_help.py": created.write.text });
      assert.deepEqual([tool.name, tool.framework, tool.docstring?.rejection], ["tool_help", framework, undefined]);
      assert.deepEqual(
        [created.write.path, helpIn(created)],
        [`${ROOT}/src/kit/tool_help.py`, { isTool: true, readsHelpFiles: true }],
      );
    }
  });

  it("is a plain function for a server, with a note on how to register it", () => {
    const created = create("from fastmcp import FastMCP\n@FastMCP().tool");
    assert.deepEqual(helpIn(created), { isTool: false, readsHelpFiles: true });
    assert.match(created.note, /^src\/kit\/tool_help\.py .*server\.tool\(tool_help\)/);
  });

  it("makes no second tool beside the user's own, and takes a name that is free", () => {
    const created = create(LANGCHAIN, { hasOwnToolHelp: true, exists: (path) => path.endsWith("/tool_help.py") });
    assert.deepEqual(
      [created.write.path, helpIn(created)],
      [`${ROOT}/src/kit/tool_help_files.py`, { isTool: false, readsHelpFiles: true }],
    );
    assert.match(created.note, /read_help\(name\)/);
    assert.throws(() => create(LANGCHAIN, { exists: () => true }), /no place/);
  });
});
