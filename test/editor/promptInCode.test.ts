import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { tokenizerFor } from "../../server/src/text/tokenizers";
import { scratchFolder } from "../support/scratch";
import { startEditor, type Editor } from "./support/editor";
import { eventually } from "./support/eventually";

const PROMPT = `# Role
You answer questions about parcels for a courier.

# Refunds
Look the order up first. Refund it only if it is more than five days late.

# Tone
Be brief, and never use <b>HTML</b>.
`;
const AGENT = `from agents import Agent, WebSearchTool, function_tool
from prompts import SUPPORT


@function_tool
def find_order(order_id: str) -> str:
    """Look an order up by its id."""


support = Agent(name="support", instructions=SUPPORT, tools=[find_order, WebSearchTool()])
`;

describe("a prompt in code", () => {
  let editor: Editor;
  const tokens = tokenizerFor("o200k_base").count(PROMPT);
  const lens = (text: string): Locator => editor.page.locator(".codelens-decoration", { hasText: text });
  // The editor redraws these at will, and one that it has just replaced reads as empty.
  const shows = (widget: Locator, text: RegExp): Promise<void> =>
    eventually(async () => assert.match(await widget.innerText(), text));
  const hoverAt = async (file: string, line: number, column: number): Promise<Locator> => {
    await editor.openFile(file, line);
    for (let at = 0; at < column; at++) await editor.page.keyboard.press("ArrowRight");
    await editor.runCommand("Show or Focus Hover");
    const hover = editor.page.locator(".monaco-hover:visible", { hasText: "tokens" });
    await hover.waitFor();
    await editor.picture(`prompt-in-code-${file}`);
    return hover;
  };

  before(async () => {
    editor = await startEditor({
      folder: scratchFolder({ "agent.py": AGENT, "prompts.py": `SUPPORT = """${PROMPT}"""\n` }),
    });
  });
  after(() => editor?.close());

  it("has a lens for the whole agent, whose hover names what is not counted", async () => {
    await editor.openFile("agent.py");
    await shows(lens("Whole agent"), /at\sleast\s\d+/);
    await shows(await hoverAt("agent.py", 10, 12), /find_order[^]*Not counted: the tool WebSearchTool/);
  });

  it("has a lens where it is written, and a hover with its sections", async () => {
    await editor.openFile("prompts.py");
    await shows(lens("Prompt of support"), new RegExp(`\\b${tokens}\\stokens`));
    await shows(await hoverAt("prompts.py", 1, 15), /Prompt of support[^]*Refunds\s+\d+/);
  });

  it("is counted again as it is typed", async () => {
    await editor.openFile("prompts.py", 2);
    await editor.page.keyboard.type("Always ");
    await lens(`${tokenizerFor("o200k_base").count(PROMPT.replace("You", "Always You"))} tokens`).waitFor();
  });
});
