import { isObject, mapValues } from "../../../../../shared/src/objects";
import type { Schema } from "../../source/gaps";
import { cleanDoc } from "../../source/indentation";
import { inlineDefinitions, mapSchemas, without } from "../../source/jsonSchema";
import { lastNameOf, type Text } from "../../source/values";
import { parseLikeGriffe, type ParsedDocstring } from "../docstringParsers";
import { isTyped, withDescription, type Field } from "../fields";
import type { PythonFramework } from "../framework";

export const fastMcp: PythonFramework = {
  name: "FastMCP",
  modules: /^fastmcp\b/,
  declarers: ["tool", "add_tool", "from_function", "mcp_tool"],
  toolLists: { FastMCP: undefined },
  agents: { makers: { FastMCP: ["name", "instructions"] }, prompt: ["instructions"], isServer: true },
  overMcp: true,
  helpTool: { registration: "Register it with `server.tool(tool_help)`." },

  describe({ docstring, parameters, options, ownerOptions, nameBy, textOf, schemas, gaps, reaches }) {
    // Where no file lists the package, the whole docstring is counted, and no text is reported as dropped.
    const parses = reaches("fastmcp", "3.2.4") ?? false;
    const parsed = parses ? parse(docstring) : undefined;
    const explicit = textOf("description");
    const excluded = options.has("exclude_args") ? gaps.data(options.get("exclude_args")!) : [];
    const fields = parameters
      .filter((field) => !isInjected(field) && !(Array.isArray(excluded) && excluded.includes(field.name)))
      .map((field) =>
        field.settings.size > Number(field.settings.has("default")) ? field : withDescription(field, field.note),
      );
    const schema = mapSchemas(schemas.ofFields(fields, { additionalProperties: false }), dropTitles);
    schema.properties = mapValues(schema.properties!, (property, name) => {
      const description = property.description ?? gaps.text(parsed?.parameters.get(name))?.text;
      return description ? { ...property, description } : property;
    });
    const dereferences = ownerOptions?.get("dereference_schemas");
    const keepsReferences = dereferences && gaps.data(dereferences) === false;
    return {
      name: nameBy("name", 0),
      description: explicit ?? parsed?.prose ?? (docstring && cleanDoc(docstring.text)),
      parameters: keepsReferences ? schema : inlineDefinitions(schema, gaps, { keepsRecursive: true }),
      releases: parses ? "from 3.2.4" : "before 3.2.4",
    };
  },
};

/** By the first style that finds a parameter. A docstring with none is sent whole. */
function parse(docstring: Text | undefined): ParsedDocstring | undefined {
  const readings = ["google", "numpy", "sphinx"].map((style) => parseLikeGriffe(docstring, style));
  return readings.find(({ parameters }) => parameters.size > 0);
}

/** A schema with none of these, such as that of `Any`, keeps its title. */
const KEYWORDS_BESIDE_A_TITLE = ["type", "properties", "$ref", "items", "allOf", "oneOf", "anyOf", "required"];

/** It treats `properties` as a schema too, so a parameter named `title` is lost beside one named `type`. */
function dropTitles(schema: Schema): Schema {
  const drop = (each: Schema): Schema =>
    KEYWORDS_BESIDE_A_TITLE.some((keyword) => keyword in each) ? without(each, "title") : each;
  return drop(
    isObject(schema.properties) ? { ...schema, properties: drop(schema.properties) as Schema["properties"] } : schema,
  );
}

function isInjected(field: Field): boolean {
  const value = field.settings.get("default");
  const isDependency =
    value?.kind === "call" && /^(Depends|Current\w+|Progress|TokenClaim)$/.test(lastNameOf(value) ?? "");
  return isDependency || isTyped(field, "Context");
}
