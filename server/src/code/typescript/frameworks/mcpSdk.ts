import { pathOf, type Value } from "../../source/values";
import type { ScriptFramework } from "../framework";

export const mcpSdk: ScriptFramework = {
  name: "MCP SDK",
  modules: /^@modelcontextprotocol\//,
  declarers: ["registerTool", "tool"],
  agents: { makers: { McpServer: [], Server: [] }, prompt: ["instructions"], isServer: true },
  overMcp: true,
  listsPlainObjects: true,

  recognises(declarer, [name, second, ...rest]) {
    if (declarer === "registerTool") return second?.kind === "record" && rest.length === 1;
    return name?.kind === "text" && (rest.length > 0 || second?.kind === "function");
  },

  describe({ declarer, path, args, optionsAt, schemas }) {
    const options = declarer === "tool" ? positionalOptions(args) : optionsAt(declarer ? 1 : 0);
    const schema = options.get("inputSchema");
    const empty = { type: "object", properties: {} };
    // Version 2, which is another package, sends a union too.
    const ifNoObject = path?.startsWith("@modelcontextprotocol/server") ? undefined : empty;
    const sent = schema && schemas.of(schema, { target: "draft-7", io: "input", ifNoObject });
    return {
      name: declarer ? args[0] : options.get("name"),
      description: options.get("description"),
      parameters: sent ?? empty,
      dropsArguments: sent === empty,
    };
  },
};

/** `tool(name, description?, shape?, annotations?, handler)` */
function positionalOptions(args: Value[]): Map<string, Value> {
  const middle = args.slice(1, -1);
  const [first, second] = middle;
  const isShape = (value: Value): boolean =>
    value.kind === "record" ||
    (value.kind === "member" && value.name === "shape") ||
    /^zod\b/.test(pathOf(value) ?? "");
  const hasDescription = first !== undefined && (first.kind === "text" || (second !== undefined && !isShape(first)));
  const schema = middle[Number(hasDescription)];
  const isAnnotations =
    schema?.kind === "record" &&
    [...schema.entries.values()].some(({ kind }) => kind === "constant" || kind === "text");
  const options = new Map<string, Value>();
  if (hasDescription) options.set("description", first);
  if (schema && !isAnnotations) options.set("inputSchema", schema);
  return options;
}
