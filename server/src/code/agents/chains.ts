// `model.bind_tools(…).invoke(…)` and `(template | model).invoke(…)`, in either language.
import { format } from "../source/builtIns";
import {
  argumentOf,
  entriesOf,
  labelOf,
  lastNameOf,
  recordOf,
  type CallValue,
  type RecordValue,
  type Value,
} from "../source/values";
import type { AgentOptions } from "./form";
import { modelNameIn } from "./modelName";
import { systemMessagesIn } from "./prompt";

export const INVOKES = /^a?(invoke|stream)$/;
export const BOUND_TOOLS = "any tools that are bound to its model";
const TEMPLATE = /^(from_?messages|from_?template|ChatPromptTemplate)$/i;
const FILLS = /^(partial|format(_?messages|_?prompt)?|a?invoke|a?stream)$/i;
const MODEL = /llm|model|chat/i;
const MOST_LINKS = 50;

/** What the calls that lead up to an `invoke` give the model. */
export function readChain(call: CallValue): AgentOptions | undefined {
  if (call.callee.kind !== "member") return undefined;
  const [receiver, input] = [call.callee.object, argumentOf(call, "input")];
  const links = [...linksOf([receiver, input]), call];
  const named = (name: RegExp): CallValue[] => links.filter((link) => name.test(lastNameOf(link) ?? ""));
  const fills = recordOf(named(FILLS).flatMap(({ args, keywords }) => [...entriesOf(args[0]), ...keywords.entries]));
  const templates = named(TEMPLATE).map((link) => ({ ...link, args: link.args.map((each) => filled(each, fills)) }));
  // A fixed frame around what varies is sent on every call, whatever its role.
  const isFrame = input?.kind === "text" && input.missing && MODEL.test(labelOf(receiver));
  const content = [...templates, ...(isFrame ? [input] : input ? systemMessagesIn(input) : [])];
  const tools = named(/^bind_?tools$/i)[0];
  if (content.length === 0 && !tools) return undefined;
  const model = links.find((link) => modelNameIn(link));
  const options = Object.entries({
    content: { kind: "list", items: content },
    tools: tools && argumentOf(tools, "tools"),
    with_structured_output: named(/^with_?structured_?output$/i)[0],
    model,
  } satisfies Record<string, Value | undefined>).filter((entry): entry is [string, Value] => !!entry[1]);
  const unseen = [!tools && !model && BOUND_TOOLS, content.length === 0 && "any system message that it is given"];
  const adds = unseen.filter(Boolean).join(", and ") || undefined;
  return { form: { makers: {}, prompt: ["content"], adds }, options: new Map(options) };
}

/** The calls that went into these values, by `|`, `pipe` or a method. The earliest comes first. */
function linksOf(values: (Value | undefined)[]): CallValue[] {
  const found = new Set(values);
  for (const value of found) {
    if (found.size > MOST_LINKS) break;
    if (value?.kind === "union") found.add(value.left).add(value.right);
    if (value?.kind !== "call" || value.callee.kind !== "member") continue;
    found.add(value.callee.object);
    if (value.callee.name === "pipe") found.add(value.args[0]);
  }
  return [...found].filter((value) => value?.kind === "call").reverse();
}

/** A template's text, or its list of messages, each a pair of a role and a text. */
function filled(template: Value, keywords: RecordValue, depth = 2): Value {
  if (template.kind === "text") return format(template, { args: [], keywords });
  if (template.kind !== "list" || depth === 0) return template;
  return { ...template, items: template.items.map((item) => filled(item, keywords, depth - 1)) };
}
