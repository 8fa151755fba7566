import type { Gaps, Schema } from "../../source/gaps";
import { definitionOf, mapChildren, without } from "../../source/jsonSchema";
import { isConstant } from "../../source/values";
import { NOTHING_PARSED, parseLikeGriffe } from "../docstringParsers";
import { gathered, isTyped, withDescription } from "../fields";
import type { PythonFramework } from "../framework";

export const openAiAgents: PythonFramework = {
  name: "OpenAI Agents",
  modules: /^agents(\.(function_tool|tool|decorators)\b|$)/,
  declarers: ["function_tool", "tool"],
  helpTool: {
    decorator: { module: "agents", name: "function_tool" },
    registration: "Add `tool_help` to your agent's `tools` list.",
  },

  describe({ functionName, docstring, parameters, options, schemas, gaps }) {
    const name = gaps.text(options.get("name_override"))?.text || functionName;
    const explicit = gaps.text(options.get("description_override"));
    const parsed = isConstant(options.get("use_docstring_info"), false)
      ? NOTHING_PARSED
      : parseLikeGriffe(docstring, gaps.text(options.get("docstring_style"))?.text);
    const fields = parameters
      .filter((field) => !isTyped(field, "RunContextWrapper", "ToolContext"))
      .map((field) => withDescription(gathered(field), parsed.parameters.get(field.name) ?? field.note));
    const schema = schemas.ofFields(fields, { title: `${name}_args` });
    const isStrict = !isConstant(options.get("strict_mode"), false);
    return {
      name,
      description: explicit?.text ?? parsed.prose,
      explicit,
      parameters: isStrict ? strict(schema, schema, gaps) : schema,
    };
  },
};

/** Every object is closed and every property required. A reference with anything beside it is written out. */
function strict(loose: Schema, root: Schema, gaps: Gaps, open: unknown[] = []): Schema {
  return gaps.descend({}, () => {
    const schema = mapChildren(loose, (child) => strict(child, root, gaps, open));
    if (schema.type === "object") schema.additionalProperties ??= false;
    if (schema.properties) schema.required = Object.keys(schema.properties);
    if (schema.oneOf) schema.anyOf = schema.oneOf;
    const own = without(schema, "oneOf", ...(schema.default === null ? ["default"] : []));
    const definition = Object.keys(own).length > 1 && !open.includes(own.$ref) && definitionOf(own.$ref, root);
    if (!definition) return own;
    gaps.spend(JSON.stringify(definition));
    return without({ ...own, ...strict(definition, root, gaps, [...open, own.$ref]), ...own }, "$ref");
  });
}
