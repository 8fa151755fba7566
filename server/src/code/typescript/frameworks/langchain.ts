import { BOUND_TOOLS } from "../../agents/chains";
import type { Schema } from "../../source/gaps";
import { mapChildren } from "../../source/jsonSchema";
import { concatenate, given, plainText } from "../../source/values";
import type { ScriptFramework } from "../framework";
import { DRAFT_7 } from "../inputSchemas";

const ONE_STRING: Schema = {
  type: "object",
  properties: { input: { type: "string" } },
  additionalProperties: false,
  $schema: DRAFT_7,
};

export const langChain: ScriptFramework = {
  name: "LangChain",
  modules: /^(@langchain\/|langchain[./])/,
  declarers: ["tool", "DynamicStructuredTool", "DynamicTool"],
  baseClasses: ["StructuredTool", "Tool"],
  agents: {
    makers: { createAgent: [], createReactAgent: [], SystemMessage: ["content"], fromMessages: ["messages"] },
    prompt: ["systemPrompt", "prompt", "stateModifier", "content", "messages"],
    adds: { SystemMessage: BOUND_TOOLS, fromMessages: `${BOUND_TOOLS}, and what fills its template` },
  },

  describe({ declarer, optionsAt, schemas }) {
    const options = optionsAt(declarer === "tool" ? 1 : 0);
    const [name, schema] = [options.get("name"), given(options.get("schema"))];
    const json = schema && schemas.of(schema, { target: "draft-2020-12", io: "output", adjust: closeShapes });
    const fallback =
      typeof json?.description === "string"
        ? plainText(json.description)
        : name && concatenate([name, plainText(" tool")]);
    return {
      name,
      description: given(options.get("description")) ?? fallback,
      parameters: !json || json.type === "string" ? ONE_STRING : json,
    };
  },
};

/** Loose objects are closed too, as far down as properties and arrays lead. */
function closeShapes(schema: Schema): Schema {
  const inner = mapChildren(schema, (child, keyword) =>
    keyword === "properties" || keyword === "items" ? closeShapes(child) : child,
  );
  return inner.properties ? { ...inner, additionalProperties: false } : inner;
}
