import assert from "node:assert/strict";
import fc from "fast-check";
import type { Tool } from "../../../server/src/code/tool";
import { isHeldBack, type Change, type HeldBack } from "../../../server/src/fixes/change";
import { shortenDocstrings } from "../../../server/src/fixes/docstring/shortenDocstring";
import { changeOf as planned } from "../../../server/src/fixes/fix";
import { loadParsers, onlyTool, readerOf, ROOT } from "../../code/support";

type Files = Record<string, string>;

const DETAILS = Array.from({ length: 22 }, (_unused, index) => `Detail number ${index} of the search.`).join("\n");
const POINTER = "Full usage: tool_help('find').";
const LANGCHAIN = "from langchain_core.tools import tool\n@tool";
const OPENAI = "from agents import function_tool\n@function_tool";

function module(head: string, docstring: string, parameters = "a: str, b: int"): string {
  return `${head}\ndef find(${parameters}):\n    """${docstring.replace(/\n(?=.)/g, "\n    ")}\n    """\n    return a\n`;
}

function shorten(files: Files, maxLines = 20): Change | HeldBack {
  const reader = readerOf(files);
  const tool = onlyTool(files);
  const changeFor = shortenDocstrings([tool], maxLines, { ...reader, exists: (path) => !!reader.read(path) });
  return planned({ plan: () => changeFor(tool) });
}

function changeOf(files: Files, maxLines?: number): Change {
  const result = shorten(files, maxLines);
  return isHeldBack(result) ? assert.fail(result.heldBack) : result;
}

function shortened(text: string, maxLines?: number): Tool {
  const { source, edits } = changeOf({ "t.py": text }, maxLines);
  return onlyTool({ "t.py": source.withEdits(edits).raw });
}

function reasonOf(files: Files, maxLines?: number): string {
  const result = shorten(files, maxLines);
  return isHeldBack(result) ? result.heldBack : assert.fail("it went ahead");
}

