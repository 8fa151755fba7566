import { mapValues } from "../../../../../shared/src/objects";
import type { Schema } from "../../source/gaps";
import { cleanDoc } from "../../source/indentation";
import { mapChildren, nonNullOf, without } from "../../source/jsonSchema";
import { findSections, parameterEntries } from "../docstringSections";
import { decoratedAndListed, type PythonFramework } from "../framework";

export const smolagents: PythonFramework = {
  name: "smolagents",
  modules: /^smolagents\b/,
  declarers: ["tool"],
  baseClasses: ["Tool"],
  agents: {
    makers: { CodeAgent: ["tools", "model"], ToolCallingAgent: ["tools", "model"] },
    prompt: ["instructions"],
    adds: "the system prompt of smolagents, in which it writes the tools out",
  },
  helpTool: { ...decoratedAndListed("smolagents", "tool"), needsArgs: true },

  describe({ declarer, functionName, docstring, parameters, options, nameBy, textOf, schemas, gaps }) {
    if (declarer === "Tool") {
      const [description, inputs] = [textOf("description"), options.get("inputs")];
      return { name: nameBy("name"), description, parameters: asParameters(inputs ? gaps.schema(inputs) : {}) };
    }
    const text = cleanDoc(docstring?.text ?? "");
    const lines = text.split("\n");
    const entries = parameterEntries(lines, findSections(lines, "google"), "google");
    const described = new Map(entries.map(({ names, text: entry }) => [names[0], entry.replace(/\s*\n\s*/g, " ")]));
    // It reads the type hints itself, and no Field.
    const typed = parameters.map((field) => ({ ...field, settings: new Map() }));
    const types = schemas.ofFields(typed).properties!;
    const inputs = parameters.map(({ name, settings }): [string, Schema] => [
      name,
      {
        ...asType(types[name]!),
        ...(settings.has("default") && { nullable: true }),
        ...withChoices(described.get(name)),
      },
    ]);
    const bare = parameters.find(({ name }) => !described.has(name));
    return {
      name: functionName,
      description: text.split(/^ *(?:Args|Returns|Raises):/m)[0]!.trim(),
      parameters: asParameters(Object.fromEntries(inputs)),
      rejection: bare && `it needs "${bare.name}" under Args:`,
    };
  },
};

/** Any class, an enum too, is a bare object. */
function asType(schema: Schema): Schema {
  if (schema.$ref) return { type: "object" };
  const own = mapChildren(without(schema, "title", "minItems", "maxItems"), asType);
  if (own.additionalProperties === true) delete own.additionalProperties;
  if (own.items && Object.keys(own.items).length === 0) delete own.items;
  if (!Array.isArray(own.anyOf)) return own;
  const members = nonNullOf(own);
  const united = members.length === 1 ? members[0] : { type: members.map(({ type }) => type).sort() };
  return { ...united, ...(members.length < own.anyOf.length && { nullable: true }) };
}

function withChoices(description = ""): Schema {
  const [, text, choices] = /^(.*)\(choices: *\[([^[\]]*)\]\)$/i.exec(description) ?? [];
  if (text === undefined || choices === undefined) return { description };
  return { enum: choices.split(",").map((choice) => choice.trim().replaceAll('"', "")), description: text.trim() };
}

function asParameters(inputs: Schema): Schema {
  const properties = mapValues(inputs, (input): Schema => {
    const { type = "any", ...rest } = (input ?? {}) as Schema;
    return { type: type === "any" ? "string" : type, ...rest };
  });
  const required = Object.keys(properties).filter((name) => !properties[name]!.nullable);
  return { type: "object", properties, required };
}
