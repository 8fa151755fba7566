import { cleanDoc, dedent } from "./indentation";
import type { Language } from "./program";
import {
  concatenate,
  join,
  MAX_ITEMS,
  pathOf,
  plainText,
  positional,
  recordOf,
  repeat,
  type Arguments,
  type CallValue,
  type RecordValue,
  type Text,
  type Value,
} from "./values";

/** What these need of the evaluator that calls them. */
interface Evaluator {
  language: Language;
  apply(call: CallValue): Value;
  itemsOf(value: Value): Value[] | undefined;
}

/** The few pure functions, of either language, with which authors put descriptions and lists of choices together. */
export function callBuiltIn(call: CallValue, evaluator: Evaluator): Value | undefined {
  const { callee, args, keywords } = call;
  if (callee.kind === "module") return callFunction(callee.name, args, evaluator);
  if (callee.kind === "call" && pathOf(callee) === "functools.partial" && callee.args[0]) {
    const merged = recordOf([...callee.keywords.entries, ...keywords.entries]);
    const [inner, ...fixed] = callee.args;
    return { ...call, callee: inner, args: [...fixed, ...args], keywords: merged };
  }
  if (callee.kind !== "member") return undefined;
  const { object, name } = callee;
  if (object.kind === "text") return callTextMethod(object, name, call, evaluator);
  if (object.kind === "record") return viewOf(object, name);
  const items = object.kind === "list" ? evaluator.itemsOf(object) : undefined;
  if (items && name === "join") return join(items, args[0] ?? plainText(","));
  if (!items || name !== "map" || args[0]?.kind !== "function") return undefined;
  const transform = args[0];
  return listOf(items.map((item) => evaluator.apply({ kind: "call", callee: transform, ...positional(item) })));
}

const TEXT_FUNCTIONS = new Map<string, (text: string) => string>([
  ["textwrap.dedent", dedent],
  ["inspect.cleandoc", cleanDoc],
  ["dedent.default", cleanDoc],
  ["ts-dedent.dedent", cleanDoc],
  ["ts-dedent.default", cleanDoc],
  ["common-tags.stripIndent", cleanDoc],
]);

const TEXT_METHODS = new Map<string, (text: string) => string>([
  ["strip", (text) => text.trim()],
  ["trim", (text) => text.trim()],
  ["lstrip", (text) => text.trimStart()],
  ["trimStart", (text) => text.trimStart()],
  ["rstrip", (text) => text.trimEnd()],
  ["trimEnd", (text) => text.trimEnd()],
  ["lower", (text) => text.toLowerCase()],
  ["toLowerCase", (text) => text.toLowerCase()],
  ["upper", (text) => text.toUpperCase()],
  ["toUpperCase", (text) => text.toUpperCase()],
]);

function callFunction(name: string, [first, second]: Value[], evaluator: Evaluator): Value | undefined {
  if (!first) return undefined;
  const change = TEXT_FUNCTIONS.get(name);
  if (change && first.kind === "text") return { ...first, text: change(first.text) };
  if (name === "str" || name === "String") return concatenate([first]);
  if (name === "Object.freeze") return first;
  if (name === "typing.cast") return second;
  if (name.startsWith("Object.") && first.kind === "record") return viewOf(first, name.slice("Object.".length));
  const items = /^(list|tuple|sorted|set|frozenset|Array\.from)$/.test(name) ? evaluator.itemsOf(first) : undefined;
  return items && listOf(items);
}

function callTextMethod(text: Text, name: string, call: CallValue, evaluator: Evaluator): Value | undefined {
  const [first, second] = call.args;
  const change = TEXT_METHODS.get(name);
  if (change && (!first || (first.kind === "text" && !first.text.trim()))) return { ...text, text: change(text.text) };
  if (name === "concat") return concatenate([text, ...call.args]);
  if (name === "format") return format(text, call);
  if (name === "toString") return text;
  if (name === "repeat" && first) return repeat(text, first);
  if (/^replace(All)?$/.test(name) && first && second)
    return replace(text, first, second, name === "replace" && evaluator.language.replacesOnce);
  const items = name === "join" && first ? evaluator.itemsOf(first) : undefined;
  return items && join(items, text);
}

/** Python's `str.format`. */
export function format(template: Text, { args, keywords }: Arguments): Text {
  let next = 0;
  const parts = template.text.split(/(\{\{|\}\}|\{[^{}]*\})/).map((part, index): Value => {
    if (index % 2 === 0) return plainText(part);
    if (part === "{{" || part === "}}") return plainText(part[0]!);
    const name = /^\{([^:!}]*)/.exec(part)![1] || String(next++);
    return args[Number(name)] ?? keywords.entries.get(name) ?? { kind: "unknown", written: part };
  });
  return filledIn(template, parts);
}

/** How a template is filled in by hand. A pattern is the user's code, so it is not run. */
function replace(template: Text, sought: Value, replacement: Value, isOnce = false): Text {
  if (sought.kind !== "text" || !sought.text) return { ...template, missing: template.missing ?? replacement };
  const parts = template.text.split(sought.text);
  const kept = isOnce && parts.length > 2 ? [parts[0]!, parts.slice(1).join(sought.text)] : parts;
  return filledIn(template, [join(kept.map(plainText), replacement)]);
}

function filledIn(template: Text, parts: Value[]): Text {
  const { text, pieces, missing } = concatenate(parts);
  const all = [...template.pieces, ...pieces].slice(0, MAX_ITEMS);
  return { kind: "text", text, pieces: all, isRewritten: true, missing: template.missing ?? missing };
}

function viewOf({ entries, rest }: RecordValue, view: string): Value | undefined {
  if (rest.length > 0) return undefined;
  if (view === "keys") return listOf([...entries.keys()].map(plainText));
  if (view === "values") return listOf([...entries.values()]);
  if (view !== "entries" && view !== "items") return undefined;
  return listOf([...entries].map(([key, value]) => listOf([plainText(key), value])));
}

function listOf(items: Value[]): Value {
  return { kind: "list", items };
}
