import type { Schema } from "../../source/gaps";
import { mapChildren } from "../../source/jsonSchema";
import type { ScriptFramework } from "../framework";

export const fastMcp: ScriptFramework = {
  name: "FastMCP",
  modules: /^fastmcp[./]/,
  declarers: ["addTool"],
  agents: { makers: { FastMCP: [] }, prompt: ["instructions"], isServer: true },
  overMcp: true,

  recognises(_declarer, [options]) {
    return options?.kind === "record" && options.entries.has("name") && options.entries.has("execute");
  },

  describe({ optionsAt, schemas }) {
    const options = optionsAt(0);
    const schema = options.get("parameters");
    return {
      name: options.get("name"),
      description: options.get("description"),
      parameters: schema
        ? schemas.of(schema, { target: "draft-7", io: "input", adjust: closed })
        : { additionalProperties: false, properties: {}, type: "object" },
    };
  },
};

/** Records are closed too, and nothing inside an array or a union is. */
function closed(schema: Schema): Schema {
  const inner = mapChildren(schema, (child, keyword) => (keyword === "properties" ? closed(child) : child));
  return inner.type === "object" ? { ...inner, additionalProperties: false } : inner;
}
