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
    const { declarer, docstring, parameters, options, agent, nameBy, textOf, schemas, gaps } = declaration;
    if (agent) return (declarer === "as_tool" ? describeAgent : describeHandoff)(declaration, agent);
    const name = nameBy("name_override");
    const explicit = textOf("description_override");
    const parsed = isConstant(options.get("use_docstring_info"), false)
      ? NOTHING_PARSED
      : parseLikeGriffe(docstring, textOf("docstring_style")?.text);
    const fields = parameters
      .filter((field) => !isTyped(field, "RunContextWrapper", "ToolContext"))
      .map((field) => withDescription(gathered(field), parsed.parameters.get(field.name) ?? field.note));
    const schema = schemas.ofFields(fields, { title: `${name}_args` });
    const isStrict = !isConstant(options.get("strict_mode"), false);
    return { name, description: explicit ?? parsed.prose, parameters: isStrict ? strict(schema, gaps) : schema };
  },
};

const ONE_INPUT: Schema = {
  description: "Default input schema for agent-as-tool calls.",
  properties: { input: { title: "Input", type: "string" } },
  required: ["input"],
  title: "AgentAsToolInput",
  type: "object",
};

function describeAgent({ options, textOf, schemas, gaps }: Declaration, agent: Map<string, Value>): Description {
  const explicit = textOf("tool_description", 1);
  const model = given(options.get("parameters"));
  const schema = model ? schemas.ofModel(model) : ONE_INPUT;
  return {
    name: textOf("tool_name", 0)?.text || asIdentifier(gaps.text(agent.get("name"))!.text),
    description: explicit ?? "",
    parameters: strict(schema, gaps),
  };
}

function describeHandoff({ options, textOf, schemas, gaps }: Declaration, agent: Map<string, Value>): Description {
  const [name, purpose] = ["name", "handoff_description"].map((key) => gaps.text(agent.get(key))?.text ?? "");
  const explicit = textOf("tool_description_override");
  const model = given(options.get("input_type"));
  const schema = model ? schemas.ofModel(model) : { additionalProperties: false, type: "object", properties: {} };
  return {
    name: textOf("tool_name_override")?.text || asIdentifier(`transfer_to_${name}`),
    description: explicit ?? `Handoff to the ${name} agent to handle the request. ${purpose}`,
    parameters: strict(schema, gaps),
  };
}

function asIdentifier(name: string): string {
  return name.replace(/\W/g, "_").toLowerCase();
}

/** Every object is closed and every property required. A reference with anything beside it is written out. */
function strict(loose: Schema, gaps: Gaps, root = loose, open: unknown[] = []): Schema {
  return gaps.descend({}, () => {
    const schema = mapChildren(loose, (child) => strict(child, gaps, root, open));
    if (schema.type === "object") schema.additionalProperties ??= false;
    if (schema.properties) schema.required = Object.keys(schema.properties);
    if (schema.oneOf) schema.anyOf = schema.oneOf as Schema[];
    const own = without(schema, "oneOf", ...(schema.default === null ? ["default"] : []));
    const definition = Object.keys(own).length > 1 && !open.includes(own.$ref) && definitionOf(own.$ref, root);
    if (!definition) return own;
    gaps.spend(JSON.stringify(definition));
    return without({ ...own, ...strict(definition, gaps, root, [...open, own.$ref]), ...own }, "$ref");
  });
}
