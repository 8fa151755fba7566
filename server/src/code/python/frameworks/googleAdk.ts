import { cleanDoc } from "../../source/indentation";
import { inlineDefinitions, withoutTitles } from "../../source/jsonSchema";
import { given } from "../../source/values";
import { isTyped } from "../fields";
import type { PythonFramework } from "../framework";

const ONE_REQUEST = { type: "object", properties: { request: { type: "string" } }, required: ["request"] };

export const googleAdk: PythonFramework = {
  name: "Google ADK",
  modules: /^google\.adk\b/,
  declarers: ["FunctionTool", "LongRunningFunctionTool"],
  toolLists: { Agent: undefined, LlmAgent: undefined },
  agentTools: { declarers: ["AgentTool"] },
  agents: {
    makers: { Agent: [], LlmAgent: [] },
    prompt: ["global_instruction", "static_instruction", "instruction"],
    placeholders: /\{+\s*(?:\w+[:.])?[A-Za-z_]\w*\??\s*\}+/g,
    adds: "the line in which ADK gives it its name and description",
  },
  isUnverified: true,
  helpTool: { registration: "Add `tool_help` to your agent's `tools` list." },

  // Releases differ in how much they send. This is the least of them, so that the count stays a lower bound.
  describe({ functionName, docstring, parameters, agent, schemas, gaps }) {
    if (agent) {
      const [name, explicit] = [gaps.text(agent.get("name"))!.text, gaps.text(agent.get("description"))];
      const model = given(agent.get("input_schema"));
      const schema = model ? withoutTitles(inlineDefinitions(schemas.ofModel(model), gaps).schema) : ONE_REQUEST;
      return { name, description: explicit?.text ?? "", explicit, parameters: schema };
    }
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
