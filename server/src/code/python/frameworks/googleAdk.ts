import { cleanDoc } from "../../source/indentation";
import { bareSchema } from "../../source/jsonSchema";
import { given } from "../../source/values";
import { namedParameters } from "../fields";
import type { PythonFramework } from "../framework";

const ONE_REQUEST = { type: "object", properties: { request: { type: "string" } }, required: ["request"] };
const INJECTED = ["tool_context", "input_stream"];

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
      const schema = model ? bareSchema(schemas.ofModel(model), gaps) : ONE_REQUEST;
      return { name, description: explicit ?? "", parameters: schema };
    }
    const fields = namedParameters(parameters, "ToolContext").filter(({ name }) => !INJECTED.includes(name));
    return {
      name: functionName,
      description: docstring && cleanDoc(docstring.text),
      parameters: bareSchema(schemas.ofFields(fields), gaps),
    };
  },
};
