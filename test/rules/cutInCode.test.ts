import assert from "node:assert/strict";
import { check } from "../support/memoryWorkspace";

const server = (docstring: string, decorator = "@mcp.tool"): string =>
  `from fastmcp import FastMCP\nmcp = FastMCP("shop")\n${decorator}\ndef find(kind: str):\n    """${docstring.replaceAll("\n", "\n    ")}"""\n`;
const SECTIONS = "Find orders.\n\nArgs:\n    kind: Which.\n\nReturns:\n    The orders.\n";

describe("truncated-content in code", () => {
  const recent = { "requirements.txt": "fastmcp>=3.2.4\n" };

  it("points at the first line of a docstring that the framework drops", async () => {
    const text = server(`${SECTIONS}\nThe kinds are open and closed.\n`);
    assert.deepEqual(await check({ "s.py": text, ...recent }), ["warning truncated-content s.py:13"]);
    assert.deepEqual(await check({ "s.py": text, "requirements.txt": "fastmcp==3.1.0\n" }), []);
  });

  it("is quiet about parameters and results, and where a description replaces the docstring", async () => {
    assert.deepEqual(await check({ "s.py": server(SECTIONS), ...recent }), []);
    const replaced = server(`${SECTIONS}\nMore.\n`, '@mcp.tool(description="Find.")');
    assert.deepEqual(await check({ "s.py": replaced, ...recent }), []);
  });
});
