import type { SourceText, Span } from "../../text/sourceText";
import type { CallExpression, ClassDefinition, Expression, FunctionDefinition, Program, Scope } from "./program";
import type { StringLiteral } from "./stringLiteral";

/** What an expression is worth without running anything. A call into a library stays a `call`, with its arguments. */
export type Value =
  | Text
  | { kind: "constant"; value: number | boolean | null | undefined }
  | { kind: "regex"; pattern: string }
  | ListValue
  | RecordValue
  | ModuleValue
  | { kind: "member"; object: Value; name: string }
  | { kind: "index"; object: Value; items: Value[] }
  | CallValue
  | { kind: "union"; left: Value; right: Value }
  | FunctionValue
  | ClassValue
  | { kind: "instance"; of: ClassValue; made?: CallValue }
  | { kind: "unknown"; written: string };

export interface Text {
  kind: "text";
  text: string;
  /** The literals that it was made from, in order. */
  pieces: { literal: StringLiteral; source: SourceText }[];
  /** Parts of it were replaced, so its characters no longer follow those of its pieces. */
  isRewritten?: boolean;
  /** A part that is computed at run time, and so is missing from `text`. */
  missing?: Value;
}

export interface ListValue {
  kind: "list";
  items: Value[];
  /** A spread whose items are not known. */
  rest?: Value;
}

export interface RecordValue {
  kind: "record";
  entries: Map<string, Value>;
  /** Spreads and computed keys whose entries are not known, with the number of entries before each. */
  rest: { at: number; value: Value }[];
}

/** A module of the workspace if it has a `program`. Otherwise any name from outside: `pydantic.Field`, `str`. */
export interface ModuleValue {
  kind: "module";
  name: string;
  importer?: string;
  program?: Program;
}

export interface Arguments {
  args: Value[];
  keywords: RecordValue;
}

export interface CallValue extends Arguments {
  kind: "call";
  callee: Value;
  site?: CallExpression;
  /** The file of `site`. */
  source?: SourceText;
  /** The call as it is written, after those of the user's functions that returned its result. */
  origins?: Origin[];
}

/** A call or a definition, named so that two readings of its file agree. */
export type Origin = `${string}\0${number}-${number}`;

export function originAt({ path }: SourceText, { start, end }: Span): Origin {
  return `${path}\0${start}-${end}`;
}

export function fileOf(origin: Origin): string {
  return origin.slice(0, origin.indexOf("\0"));
}

/** Where a value was made, the place nearest to its use first. */
export function originsOf(value: Value | undefined): Origin[] {
  if (value?.kind === "function" || value?.kind === "class") {
    return [originAt(value.definition.scope.source, value.definition.span)];
  }
  if (value?.kind === "instance") return [...originsOf(value.made), ...originsOf(value.of)];
  return (value?.kind === "call" && value.origins) || [];
}

export interface FunctionValue {
  kind: "function";
  definition: FunctionDefinition;
  environment: Environment;
}

export interface ClassValue {
  kind: "class";
  definition: ClassDefinition;
  environment: Environment;
}

/** One run of a scope. */
export interface Environment {
  scope: Scope;
  parent?: Environment;
  given?: Arguments;
  values: Map<Expression, Value>;
}

/** Text and lists can double with each line of source. Past these sizes they are cut, and marked as incomplete. */
const MAX_TEXT_LENGTH = 1_000_000;
export const MAX_ITEMS = 10_000;
export const TOO_LARGE: Value = { kind: "unknown", written: "a value too large or too deeply nested to follow" };

export function plainText(text: string): Text {
  return { kind: "text", text, pieces: [] };
}

export function recordOf(entries: Iterable<[string, Value]> = []): RecordValue {
  return { kind: "record", entries: new Map(entries), rest: [] };
}

export function positional(...args: Value[]): Arguments {
  return { args, keywords: recordOf() };
}

/** None for any other kind of value. */
export function entriesOf(value: Value | undefined): Map<string, Value> {
  return value?.kind === "record" ? value.entries : new Map<string, Value>();
}

/** An argument that may be given by keyword or by position. */
export function argumentOf({ args, keywords }: Arguments, keyword: string, position = 0): Value | undefined {
  return keywords.entries.get(keyword) ?? args[position];
}

export function join(parts: Value[], separator: Value): Text {
  return concatenate(parts.flatMap((part, index) => (index === 0 ? part : [separator, part])));
}

export function concatenate(parts: Value[]): Text {
  const whole = plainText("");
  for (const part of parts.map(asText)) {
    if (whole.text.length + part.text.length > MAX_TEXT_LENGTH && whole.text) return { ...whole, missing: TOO_LARGE };
    whole.text += part.text;
    if (whole.pieces.length < MAX_ITEMS) whole.pieces.push(...part.pieces);
    whole.missing ??= part.missing;
    if (part.isRewritten) whole.isRewritten = true;
  }
  return whole;
}

export function repeat(text: Text, count: Value): Text | undefined {
  if (count.kind !== "constant" || !(Number(count.value) >= 0)) return undefined;
  const times = Math.min(Number(count.value), MAX_TEXT_LENGTH / (text.text.length || 1));
  return { ...text, text: text.text.repeat(times), ...(times < Number(count.value) && { missing: TOO_LARGE }) };
}

/** Where the source chooses between texts at run time, the shortest stands for them all. */
export function shortestOf(options: Value[], choice: Value): Text | undefined {
  const texts = options.filter((option) => option.kind === "text").sort((a, b) => a.text.length - b.text.length);
  return texts[0] && { ...texts[0], missing: choice };
}

export function asText(value: Value): Text {
  if (value.kind === "text") return value;
  return value.kind === "constant" ? plainText(String(value.value)) : { ...plainText(""), missing: value };
}

/** `None`, `null` and `undefined` are as good as leaving the argument out. */
export function given(value: Value | undefined): Value | undefined {
  return value?.kind === "constant" && value.value == null ? undefined : value;
}

export function isConstant(value: Value | undefined, constant: boolean | null): boolean {
  return value?.kind === "constant" && value.value === constant;
}

/** The dotted name of something from outside the workspace, calls and subscripts left out: `fastmcp.FastMCP.tool`. */
export function pathOf(value: Value | undefined): string | undefined {
  const names: string[] = [];
  for (; value && value.kind !== "module"; value = innerOf(value)) if (value.kind === "member") names.push(value.name);
  return value && !value.program ? [value.name, ...names.reverse()].join(".") : undefined;
}

/** The last name of a path, or of a member of something unknown. */
export function lastNameOf(value: Value | undefined): string | undefined {
  while (value?.kind === "call" || value?.kind === "index") value = innerOf(value);
  if (value?.kind === "member") return value.name;
  return pathOf(value)?.split(".").at(-1);
}

/** How to name a value to the user. */
export function labelOf(value: Value, depth = 0): string {
  if (value.kind === "unknown") return value.written;
  if (value.kind === "module") return value.name;
  if (value.kind === "text" && value.text.length <= 40) return JSON.stringify(value.text);
  if (value.kind === "function" || value.kind === "class") return value.definition.name || `a ${value.kind}`;
  if (value.kind === "instance") return `${value.of.definition.name}(…)`;
  const inner = innerOf(value);
  if (!inner || depth > 6) return "…";
  const suffix = value.kind === "member" ? `.${value.name}` : value.kind === "call" ? "(…)" : "[…]";
  return labelOf(inner, depth + 1) + suffix;
}

function innerOf(value: Value): Value | undefined {
  if (value.kind === "call") return value.callee;
  return value.kind === "member" || value.kind === "index" ? value.object : undefined;
}
