import assert from "node:assert/strict";
import { loadParsers, namesIn, onlyTool, propertiesOf, toolsIn } from "./support";

const ZOD = 'import { z } from "zod";\n';
const AI = `${ZOD}import { tool } from "ai";\n`;
const MCP = `${ZOD}import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\nconst server = new McpServer({});\n`;
const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const SHAPE = '{ city: z.string().describe("Where"), days: z.number().default(3) }';
const PROPERTIES = { city: { type: "string", description: "Where" }, days: { default: 3, type: "number" } };

describe("TypeScript tools", () => {
  before(loadParsers);

  it("leaves out a tool that only an MCP App's page may call, in Python too", () => {
    const meta = (...readers: string[]): string => JSON.stringify({ ui: { visibility: readers } });
    const script = (name: string, ...readers: string[]): string =>
      `server.registerTool("${name}", { description: "Go.", _meta: ${meta(...readers)} }, run);\n`;
    assert.deepEqual(namesIn({ "t.ts": MCP + script("page", "app") + script("both", "app", "model") }), ["both"]);
    const python = `from fastmcp import FastMCP\ns = FastMCP()\n@s.tool(meta=${meta("app")})\ndef page(): ...\n`;
    assert.deepEqual(namesIn({ "t.py": python }), []);
  });

  it("AI SDK: closes objects, and names a tool by its key in `tools`", () => {
    const tool = onlyTool({
      "t.ts": `${AI}const forecast = tool({ description: "Sky.", inputSchema: z.object(${SHAPE}) });\nconst other = { x: forecast };\nrun({ tools: { get_sky: forecast } });`,
    });
    const parameters = {
      $schema: DRAFT_7,
      type: "object",
      properties: PROPERTIES,
      required: ["city"],
      additionalProperties: false,
    };
    assert.deepEqual(tool.descriptor, { name: "get_sky", description: "Sky.", parameters });
    assert.equal(tool.source.slice(tool.nameSpan), "get_sky");
  });

  it("AI SDK: follows a factory to each key, and otherwise takes the variable's name", () => {
    const factory = "export const make = (what) => tool({ description: `Get ${what}.` });\n";
    const tools = toolsIn({ "t.js": `${AI}${factory}const tools = { sun: make("sun"), rain: make("rain") };` });
    assert.deepEqual(
      tools.map(({ name, descriptor }) => `${name} ${descriptor.description}`),
      ["sun Get sun.", "rain Get rain."],
    );
    assert.notEqual(tools[0]!.offset, tools[1]!.offset);
    assert.deepEqual(namesIn({ "t.js": AI + factory }), ["make"]);
  });

  it("MCP SDK: reads each overload, a loop and a low-level list", () => {
    const tools = toolsIn({
      "t.ts": `${MCP}server.registerTool("a", { inputSchema: ${SHAPE} }, run);
server.tool("b", "B.", { readOnlyHint: true }, run);
for (const { name } of [{ name: "c" }, { name: "d" }]) server.tool(name, ${SHAPE}, run);
const listed = [{ name: "e", inputSchema: { type: "object" } }];
const copied = remote.map((each) => ({ name: each.name, inputSchema: each.inputSchema }));`,
    });
    const parameters = { $schema: DRAFT_7, type: "object", properties: PROPERTIES, required: ["city"] };
    assert.deepEqual(
      tools.map(({ descriptor }) => descriptor),
      [
        { name: "a", parameters },
        { name: "b", description: "B.", parameters: { type: "object", properties: {} } },
        { name: "c", parameters },
        { name: "d", parameters },
        { name: "e", parameters: { type: "object" } },
      ],
    );
    assert.ok(tools.every(({ overMcp, unresolved }) => overMcp && unresolved.length === 0));
  });

  it("LangChain: requires a field with a default, and wraps a string", () => {
    const [object, string] = toolsIn({
      "t.cjs": `const { z } = require("zod");\nconst { tool: t, Tool } = require("@langchain/core/tools");
t(run, { name: "a", schema: z.object(${SHAPE}) });
class B extends Tool { constructor() { super(); this.name = "b"; this.description = "B."; } }`,
    });
    assert.deepEqual(
      [object!.descriptor.description, object!.descriptor.parameters.required],
      ["a tool", ["city", "days"]],
    );
    assert.deepEqual([string!.name, propertiesOf(string!)], ["b", { input: { type: "string" } }]);
  });

  it("finds none in look-alikes", () => {
    const text = `import * as vscode from "vscode";\nconst tool = (options) => options;
tool({ description: "x", inputSchema: {} });\nvscode.lm.registerTool("a", new A());\n// server.tool("b", "B.", run)`;
    assert.deepEqual(namesIn({ "t.ts": text }), []);
    assert.deepEqual(
      namesIn({ "t.ts": `${MCP}const add = (name, config) => server.registerTool(name, config, run);` }),
      [],
    );
  });

  it("reads a tool behind the project's own defineTool, as partial", () => {
    const tool = onlyTool({
      "t.ts": `${ZOD}import { defineTool } from "./define";\ndefineTool({ cursor: "crosshair", name: "lasso" });
export default defineTool({ name: "a", description: ["One.", "Two."].join(" "), inputSchema: ${SHAPE} });`,
      "define.ts": "export function defineTool(definition) { return definition; }",
    });
    assert.deepEqual(
      [tool.name, tool.descriptor.description, propertiesOf(tool), tool.unresolved],
      ["a", "One. Two.", PROPERTIES, ["what defineTool does with it"]],
    );
  });

  it("takes the user's own function named tool for a declarer only with a schema", () => {
    const own = (more: string): string =>
      `${ZOD}const tool = (options) => options;\ntool({ name: "pen", description: "Draw."${more} });`;
    assert.deepEqual(namesIn({ "t.ts": own("") }), []);
    assert.deepEqual(namesIn({ "t.ts": own(`, parameters: ${SHAPE}`) }), ["pen"]);
  });

  it("gives a schema that is no object no arguments in version 1 of the MCP SDK", () => {
    const sent = (from: string, schema: string): unknown =>
      onlyTool({
        "t.ts": `${ZOD}import { McpServer } from "@modelcontextprotocol/${from}";
new McpServer({}).registerTool("a", { inputSchema: ${schema} }, run);`,
      }).descriptor.parameters;
    const object = `z.object(${SHAPE})`;
    for (const schema of [
      `z.union([${object}, z.object({})])`,
      `${object}.and(${object})`,
      `${object}.optional()`,
      `${object}.transform(f)`,
    ]) {
      assert.deepEqual(sent("sdk/server/mcp.js", schema), { type: "object", properties: {} }, schema);
    }
    const drops = (options: string): boolean | undefined =>
      onlyTool({ "t.ts": `${ZOD}(server) => server.registerTool("a", { ${options} }, run);` }).dropsArguments;
    assert.deepEqual(["inputSchema: z.string()", `inputSchema: ${object}`, "inputSchema: unread", ""].map(drops), [
      true,
      false,
      false,
      false,
    ]);
    assert.match(JSON.stringify(sent("sdk/server/mcp.js", `${object}.refine(f)`)), /city/);
    assert.match(JSON.stringify(sent("server", `z.union([${object}, z.object({})])`)), /city/);
  });

  it("follows schemas, enums and text through re-exports and the @/ alias", () => {
    const tool = onlyTool({
      "src/app/t.tsx": `${AI}import { Unit, place, LINES } from "@/lib";
const a = tool({ description: LINES.join("\\n"), inputSchema: place.extend({ unit: z.enum(Unit) }), view: <b /> });
const b = place.pick({ city: true });`,
      "src/lib/index.ts": 'export * from "./place.js";\nexport { default as LINES } from "./lines";',
      "src/lib/place.ts": `${ZOD}export enum Unit { C = "c" }\nexport const place = z.object(${SHAPE}).refine(() => boom());`,
      "src/lib/lines.ts": 'export default ["One.", "Two."] as const;',
    });
    assert.deepEqual([tool.descriptor.description, tool.unresolved], ["One.\nTwo.", []]);
    assert.deepEqual(propertiesOf(tool), { ...PROPERTIES, unit: { type: "string", enum: ["c"] } });
  });

  it("uses a schema again after another has extended it", () => {
    const text = `${AI}const base = z.object(${SHAPE});\nconst more = base.extend({});\nconst a = tool({ inputSchema: base });`;
    assert.deepEqual(propertiesOf(onlyTool({ "t.ts": text })), PROPERTIES);
  });

  it("predicts zod 3 where package.json asks for it", () => {
    const text = `${MCP}server.tool("a", { n: z.number().int(), to: z.string().email() }, run);`;
    const [three, four] = ["^3.25.0", "^4.0.0"].map((zod) =>
      propertiesOf(onlyTool({ "src/t.ts": text, "package.json": JSON.stringify({ dependencies: { zod } }) })),
    );
    assert.deepEqual(three, { n: { type: "integer" }, to: { type: "string", format: "email" } });
    assert.deepEqual(four!.n, { type: "integer", minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER });
  });

  it("names what it cannot resolve, and keeps the rest", () => {
    const tool = onlyTool({
      "t.ts": `${AI}import { money } from "vendor";
const a = tool({ description: \`Pay \${await payee()}.\`, inputSchema: z.object({ sum: money.describe("Sum"), n: z.number().max(limit()) }) });`,
    });
    assert.deepEqual(tool.unresolved, ["the value of vendor.money", "the value of limit(…)", "the text of payee(…)"]);
    assert.deepEqual(
      [tool.descriptor.description, propertiesOf(tool)],
      ["Pay .", { sum: { description: "Sum" }, n: { type: "number" } }],
    );
  });

  it("names a description that an anonymous function makes", () => {
    const { unresolved } = onlyTool({ "t.ts": `${AI}const a = tool({ description: (mode) => mode.text });` });
    assert.deepEqual(unresolved, ["the text of a function"]);
  });

  it("leads from a character of the description to its literal", () => {
    const tool = onlyTool({
      "t.ts": `${AI}const END = "the\\tend";\nconst a = tool({ description: ["the start", END].join(" to ") });`,
    });
    assert.match(
      tool.source.text.slice(tool.locateInDescription(tool.descriptor.description!.indexOf("end"))),
      /^end";/,
    );
  });
});
