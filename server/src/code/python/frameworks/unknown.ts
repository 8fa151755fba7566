import { cleanDoc } from "../../source/indentation";
import { bareSchema } from "../../source/jsonSchema";
import { UNKNOWN_FRAMEWORK } from "../../tool";
import { namedParameters } from "../fields";
import type { PythonFramework } from "../framework";

/** For a `tool` decorator that leads to no framework we know: what nearly all of them send. */
export const unknownFramework: PythonFramework = {
  name: UNKNOWN_FRAMEWORK,
  modules: /^$/,
  declarers: ["tool"],
  helpTool: { registration: "Register `tool_help` as you do your other tools." },

  describe({ functionName, docstring, parameters, args, options, textOf, schemas, gaps }) {
    gaps.add("which framework the decorator belongs to");
    const explicit = textOf("description");
    const named = [options.get("name"), args[0]].find((value) => value?.kind === "text");
    const fields = namedParameters(parameters, "Context", "RunContext", "ToolContext");
    return {
      name: gaps.text(named)?.text || functionName,
      description: explicit ?? (docstring && cleanDoc(docstring.text)),
      parameters: bareSchema(schemas.ofFields(fields), gaps),
    };
  },
};
