import type { ScriptFramework } from "../framework";

/** Larger servers declare tools through a function of their own, and register them all in a loop. */
export const wrapper: ScriptFramework = {
  name: "Unknown framework",
  modules: /^$/,
  declarers: ["defineTool"],
  isConvention: true,

  recognises(_declarer, [options]) {
    return options?.kind === "record" && ["name", "description"].every((key) => options.entries.has(key));
  },

  describe({ optionsAt, schemas, gaps }) {
    gaps.add("what defineTool does with it");
    const options = optionsAt(0);
    const schema = options.get("inputSchema") ?? options.get("parameters") ?? options.get("schema");
    return {
      name: options.get("name"),
      description: options.get("description"),
      parameters: schema ? schemas.of(schema, { target: "draft-7", io: "input" }) : { type: "object" },
    };
  },
};
