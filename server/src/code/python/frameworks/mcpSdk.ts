import { plainText } from "../../source/values";
import { isTyped, type Field } from "../fields";
import type { PythonFramework } from "../framework";

export const mcpSdk: PythonFramework = {
  name: "MCP SDK",
  modules: /^mcp\.(server|types|Tool)\b/,
  declarers: ["tool", "add_tool", "from_function", "Tool"],
  agents: {
    makers: { FastMCP: ["name", "instructions"], MCPServer: ["name"], Server: ["name", "version", "instructions"] },
    prompt: ["instructions"],
    isServer: true,
  },
  overMcp: true,
  helpTool: { registration: "Register it with `server.add_tool(tool_help)`." },

  describe({ declarer, functionName, docstring, parameters, options, nameBy, textOf, schemas }) {
    const name = nameBy("name", 0);
    const description = textOf("description", 2) ?? docstring?.text ?? "";
    // A low-level server lists `Tool(name=, description=, inputSchema=)` itself.
    const listed = declarer === "Tool" ? (options.get("inputSchema") ?? options.get("input_schema")) : undefined;
    if (listed) return { name, description, parameters: schemas.ofModel(listed) };
    const fields = parameters.filter((parameter) => !isTyped(parameter, "Context")).map(untypedAsString);
    return { name, description, parameters: schemas.ofFields(fields, { title: `${functionName}Arguments` }) };
  },
};

function untypedAsString(field: Field): Field {
  if (field.type) return field;
  const settings = new Map(field.settings).set("title", plainText(field.name));
  return { ...field, type: { kind: "module", name: "str" }, settings };
}
