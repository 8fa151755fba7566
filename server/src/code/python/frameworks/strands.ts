import { mapValues } from "../../../../../shared/src/objects";
import type { Schema } from "../../source/gaps";
import { cleanDoc } from "../../source/indentation";
import { mapSchemas, nonNullOf, without } from "../../source/jsonSchema";
import { given, plainText } from "../../source/values";
import { parseLikeDocstringParser } from "../docstringParsers";
import { namedParameters, withDescription, type Field } from "../fields";
import { decoratedAndListed, type PythonFramework } from "../framework";

export const strands: PythonFramework = {
  name: "Strands",
  modules: /^strands\b/,
  declarers: ["tool"],
  agents: { makers: { Agent: ["model"] }, prompt: ["system_prompt"] },
  helpTool: decoratedAndListed("strands", "tool"),

  describe({ functionName, docstring, parameters, options, nameBy, textOf, schemas, gaps, reaches }) {
    const explicit = textOf("description");
    const entries = parseLikeDocstringParser(docstring).parameters;
    const hidden = ["cls", "agent", textOf("context")?.text];
    const fields = namedParameters(parameters, "ToolContext")
      .filter(({ name }) => !hidden.includes(name))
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
      name: nameBy("name"),
      description: explicit ?? (prose || functionName),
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
  const properties = mapValues(schema.properties!, (property, name) => {
    const own = schema.required?.includes(name) ? property : mapSchemas(property, withoutNull);
    const isUntyped = !["type", "$ref", "anyOf", "oneOf", "allOf"].some((keyword) => keyword in own);
    return { ...without(own, "title", "additionalProperties"), ...(isUntyped && { type: "string" }) };
  });
  return { ...schema, properties, required: schema.required ?? [] };
}

/** `X | None` as plain `X`. */
function withoutNull(schema: Schema): Schema {
  const [only, ...others] = nonNullOf(schema);
  return only && others.length === 0 ? { ...without(schema, "anyOf"), ...only } : schema;
}
