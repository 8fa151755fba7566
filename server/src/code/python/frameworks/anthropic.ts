import { given } from "../../source/values";
import { parseLikeDocstringParser } from "../docstringParsers";
import { namedParameters, withDescription } from "../fields";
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

  describe({ docstring, parameters, options, nameBy, textOf, schemas }) {
    const explicit = textOf("description");
    const parsed = parseLikeDocstringParser(docstring);
    const model = given(options.get("input_schema"));
    const fields = namedParameters(parameters).map((field) =>
      withDescription(field, field.settings.get("description") ?? parsed.parameters.get(field.name)),
    );
    const additionalProperties = parameters.some(({ gathers }) => gathers === "record");
    return {
      name: nameBy("name"),
      description: explicit ?? parsed.prose,
      parameters: model ? schemas.ofModel(model) : schemas.ofFields(fields, { additionalProperties }),
    };
  },
};
