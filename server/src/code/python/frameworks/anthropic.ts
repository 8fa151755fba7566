import { given } from "../../source/values";
import { parseLikeDocstringParser } from "../docstringParsers";
import { withDescription } from "../fields";
import type { PythonFramework } from "../framework";

export const anthropic: PythonFramework = {
  name: "Anthropic",
  modules: /^anthropic\b/,
  declarers: ["beta_tool", "beta_async_tool"],
  helpTool: {
    decorator: { module: "anthropic", name: "beta_tool" },
    registration:
      "Add `tool_help` to your tool runner's `tools` list. An async runner needs it under `beta_async_tool`.",
  },

  describe({ functionName, docstring, parameters, options, schemas, gaps }) {
    const explicit = gaps.text(options.get("description"));
    const parsed = parseLikeDocstringParser(docstring);
    const model = given(options.get("input_schema"));
    const fields = parameters
      .filter(({ gathers }) => !gathers)
      .map((field) => withDescription(field, field.settings.get("description") ?? parsed.parameters.get(field.name)));
    const additionalProperties = parameters.some(({ gathers }) => gathers === "record");
    return {
      name: gaps.text(options.get("name"))?.text || functionName,
      description: explicit?.text ?? parsed.prose,
      explicit,
      parameters: model ? schemas.ofModel(model) : schemas.ofFields(fields, { additionalProperties }),
    };
  },
};