describe("shortening a docstring", () => {
  before(loadParsers);

  const sections = {
    Google: ["Args:\n    a: What,\n        in words.\n    b: How many.", "Returns:\n    Hits."],
    "unindented Google": ["Args:\na: What.\nb: How many.", "Returns:\nHits."],
    NumPy: ["Parameters\n----------\na : str\n    What.\nb : int\n    How many.", "Returns\n-------\nlist"],
    Sphinx: [":param a: What.\n:param b: How many.", ":return: Hits."],
  };
  for (const [style, [parameters, returns]] of Object.entries(sections)) {
    it(`keeps the summary, then the pointer, then the ${style} parameters`, () => {
      const tool = shortened(module(OPENAI, `Find it,\nand fast.\n\n${DETAILS}\n\n${parameters}\n\n${returns}`));
      assert.equal(tool.docstring?.text, `Find it,\nand fast.\n\n${POINTER}\n\n${parameters}`);
      assert.ok(tool.descriptor.description?.includes(POINTER));
    });
  }

  it("writes the whole original beside the source", () => {
    const text = module(LANGCHAIN, `Find it.\n\n${DETAILS}`);
    const { writes } = changeOf({ "app/t.py": text });
    assert.deepEqual(writes, [{ path: `${ROOT}/app/tool_help/find.md`, text: `# find\n\nFind it.\n\n${DETAILS}\n` }]);
  });

  it("adds to the author's own help, and relies on a help file that has the text", () => {
    const [path, docstring] = [`${ROOT}/tool_help/find.md`, `Find it.\n\n${DETAILS}`];
    const withHelp = (help: string): Change =>
      changeOf({ "t.py": module(LANGCHAIN, docstring), "tool_help/find.md": help });
    assert.deepEqual(withHelp("Mine.").writes, [{ path, text: `Mine.\n\n${docstring}\n`, replaces: "Mine." }]);
    assert.deepEqual(withHelp(`${docstring}\n`.replaceAll("\n", "\r\n")).writes, [{ path, text: `${docstring}\n` }]);
  });

  it("serves only the current version, and keeps the earlier one aside", () => {
    const earlier = `# find\n\nFind it.\n\n${DETAILS}\n`;
    const { writes, notes } = changeOf({
      "t.py": module(LANGCHAIN, `Seek it.\n\n${DETAILS}`),
      "tool_help/find.md": earlier,
    });
    assert.deepEqual(writes, [
      { path: `${ROOT}/tool_help/earlier/find.1.md`, text: earlier },
      { path: `${ROOT}/tool_help/find.md`, text: earlier.replace("Find it", "Seek it"), replaces: earlier },
    ]);
    assert.match(notes.join(), /now tool_help\/earlier\/find\.1\.md/);
  });

  it("keeps the detail of a docstring that has grown again, and does not serve the pointer", () => {
    const grown = `Find it all.\n\n${POINTER}\n\n${DETAILS}`;
    const { writes } = changeOf({
      "t.py": module(LANGCHAIN, grown),
      "tool_help/find.md": "# find\n\nFind them all.\n\nOld but true.\n",
    });
    const served = writes.at(-1)!.text;
    const holds = ["Find it all.", "Old but true.", DETAILS, "Find them all.", POINTER].map((text) =>
      served.includes(text),
    );
    assert.deepEqual(holds, [true, true, true, false, false]);
    assert.match(writes[0]!.text, /Find them all/);
  });

  it("gives every parameter its first sentence before any gets more", () => {
    const entries = "    a: What.\n        More on a.\n        Still more.\n    b: How many.\n        More on b.";
    const tool = shortened(module(LANGCHAIN, `Find it.\n\n${DETAILS}\n\nArgs:\n${entries}`), 8);
    assert.match(tool.docstring!.text, /Args:\n {4}a: What\.\n {4}b: How many\.\n {8}More on b\.$/);
  });

  it("cuts a first paragraph that is too long at its first sentence, and does not repeat a pointer", () => {
    assert.equal(
      shortened(module(LANGCHAIN, `Find it\nfast.\n${DETAILS}`)).docstring?.text,
      `Find it\nfast.\n\n${POINTER}`,
    );
    assert.equal(
      shortened(module(LANGCHAIN, `Find it.\n${POINTER}\n\n${DETAILS}`)).docstring?.text,
      `Find it.\n\n${POINTER}`,
    );
  });

  it("edits the file with the def when another file registers the tool", () => {
    const change = changeOf({
      "agent.py": "from google.adk import Agent\nfrom kit.search import find\nAgent(tools=[find])\n",
      "kit/search.py": module("", `Find it.\n\n${DETAILS}`),
    });
    assert.deepEqual(
      [change.source.path, change.writes[0]?.path],
      [`${ROOT}/kit/search.py`, `${ROOT}/kit/tool_help/find.md`],
    );
  });

  it("puts Harnest's help in a folder that Harnest ignores", () => {
    const { writes } = changeOf({
      "tools/find.py": module("from harnest.agent import tool\n@tool", `Find it.\n\n${DETAILS}`),
    });
    assert.equal(writes[0]?.path, `${ROOT}/tools/_tool_help/find.md`);
  });

  it("keeps every guard, wherever it stands, and what one introduces", () => {
    const guards = ["This cannot be undone.", "Never call it unless the user\nhas confirmed the id."];
    const notes =
      "Warning:\n    It locks the table.\n\nArgs:\n    a: What. Only use ids from list_ids.\n    b: How many.";
    const { descriptor, docstring } = shortened(
      module(OPENAI, `Find it.\n\n${DETAILS}\n${guards.join("\n")}\n\n${notes}`),
    );
    const prose = ["Find it.", ...guards, "    It locks the table.", "", POINTER].join("\n");
    assert.equal(docstring?.text, `${prose}\n\n${notes.slice(notes.indexOf("Args:"))}`);
    assert.match(descriptor.description!, /cannot be undone[^]*confirmed the id[^]*locks the table/);
  });

  for (const guard of [
    "There is no undo.",
    "Use only when asked.",
    "Call get_order first.",
    "Ask before using this.",
    "Use with caution.",
    "NOTE: overwrites the existing file.",
    "Charges real money.",
  ]) {
    it(`keeps "${guard}"`, () =>
      assert.ok(shortened(module(OPENAI, `Find it.\n\n${DETAILS}\n${guard}`)).docstring?.text.includes(guard)));
  }

  it("is held back where the guards alone are over the budget", () => {
    const guards = DETAILS.replaceAll("Detail", "Never change");
    assert.match(reasonOf({ "t.py": module(LANGCHAIN, `Find it.\n\n${guards}`) }), /22 lines of rules and warnings/);
  });

  describe("is held back", () => {
    const long = `Find it.\n\n${DETAILS}`;
    const both = `${long}\n\nArgs:\n    a: What.\n    b: How many.`;
    const cases: [string, string, RegExp, number?][] = [
      ["beside an explicit description", module(`${LANGCHAIN}(description="D")`, long), /would not send the pointer/],
      [
        "where the docstring is switched off",
        module(`${OPENAI}(use_docstring_info=False)`, long),
        /would not send the pointer/,
      ],
      ["for a name that leaves the folder", module(`${LANGCHAIN}("../../x")`, long), /not a plain file name/],
      ["for a name with a quote", module(`${LANGCHAIN}("it's")`, long), /not a plain file name/],
      ["where the framework needs more than fits", module("from smolagents import tool\n@tool", both), /needs "b"/, 6],
      ["where not even one parameter fits", module(LANGCHAIN, both), /cannot hold/, 5],
      ["for text that a file cannot hold", module(LANGCHAIN, `${long}\\0`), /text file/],
      ["for joined literals", module(LANGCHAIN, `${long}""" """more`), /one triple-quoted string/],
      [
        "where LangChain would start to read an entry that it rejects",
        module(`${LANGCHAIN}(parse_docstring=True)`, `${long}\n\nArgs:\n    a: What.\n\n    gone: Removed.`),
        /takes "gone" for a parameter/,
      ],
    ];
    for (const [title, text, reason, maxLines] of cases) {
      it(title, () => assert.match(reasonOf({ "t.py": text }, maxLines), reason));
    }
  });

  it("conserves the text, changes nothing else and settles, however the docstring is written", () => {
    const word = fc.constantFrom(
      "find",
      "a",
      "it's",
      "x: y",
      "é🙂",
      "\\d+",
      "\\\\",
      '"q"',
      "{b}",
      "#",
      "end.",
      "\\t",
      "```",
      "Args:",
    );
    const line = fc.array(word, { minLength: 1, maxLength: 6 }).map((words) => `Some ${words.join(" ")} here`);
    const written = fc.record({
      head: fc.constantFrom(LANGCHAIN, OPENAI, "from anthropic import beta_tool\n@beta_tool", "@mcp.tool()"),
      summary: fc.array(line, { minLength: 1, maxLength: 3 }),
      prose: fc.array(fc.oneof(line, line, fc.constant("")), { maxLength: 10 }),
      section: fc.constantFrom([], ...Object.values(sections)),
      prefix: fc.constantFrom("", "r", "R", "u"),
      quotes: fc.constantFrom('"""', "'''"),
      indent: fc.constantFrom("    ", "  ", "\t"),
      opensBelow: fc.boolean(),
      closesBelow: fc.boolean(),
      isMethod: fc.boolean(),
      eol: fc.constantFrom("\n", "\r\n"),
    });
    const holds = fc.property(written, (each) => {
      const [imports, decorator] = each.head.includes("\n") ? each.head.split("\n") : ["", each.head];
      const outer = each.isMethod ? each.indent : "";
      const margin = `\n${outer}${each.indent}`;
      const body = [each.summary.join("\n"), DETAILS, each.prose.join("\n"), ...each.section].join("\n\n").trim();
      const inside =
        (each.opensBelow ? margin : "") + body.replace(/\n(?=.)/g, margin) + (each.closesBelow ? margin : "");
      const opening = `\uFEFF${imports}\n${each.isMethod ? "class A:" : ""}\n${outer}${decorator}\n${outer}def find(self, a: str, b: int):${margin}${each.prefix}${each.quotes}`;
      const [before, after] = [opening, `${each.quotes}  # kept${margin}return a\n`].map((text) =>
        text.replaceAll("\n", each.eol),
      );
      const files = { "t.py": before + inside.replaceAll("\n", each.eol) + after };

      const { source, edits, writes } = changeOf(files);
      const fixed = source.withEdits(edits).raw;
      const [was, is] = [files["t.py"], fixed].map((text) => onlyTool({ "t.py": text }));
      assert.ok(fixed.startsWith(before!) && fixed.endsWith(after!));
      assert.ok(writes[0]!.text.includes(was!.docstring!.text));
      assert.ok(is!.docstring!.text.startsWith(`${was!.docstring!.text.split("\n\n")[0]}\n\n${POINTER}`));
      assert.deepEqual(is!.descriptor.parameters, was!.descriptor.parameters);
      assert.match(reasonOf({ "t.py": fixed }), /within its budget/);
    });
    fc.assert(holds, { seed: 1, numRuns: 150 });
  });
});
