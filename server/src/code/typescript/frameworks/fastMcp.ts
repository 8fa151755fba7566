import type { ScriptFramework } from "../framework";
import { closeObjects } from "../inputSchemas";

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
        ? schemas.of(schema, { target: "draft-7", io: "output", adjust: closeObjects })
        : { additionalProperties: false, properties: {}, type: "object" },
    };
  },
};
