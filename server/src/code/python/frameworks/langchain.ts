import { BOUND_TOOLS } from "../../agents/chains";
import type { Schema } from "../../source/gaps";
import { cleanDoc, dedent } from "../../source/indentation";
import { inlineDefinitions, mapChildren, without } from "../../source/jsonSchema";
import { given, isConstant, plainText } from "../../source/values";
import { gathered, isTyped, withDescription, type Field } from "../fields";
import { decoratedAndListed, type Declaration, type Description, type PythonFramework } from "../framework";

const LONE_MESSAGES = { SystemMessage: BOUND_TOOLS, from_messages: `${BOUND_TOOLS}, and what fills its template` };

export const langChain: PythonFramework = {
  name: "LangChain",
  modules: /^(langchain\w*|langgraph|deepagents)\b/,
  declarers: ["tool", "from_function", "StructuredTool", "Tool"],
  baseClasses: ["BaseTool"],
  toolLists: { ToolNode: 0, bind_tools: 0, create_react_agent: 1, create_agent: 1, create_deep_agent: 1 },
  takesModels: true,
  agents: {
    makers: {
      create_agent: ["model", "tools"],
      create_react_agent: ["model", "tools", "prompt"],
      create_deep_agent: ["model", "tools"],
      SystemMessage: ["content"],
      from_messages: ["messages"],
    },
    prompt: ["system_prompt", "prompt", "instructions", "content", "messages"],
    adds: { create_deep_agent: "the prompt and tools of Deep Agents", ...LONE_MESSAGES },
  },
  helpTool: decoratedAndListed("langchain_core.tools", "tool"),
  describe,
};

function describe(declaration: Declaration): Description {
  const { declarer, docstring, options, schemas, gaps, args } = declaration;
  const model = given(options.get("args_schema"));
  const isBound = declarer === "bind_tools";
  const parses = isConstant(options.get("parse_docstring"), true);
  const parsed = !model && (isBound || parses) ? parse(declaration) : undefined;
  const named = options.get("name") ?? options.get("name_or_callable") ?? args.find(({ kind }) => kind === "text");
  const name = gaps.text(named)?.text || declaration.functionName;

  const written =
    options.get("description") ?? (declarer === "Tool" || declarer === "from_function" ? args[1] : undefined);
  const ignoresDocstring = !docstring || (model && parses);
  const explicit = gaps.text(given(written) ?? (ignoresDocstring ? schemas.docstringOf(model) : undefined));
  const text = explicit?.text ?? parsed?.prose ?? docstring?.text ?? "";
  const tidy = isBound && model ? cleanDoc : dedent;
  const sent = declarer === "BaseTool" ? text : (given(written) ? text : tidy(text)).trim();
  const description = explicit ? { ...explicit, text: sent } : sent;

  const common = { name, description, rejection: isBound ? undefined : parsed?.rejection };
  if (declarer === "Tool" && !model) return { ...common, parameters: ONE_STRING };
  const fields = model
    ? schemas.fieldsOf(model)
    : declaration.parameters.flatMap((each) => asField(each, parsed?.entries));
  const schema = fields ? schemas.ofFields(fields.filter(isSent).map(withoutExtras)) : schemas.ofModel(model!);
  return { ...common, parameters: dropTitles(without(inlineDefinitions(schema, gaps), "description")) };
}

const ONE_STRING: Schema = {
  properties: { __arg1: { title: "__arg1", type: "string" } },
  required: ["__arg1"],
  type: "object",
};

function asField(parameter: Field, entries: Map<string, string> | undefined): Field[] {
  if (["run_manager", "callbacks"].includes(parameter.name) || isTyped(parameter, "RunnableConfig")) return [];
  const entry = entries?.get(parameter.name);
  const field = withDescription(parameter, entry === undefined ? parameter.note : plainText(entry));
  if (!field.gathers) return [field];
  return [{ ...gathered(field), settings: new Map(field.settings).set("default", { kind: "constant", value: null }) }];
}

function isSent(field: Field): boolean {
  return !isTyped(field, "ToolRuntime") && !field.marks.some((mark) => mark.startsWith("Injected"));
}

/** The fields are copied into a new model, which keeps only their descriptions, defaults and limits. */
function withoutExtras(field: Field): Field {
  const settings = [...field.settings].filter(
    ([key]) => !/alias|examples|json_schema_extra|deprecated|discriminator/.test(key),
  );
  return { ...field, settings: new Map(settings) };
}

/** It does not look into lists, so a model inside `anyOf` keeps its titles. */
function dropTitles(schema: Schema): Schema {
  return mapChildren(without(schema, "title"), (child, keyword) =>
    Array.isArray(schema[keyword]) ? child : dropTitles(child),
  );
}

/** Its own reader of Google style, which goes by paragraphs and takes any line with a colon for an entry. */
function parse({ docstring, parameters, options }: Declaration): {
  prose: string;
  entries: Map<string, string>;
  rejection?: string;
} {
  const paragraphs = cleanDoc(docstring?.text ?? "").split("\n\n");
  const at = paragraphs.findIndex((paragraph) => paragraph.startsWith("Args:"));
  const end = paragraphs.findIndex((paragraph) => /^(Args|Returns|Example):/.test(paragraph));
  const entries = new Map<string, string>();
  let name: string | undefined;
  for (const line of paragraphs[at]?.split("\n").slice(1) ?? []) {
    const colon = line.indexOf(":");
    const heading = line.slice(0, colon).trim();
    if (colon >= 0) name = heading.replace(/^(\S+) \(.*\)$/, "$1");
    if (name) entries.set(name, colon >= 0 ? line.slice(colon + 1).trim() : `${entries.get(name)} ${line.trim()}`);
  }
  const typed = parameters.filter(({ type }) => type).map((parameter) => parameter.name);
  const stranger = [...entries.keys()].find((each) => !typed.includes(each));
  const isStrict = !isConstant(options.get("error_on_invalid_docstring"), false);
  const lacksArgs = isStrict && at < 1 && typed.some((each) => !["run_manager", "callbacks", "runtime"].includes(each));
  const read = { prose: paragraphs.slice(0, end < 0 ? undefined : end).join(" "), entries };
  if (stranger) return { ...read, rejection: `it takes "${stranger}" for a parameter` };
  return lacksArgs ? { ...read, rejection: "it needs an Args: section" } : read;
}
