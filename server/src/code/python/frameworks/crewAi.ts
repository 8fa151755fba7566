import type { Schema } from "../../source/gaps";
import { inlineDefinitions, mapSchemas, without } from "../../source/jsonSchema";
import { given } from "../../source/values";
import type { PythonFramework } from "../framework";

const LONGEST_NAME = 64;

export const crewAi: PythonFramework = {
  name: "CrewAI",
  modules: /^crewai(_tools)?\b/,
  declarers: ["tool"],
  baseClasses: ["BaseTool"],
  agents: {
    makers: { Agent: [] },
    prompt: ["role", "backstory", "goal", "config"],
    placeholders: /\{[A-Za-z_][\w-]*\}/g,
    adds: "CrewAI's own instructions",
  },
  helpTool: {
    decorator: { module: "crewai.tools", name: "tool" },
    registration: "Add `tool_help` to your agent's `tools` list.",
  },

  describe({ functionName, docstring, parameters, args, options, schemas, gaps, reaches }) {
    if (reaches("crewai", "1.15") === false) gaps.add("the form in which CrewAI sent it before 1.15");
    const explicit = gaps.text(options.get("description"));
    const model = given(options.get("args_schema"));
    const schema = model ? schemas.ofModel(model) : schemas.ofFields(parameters.filter(({ gathers }) => !gathers));
    // A definition takes the place of its reference, and of all that stood beside that.
    const bare = mapSchemas(without(schema, "title", "description"), (each) =>
      each.$ref ? { $ref: each.$ref } : each,
    );
    return {
      name: asIdentifier(gaps.text(options.get("name") ?? args[0])?.text || functionName),
      description: (explicit ?? docstring)?.text ?? "",
      explicit,
      parameters: mapSchemas(inlineDefinitions(bare, gaps).schema, closed),
      strict: true,
    };
  },
};

/** "Search Orders" and "searchOrders" are both sent as search_orders. */
function asIdentifier(name: string): string {
  const ascii = name.normalize("NFKD").replace(/[^ -~]|["']/g, "");
  const words = ascii.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+/g) ?? [];
  return words.join("_").toLowerCase().slice(0, LONGEST_NAME);
}

function closed(schema: Schema): Schema {
  if (schema.type !== "object") return schema;
  const properties = schema.properties ?? {};
  return { ...schema, additionalProperties: false, properties, required: Object.keys(properties) };
}
