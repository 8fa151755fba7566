import type { ScriptFramework } from "../framework";
import { closeObjects } from "../inputSchemas";

export const aiSdk: ScriptFramework = {
  name: "AI SDK",
  modules: /^(ai|@ai-sdk\/provider-utils)\./,
  declarers: ["tool", "dynamicTool"],
  agents: {
    makers: {
      generateText: [],
      streamText: [],
      generateObject: [],
      streamObject: [],
      ToolLoopAgent: [],
      Experimental_Agent: [],
    },
    prompt: ["system", "instructions", "messages"],
  },
  isNamedByKey: true,

  describe({ optionsAt, schemas }) {
    const options = optionsAt(0);
    // It was `parameters` up to version 4.
    const schema = options.get("inputSchema") ?? options.get("parameters");
    return {
      description: options.get("description"),
      parameters: schema
        ? schemas.of(schema, { target: "draft-7", io: "input", adjust: closeObjects })
        : { properties: {}, additionalProperties: false },
    };
  },
};
