import type { Gaps, Schema } from "../../source/gaps";
import { definitionOf, mapChildren, without } from "../../source/jsonSchema";
import { given, isConstant, type Value } from "../../source/values";
import { NOTHING_PARSED, parseLikeGriffe } from "../docstringParsers";
import { gathered, isTyped, withDescription } from "../fields";
import { decoratedAndListed, type Declaration, type Description, type PythonFramework } from "../framework";

export const openAiAgents: PythonFramework = {
  name: "OpenAI Agents",
  modules: /^agents(\.(Agent|handoff|function_tool|tool|decorators)\b|$)/,
  declarers: ["function_tool", "tool"],
  toolLists: { Agent: undefined },
  agentTools: { declarers: ["as_tool", "handoff"], list: "handoffs" },
  agents: { makers: { Agent: ["name"] }, prompt: ["instructions"] },
  helpTool: decoratedAndListed("agents", "function_tool"),

  describe(declaration) {
    const { functionName, docstring, parameters, options, agent, schemas, gaps } = declaration;
    if (agent)
      return declaration.declarer === "as_tool"
        ? describeAgent(declaration, agent)
        : describeHandoff(declaration, agent);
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

const ONE_INPUT: Schema = {
  description: "Default input schema for agent-as-tool calls.",
  properties: { input: { title: "Input", type: "string" } },
  required: ["input"],
  title: "AgentAsToolInput",
  type: "object",
};

function describeAgent({ args, options, schemas, gaps }: Declaration, agent: Map<string, Value>): Description {
  const explicit = gaps.text(options.get("tool_description") ?? args[1]);
  const model = given(options.get("parameters"));
  const schema = model ? schemas.ofModel(model) : ONE_INPUT;
  return {
    name: gaps.text(options.get("tool_name") ?? args[0])?.text || asIdentifier(gaps.text(agent.get("name"))!.text),
    description: explicit?.text ?? "",
    explicit,
    parameters: strict(schema, schema, gaps),
  };
}

function describeHandoff({ options, schemas, gaps }: Declaration, agent: Map<string, Value>): Description {
  const [name, purpose] = ["name", "handoff_description"].map((key) => gaps.text(agent.get(key))?.text ?? "");
  const explicit = gaps.text(options.get("tool_description_override"));
  const model = given(options.get("input_type"));
  const schema = model ? schemas.ofModel(model) : { additionalProperties: false, type: "object", properties: {} };
  return {
    name: gaps.text(options.get("tool_name_override"))?.text || asIdentifier(`transfer_to_${name}`),
    description: explicit?.text ?? `Handoff to the ${name} agent to handle the request. ${purpose}`,
    explicit,
    parameters: strict(schema, schema, gaps),
  };
}

function asIdentifier(name: string): string {
  return name.replace(/\W/g, "_").toLowerCase();
}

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
