import { cleanDoc } from "../../source/indentation";
import { withoutNulls, withoutTitles } from "../../source/jsonSchema";
import { given, plainText } from "../../source/values";
import { parseLikeDocstringParser } from "../docstringParsers";
import { isTyped, withDescription } from "../fields";
import type { PythonFramework } from "../framework";

export const strands: PythonFramework = {
  name: "Strands",
  modules: /^strands\b/,
  declarers: ["tool"],
  isUnverified: true,
  helpTool: {
    decorator: { module: "strands", name: "tool" },
    registration: "Add `tool_help` to your agent's `tools` list.",
  },

  describe({ functionName, docstring, parameters, options, schemas, gaps }) {
    const explicit = gaps.text(options.get("description"));
    const entries = parseLikeDocstringParser(docstring).parameters;
    const hidden = ["cls", "agent", gaps.text(options.get("context"))?.text];
    const fields = parameters
      .filter((field) => !field.gathers && !hidden.includes(field.name) && !isTyped(field, "ToolContext"))
      .map((field) =>
        withDescription(field, field.note ?? entries.get(field.name) ?? plainText(`Parameter ${field.name}`)),
      );
    const written = given(options.get("inputSchema"));
    return {
      name: gaps.text(options.get("name"))?.text || functionName,
      description: explicit?.text ?? (docstring ? cleanDoc(docstring.text) : functionName),
      explicit,
      parameters: written ? gaps.schema(written) : withoutNulls(withoutTitles(schemas.ofFields(fields))),
    };
  },
};
