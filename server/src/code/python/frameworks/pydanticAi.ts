import { withoutTitles } from "../../source/jsonSchema";
import { isConstant } from "../../source/values";
import { parseLikeGriffe } from "../docstringParsers";
import { isTyped, withDescription } from "../fields";
import type { PythonFramework } from "../framework";

export const pydanticAi: PythonFramework = {
  name: "Pydantic AI",
  modules: /^pydantic_ai\b/,
  declarers: ["tool", "tool_plain", "Tool", "add_function"],
  toolLists: { Agent: undefined, FunctionToolset: 0 },
  agents: { makers: { Agent: ["model"] }, prompt: ["system_prompt", "instructions"], takesToolsLater: true },
  isUnverified: true,
  helpTool: { registration: "Register it with `agent.tool_plain(tool_help)`." },

  describe({ functionName, docstring, parameters, options, schemas, gaps }) {
    const explicit = gaps.text(options.get("description"));
    const {
      prose,
      returns,
      parameters: entries,
    } = parseLikeGriffe(docstring, gaps.text(options.get("docstring_format"))?.text);
    const fields = parameters
      .filter((field) => !field.gathers && !isTyped(field, "RunContext"))
      .map((field) => withDescription(field, entries.get(field.name)));
    const loneModel = fields.length === 1 ? schemas.fieldsOf(fields[0]!.type) : undefined;
    const tagged = `<summary>${prose}</summary>\n<returns>\n<description>${returns}</description>\n</returns>`;
    const isStrict = isConstant(options.get("require_parameter_descriptions"), true);
    const bare = isStrict ? fields.find(({ name }) => !entries.has(name)) : undefined;
    return {
      name: gaps.text(options.get("name"))?.text || functionName,
      description: explicit?.text ?? (returns ? tagged : prose),
      explicit,
      parameters: withoutTitles(
        loneModel ? schemas.ofFields(loneModel) : schemas.ofFields(fields, { additionalProperties: false }),
      ),
      rejection: bare && `it needs a description of "${bare.name}"`,
    };
  },
};
