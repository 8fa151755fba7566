import { given } from "../../source/values";
import type { PythonFramework } from "../framework";

export const crewAi: PythonFramework = {
  name: "CrewAI",
  modules: /^crewai(_tools)?\b/,
  declarers: ["tool"],
  baseClasses: ["BaseTool"],
  isUnverified: true,
  helpTool: {
    decorator: { module: "crewai.tools", name: "tool" },
    registration: "Add `tool_help` to your agent's `tools` list.",
  },

  describe({ functionName, docstring, parameters, args, options, schemas, gaps }) {
    const name = gaps.text(options.get("name") ?? args[0])?.text || functionName;
    const explicit = gaps.text(options.get("description"));
    const model = given(options.get("args_schema"));
    const schema = model ? schemas.ofModel(model) : schemas.ofFields(parameters.filter(({ gathers }) => !gathers));
    const heading = `Tool Name: ${name}\nTool Arguments: ${JSON.stringify(schema, null, 2)}`;
    const description = `${heading}\nTool Description: ${(explicit ?? docstring)?.text ?? ""}`;
    return { name, description, explicit, parameters: schema };
  },
};
