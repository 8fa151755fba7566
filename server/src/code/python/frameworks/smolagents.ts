import type { Schema } from "../../source/gaps";
import { cleanDoc } from "../../source/indentation";
import { mapValues, without, withoutNulls, withoutTitles } from "../../source/jsonSchema";
import { plainText } from "../../source/values";
import { findSections, parameterEntries } from "../docstringSections";
import { withDescription } from "../fields";
import type { PythonFramework } from "../framework";

export const smolagents: PythonFramework = {
  name: "smolagents",
  modules: /^smolagents\b/,
  declarers: ["tool"],
  baseClasses: ["Tool"],
  isUnverified: true,
  helpTool: {
    decorator: { module: "smolagents", name: "tool" },
    registration: "Add `tool_help` to your agent's `tools` list.",
    needsArgs: true,
  },

  describe({ declarer, functionName, docstring, parameters, options, schemas, gaps }) {
    if (declarer === "Tool") {
      const [explicit, inputs] = [gaps.text(options.get("description")), options.get("inputs")];
      const name = gaps.text(options.get("name"))?.text || functionName;
      return {
        name,
        description: explicit?.text,
        explicit,
        parameters: { type: "object", properties: inputs && gaps.schema(inputs) },
      };
    }
    const text = cleanDoc(docstring?.text ?? "");
    const lines = text.split("\n");
    const entries = parameterEntries(lines, findSections(lines, "google"), "google");
    const described = new Map(
      entries.map(({ names, text: entry }) => [names[0], plainText(entry.replace(/\n\s*/g, " "))]),
    );
    const schema = withoutNulls(
      withoutTitles(schemas.ofFields(parameters.map((each) => withDescription(each, described.get(each.name))))),
    );
    const bare = parameters.find(({ name }) => !described.has(name));
    return {
      name: functionName,
      description: text.split(/^ *(?:Args|Returns|Raises):/m)[0]!.trim(),
      parameters: { ...schema, properties: mapValues(schema.properties as Schema, (each) => asInput(each as Schema)) },
      rejection: bare && `it needs "${bare.name}" under Args:`,
    };
  },
};

function asInput(property: Schema): Schema {
  const input = "default" in property ? { ...without(property, "default"), nullable: true } : property;
  const [, text, choices] =
    /^(.*)\(choices: *\[([^[\]]*)\]\)$/.exec((property.description as string | undefined) ?? "") ?? [];
  if (text === undefined || choices === undefined) return input;
  return {
    ...input,
    description: text.trim(),
    enum: choices.split(",").map((choice) => choice.trim().replaceAll('"', "")),
  };
}
