import type { Schema } from "../../source/gaps";
import { cleanDoc } from "../../source/indentation";
import { mapValues, without, withoutNulls } from "../../source/jsonSchema";
import { given, plainText } from "../../source/values";
import { parseLikeDocstringParser } from "../docstringParsers";
import { isTyped, withDescription, type Field } from "../fields";
import { decoratedAndListed, type PythonFramework } from "../framework";

export const strands: PythonFramework = {
  name: "Strands",
  modules: /^strands\b/,
  declarers: ["tool"],
  agents: { makers: { Agent: ["model"] }, prompt: ["system_prompt"] },
  helpTool: decoratedAndListed("strands", "tool"),

  describe({ functionName, docstring, parameters, options, schemas, gaps, reaches }) {
    const explicit = gaps.text(options.get("description"));
    const entries = parseLikeDocstringParser(docstring).parameters;
    const hidden = ["cls", "agent", gaps.text(options.get("context"))?.text];
    const fields = parameters
      .filter((field) => !field.gathers && !hidden.includes(field.name) && !isTyped(field, "ToolContext"))
      .map(withoutField)
      .map((field) =>
        withDescription(field, field.note ?? entries.get(field.name) ?? plainText(`Parameter ${field.name}`)),
      );
    const written = given(options.get("inputSchema"));
    const whole = cleanDoc(docstring?.text ?? "");
    const isEarly = reaches("strands-agents", "1.16") === false;
    if (isEarly) gaps.add("the exact form in which Strands sent it before 1.16");
    const prose = isEarly ? whole : withoutArguments(whole);
    return {
      name: gaps.text(options.get("name"))?.text || functionName,
      description: explicit?.text ?? (prose || functionName),
      explicit,
      parameters: written ? gaps.schema(written) : tidied(schemas.ofFields(fields)),
    };
  },
};

/** A `Field(…)` is taken for a default that cannot be written, so all that it says is lost. */
function withoutField(field: Field): Field {
  const isPlain = [...field.settings.keys()].every((key) => key === "default");
  return isPlain ? field : { ...field, settings: new Map(), marks: [...field.marks, "NotRequired"] };
}

const STARTS_ARGUMENTS = /^\s*(?:args|arguments|parameters|params?):/i;
const ENDS_ARGUMENTS = /^\s*(?:returns?|yields?|raises?|except(?:ions)?|examples?|notes?|see ?also|ref(?:erences)?):/i;

/** It goes by a line's first word alone, so a parameter named `note` ends the section and plain prose does not. */
function withoutArguments(docstring: string): string {
  let isSkipping = false;
  const lines = docstring.split("\n").filter((line) => {
    isSkipping = STARTS_ARGUMENTS.test(line) || (isSkipping && !ENDS_ARGUMENTS.test(line));
    return !isSkipping;
  });
  return lines.join("\n").trim();
}

/** Only the root and its own properties are tidied. Definitions stay as Pydantic wrote them. */
function tidied(schema: Schema): Schema {
  const properties = mapValues(schema.properties as Schema, (property, name) => {
    const isRequired = (schema.required as string[] | undefined)?.includes(name);
    const own = isRequired ? (property as Schema) : withoutNulls(property as Schema);
    const isUntyped = !["type", "$ref", "anyOf", "oneOf", "allOf"].some((keyword) => keyword in own);
    return { ...without(own, "title", "additionalProperties"), ...(isUntyped && { type: "string" }) };
  });
  return { ...schema, properties, required: schema.required ?? [] };
}
