import { cleanDoc } from "../../source/indentation";
import { inlineDefinitions, withoutTitles } from "../../source/jsonSchema";
import { isTyped } from "../fields";
import type { PythonFramework } from "../framework";

export const googleAdk: PythonFramework = {
  name: "Google ADK",
  modules: /^google\.adk\b/,
  declarers: ["FunctionTool", "LongRunningFunctionTool"],
  toolLists: { Agent: undefined, LlmAgent: undefined },
  isUnverified: true,
  helpTool: { registration: "Add `tool_help` to your agent's `tools` list." },

  // Releases differ in how much they send. This is the least of them, so that the count stays a lower bound.
  describe({ functionName, docstring, parameters, schemas, gaps }) {
    const fields = parameters.filter(
      (field) =>
        !field.gathers && !["tool_context", "input_stream"].includes(field.name) && !isTyped(field, "ToolContext"),
    );
    return {
      name: functionName,
      description: docstring && cleanDoc(docstring.text),
      parameters: withoutTitles(inlineDefinitions(schemas.ofFields(fields), gaps).schema),
    };
  },
};
