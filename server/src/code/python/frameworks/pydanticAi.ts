import type { Schema } from "../../source/gaps";
import { mapChildren, mapSchemas, without } from "../../source/jsonSchema";
import { isConstant } from "../../source/values";
import { parseLikeGriffe, type ParsedDocstring } from "../docstringParsers";
import { namedParameters, withDescription } from "../fields";
import type { PythonFramework } from "../framework";

export const pydanticAi: PythonFramework = {
  name: "Pydantic AI",
  modules: /^pydantic_ai\b/,
  declarers: ["tool", "tool_plain", "Tool", "add_function"],
  toolLists: { Agent: undefined, FunctionToolset: 0 },
  agents: { makers: { Agent: ["model"] }, prompt: ["system_prompt", "instructions"], takesToolsLater: true },
  helpTool: { registration: "Register it with `agent.tool_plain(tool_help)`." },

  describe({ docstring, parameters, options, nameBy, textOf, schemas }) {
    const explicit = textOf("description");
    const style = textOf("docstring_format")?.text;
    const { prose, returns, parameters: entries } = parseLikeGriffe(docstring, style);
    const fields = namedParameters(parameters, "RunContext").map((field) =>
      withDescription(field, field.settings.get("description") ?? entries.get(field.name)),
    );
    const lone = fields.length === 1 ? fields[0]!.type : undefined;
    const schema =
      lone && schemas.fieldsOf(lone)
        ? schemas.ofModel(lone)
        : schemas.ofFields(fields, { additionalProperties: false });
    const isStrict = isConstant(options.get("require_parameter_descriptions"), true);
    const bare = isStrict ? fields.find(({ name }) => !entries.has(name)) : undefined;
    return {
      name: nameBy("name"),
      description: explicit ?? (returns ? tagged(prose, returns) : prose),
      parameters: mapSchemas(schema, withBareProperties),
      rejection: bare && `it needs a description of "${bare.name}"`,
    };
  },
};

function tagged(prose: string, { type, text }: NonNullable<ParsedDocstring["returns"]>): string {
  const typed = type ? `<type>${type}</type>\n` : "";
  return `<summary>${prose}</summary>\n<returns>\n${typed}<description>${text}</description>\n</returns>`;
}

/** Models keep their titles. */
function withBareProperties(schema: Schema): Schema {
  return mapChildren(schema, (child, keyword) => (keyword === "properties" ? without(child, "title") : child));
}
