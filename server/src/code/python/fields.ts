import type { Evaluator } from "../source/evaluator";
import { parse } from "../source/parser";
import { emptyProgram, type Variable } from "../source/program";
import { offsetInSource } from "../source/stringLiteral";
import { lastNameOf, pathOf, type Environment, type Text, type Value } from "../source/values";
import { ExpressionReader } from "./expressions";
import { LIBRARIES } from "./language";

/** A parameter, or a field of a model, with `Annotated` and `Field(...)` taken apart. */
export interface Field extends AnnotatedType {
  name: string;
  gathers?: Variable["gathers"];
  environment: Environment;
}

export interface AnnotatedType {
  type?: Value;
  /** Keyed as the arguments of Pydantic's `Field`. */
  settings: Map<string, Value>;
  /** The first string in `Annotated[...]`. */
  note?: Text;
  /** The names of what else wraps or annotates it: `NotRequired`, `InjectedToolArg`. */
  marks: string[];
}

const WRAPPERS = /^(Annotated|Required|NotRequired|ReadOnly|Final|ClassVar|InitVar|SkipValidation|SkipJsonSchema)$/;
const MAX_WRAPPERS = 20;

/** The constraints of `annotated_types`, with the settings that their arguments are. */
const CONSTRAINTS = new Map([
  ["Gt", ["gt"]],
  ["Ge", ["ge"]],
  ["Lt", ["lt"]],
  ["Le", ["le"]],
  ["MultipleOf", ["multiple_of"]],
  ["MinLen", ["min_length"]],
  ["MaxLen", ["max_length"]],
  ["Len", ["min_length", "max_length"]],
  ["Interval", []],
  ["StringConstraints", []],
  ["Discriminator", ["discriminator"]],
  ["Field", ["default"]],
  ["field", []],
]);

export function readField(variable: Variable, environment: Environment, evaluator: Evaluator): Field {
  const type = variable.type && evaluator.evaluate(variable.type, environment);
  const annotated = unwrapType(type, environment, evaluator);
  const value = variable.value && evaluator.evaluate(variable.value, environment);
  if (value && !addSettings(value, annotated.settings)) annotated.settings.set("default", value);
  return { ...annotated, name: variable.name, gathers: variable.gathers, environment };
}

export function unwrapType(written: Value | undefined, environment: Environment, evaluator: Evaluator): AnnotatedType {
  const metadata: Value[] = [];
  const marks: string[] = [];
  let type = written;
  for (let depth = 0; depth < MAX_WRAPPERS && type; depth++) {
    const name = libraryName(type) ?? "";
    if (type.kind === "text") {
      type = forwardReference(type, environment, evaluator);
    } else if (type.kind === "call" && name === "NewType") {
      type = type.args[1];
    } else if (type.kind === "index" && WRAPPERS.test(name)) {
      marks.push(name);
      metadata.unshift(...type.items.slice(1));
      type = type.items[0];
    } else break;
  }
  const settings = new Map<string, Value>();
  for (const item of metadata) if (!addSettings(item, settings)) marks.push(lastNameOf(item) ?? "");
  return { type, settings, marks, note: metadata.find((item) => item.kind === "text") };
}

/** The last name of a built-in, or of something from a library that we know. */
export function libraryName(value: Value | undefined): string | undefined {
  const path = pathOf(value);
  if (path === undefined) return undefined;
  return !path.includes(".") || /^(agents|mcp)\.[A-Z]/.test(path) || LIBRARIES.test(path)
    ? lastNameOf(value)
    : undefined;
}

/** Whether a field's type, optional or not, is one of a framework's own. */
export function isTyped({ type }: Field, ...names: string[]): boolean {
  const isOptional = type?.kind === "index" && /^(Optional|Union)$/.test(libraryName(type) ?? "");
  const members = type?.kind === "union" ? [type.left, type.right] : isOptional ? type.items : [type];
  return members.some((member) => names.includes(lastNameOf(member) ?? ""));
}

/** Without `*args`, `**kwargs` and those of the types that a framework fills in itself. */
export function namedParameters(parameters: Field[], ...injected: string[]): Field[] {
  return parameters.filter((field) => !field.gathers && !isTyped(field, ...injected));
}

export function withDescription(field: Field, description: Value | undefined): Field {
  if (!description || (description.kind === "text" && !description.text && !description.missing)) return field;
  return { ...field, settings: new Map(field.settings).set("description", description) };
}

/** `*args` as a list that may be left out, and `**kwargs` as such a dict. */
export function gathered(field: Field): Field {
  if (!field.gathers) return field;
  const named = (name: string): Value => ({ kind: "module", name });
  const item = field.type ?? named("Any");
  const [name, items] = field.gathers === "list" ? ["list", [item]] : ["dict", [named("str"), item]];
  return { ...field, type: { kind: "index", object: named(name), items }, marks: [...field.marks, "NotRequired"] };
}

function addSettings(value: Value, settings: Map<string, Value>): boolean {
  const names = CONSTRAINTS.get(libraryName(value) ?? "");
  if (value.kind !== "call" || !names) return false;
  for (const [index, name] of names.entries()) if (value.args[index]) settings.set(name, value.args[index]);
  for (const [name, setting] of value.keywords.entries) settings.set(name, setting);
  if (value.keywords.rest[0]) settings.set("**", value.keywords.rest[0].value);
  if (pathOf(settings.get("default")) === "...") settings.delete("default");
  return true;
}

/** A type written in quotes. */
function forwardReference({ text, pieces: [piece] }: Text, environment: Environment, evaluator: Evaluator): Value {
  const unknown: Value = { kind: "unknown", written: text.slice(0, 40) };
  if (!piece || text !== piece.literal.text || piece.literal.runs.length > 1) return unknown;
  const { root, hasError } = parse("python", text, offsetInSource(piece.literal, 0));
  const node = root.children[0]?.children[0];
  if (hasError || !node) return unknown;
  const { scope } = evaluator.programOf(piece.source);
  const home = piece.source === environment.scope.source ? environment : evaluator.environmentOf(scope);
  return evaluator.evaluate(new ExpressionReader(emptyProgram(piece.source)).read(node, home.scope), home);
}
