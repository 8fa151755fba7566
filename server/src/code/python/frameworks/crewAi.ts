import { dataIn } from "../../source/dataFiles";
import type { Evaluator } from "../../source/evaluator";
import { textAt } from "../../source/files";
import type { Schema } from "../../source/gaps";
import { inlineDefinitions, mapSchemas, without } from "../../source/jsonSchema";
import { given, plainText, type CallValue, type Value } from "../../source/values";
import { namedParameters } from "../fields";
import { decoratedAndListed, type PythonFramework } from "../framework";

const LONGEST_NAME = 64;

export const crewAi: PythonFramework = {
  name: "CrewAI",
  modules: /^crewai(_tools)?\b/,
  declarers: ["tool"],
  baseClasses: ["BaseTool"],
  agents: {
    makers: { Agent: [] },
    prompt: ["role", "backstory", "goal"],
    defaultsOf: configuredOptions,
    placeholders: /\{[A-Za-z_][\w-]*\}/g,
    adds: "CrewAI's own instructions",
  },
  helpTool: decoratedAndListed("crewai.tools", "tool"),

  describe({ docstring, parameters, options, nameBy, textOf, schemas, gaps, reaches }) {
    if (reaches("crewai", "1.15") === false) gaps.add("the form in which CrewAI sent it before 1.15");
    const explicit = textOf("description");
    const model = given(options.get("args_schema"));
    const schema = model ? schemas.ofModel(model) : schemas.ofFields(namedParameters(parameters));
    // A definition takes the place of its reference, and of all that stood beside that.
    const bare = mapSchemas(without(schema, "title", "description"), (each) =>
      each.$ref ? { $ref: each.$ref } : each,
    );
    return {
      name: asIdentifier(nameBy("name", 0)),
      description: explicit ?? docstring?.text ?? "",
      parameters: mapSchemas(inlineDefinitions(bare, gaps), closed),
      strict: true,
    };
  },
};

/** `@CrewBase` turns `agents_config`, a path with a default, into the data of that file. */
function configuredOptions({ keywords, source }: CallValue, evaluator: Evaluator): Iterable<[string, Value]> {
  let config = given(keywords.entries.get("config"));
  const [table, key] = config?.kind === "index" ? [config.object, config.items[0]] : [];
  const path = table?.kind === "member" && table.name === "agents_config" ? plainText("config/agents.yaml") : table;
  const data = key?.kind === "text" && dataIn(textAt(path, source, evaluator.reader));
  if (data) config = data.kind === "record" ? (data.entries.get(key.text) ?? absent(key.text)) : data;
  if (config?.kind !== "record") return config ? [["backstory", config]] : [];
  return config.entries;
}

function absent(key: string): Value {
  return { kind: "unknown", written: `${key}, which its YAML file lacks` };
}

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
