import { appendTo } from "../../../../shared/src/collections";
import type { SourceReader, SourceText, Span } from "../../text/sourceText";
import type { StringLiteral } from "./stringLiteral";

/** The part of a Python or TypeScript file that can bear on a tool or a prompt, in one form for both languages. */
export interface Program {
  source: SourceText;
  scope: Scope;
  /** Modules whose every name this one takes: `from x import *`, `export * from "x"`. */
  wildcards: string[];
  calls: CallSite[];
  records: RecordSite[];
  functions: FunctionDefinition[];
  classes: ClassDefinition[];
}

export interface Language {
  readProgram(source: SourceText): Program;
  /** The workspace file that `specifier` names, when `importer` imports it. */
  findModule(specifier: string, importer: string, reader: SourceReader): SourceText | undefined;
  /** The specifier of a module's submodule, where the language has them. */
  submodule?(specifier: string, name: string): string;
  /** A string's `replace` stops after the first match. */
  replacesOnce?: boolean;
}

export interface Scope {
  kind: "module" | "function" | "class" | "loop";
  parent?: Scope;
  source: SourceText;
  bindings: Map<string, Binding[]>;
  /** What a loop runs over. Each item is its scope's first parameter. */
  iterable?: Expression;
  /** The parts of it that run only on some condition. */
  branches: Span[];
}

export interface Binding {
  /** The offset from which the name has this value. */
  from: number;
  value: Expression;
}

export type Expression = Span &
  (
    | { kind: "constant"; value: number | boolean | null | undefined }
    | { kind: "string"; literal: StringLiteral }
    | { kind: "template"; parts: Expression[] }
    | { kind: "regex"; pattern: string }
    | { kind: "name"; name: string }
    | { kind: "import"; specifier: string }
    | { kind: "member"; object: Expression; name: string }
    | { kind: "index"; object: Expression; items: Expression[] }
    | { kind: "call"; callee: Expression; args: Expression[]; keywords: Entry[] }
    | { kind: "list"; items: Expression[] }
    | { kind: "spread"; of: Expression }
    | { kind: "record"; entries: Entry[] }
    | { kind: "binary"; operator: string; left: Expression; right: Expression }
    | { kind: "function"; definition: FunctionDefinition }
    | { kind: "class" | "self"; definition: ClassDefinition }
    | { kind: "parameter"; index: number; name?: string; type?: Expression; fallback?: Expression }
    /** `*args`, or with the names of the other parameters, `**kwargs`. */
    | { kind: "gathered"; index: number; besides?: string[] }
    | { kind: "unknown" }
  );

export type CallExpression = Extract<Expression, { kind: "call" }>;

/** With no key, the value's own entries are spread. */
export interface Entry {
  key?: Expression;
  value: Expression;
}

/** Its key, where that is a plain string in the source. */
export function writtenKey({ key }: Entry): string | undefined {
  return key?.kind === "string" ? key.literal.text : undefined;
}

export interface Named {
  name: string;
  span: Span;
}

export interface CallSite {
  call: CallExpression;
  scope: Scope;
  /** The nearest variable, key or function around it. */
  holder?: Named;
}

export interface RecordSite {
  record: Extract<Expression, { kind: "record" }>;
  scope: Scope;
  holder?: Named;
}

export interface Definition {
  name: string;
  nameSpan: Span;
  /** Decorators included. */
  span: Span;
  /** Where its keyword stands. */
  offset: number;
  decorators: Expression[];
  docstring?: Expression;
  /** The scope that it stands in, which its decorators, bases, types and defaults see. */
  outer: Scope;
  scope: Scope;
}

export interface FunctionDefinition extends Definition {
  parameters: Variable[];
  /** What each `return` gives. */
  returns: { value: Expression; scope: Scope }[];
  /** Its first parameter is the object or class that it is called on. */
  takesSelf?: boolean;
  /** Its signature does not parse. */
  isBroken?: boolean;
}

export interface ClassDefinition extends Definition {
  bases: Expression[];
  keywords: Entry[];
  /** Annotated attributes. */
  fields: Variable[];
  /** What its methods assign to `self` or `this`. */
  assigned: Map<string, { value: Expression; scope: Scope }>;
}

/** A parameter, or a field of a class. */
export interface Variable {
  name: string;
  type?: Expression;
  value?: Expression;
  /** `*args` or `**kwargs`. */
  gathers?: "list" | "record";
}

export function emptyProgram(source: SourceText): Program {
  const scope: Scope = { kind: "module", source, bindings: new Map(), branches: [] };
  return { source, scope, wildcards: [], calls: [], records: [], functions: [], classes: [] };
}

export function innerScope(kind: Scope["kind"], parent: Scope, iterable?: Expression): Scope {
  return { kind, parent, source: parent.source, bindings: new Map(), branches: [], iterable };
}

export function bind(scope: Scope, name: string, value: Expression, from: number): void {
  appendTo(scope.bindings, name, { from, value });
}

/** `items.append(x)` and `items.push(x)`, as a new value of `items`. */
export function bindAppended(scope: Scope, { callee, args, start, end }: CallExpression, methods: string[]): void {
  if (callee.kind !== "member" || callee.object.kind !== "name" || !methods.includes(callee.name)) return;
  const spread = (of: Expression): Expression => ({ kind: "spread", of, start, end });
  const items = [spread(callee.object), ...(callee.name === "extend" ? args.map(spread) : args)];
  bind(scope, callee.object.name, { kind: "list", items, start, end }, end);
}

/** After a loop, a text or a list that it added to is what it was before, and something more. */
export function bindGrown(loop: Scope, { start, end }: Span): void {
  for (const [name, bindings] of loop.bindings) {
    const { value } = bindings.at(-1)!;
    const first = value.kind === "binary" ? value.left : value.kind === "list" ? value.items[0] : undefined;
    const grown = first?.kind === "spread" ? first.of : first;
    if (grown?.kind !== "name" || grown.name !== name) continue;
    const left: Expression = { kind: "name", name, start, end: start };
    const right: Expression = { kind: "unknown", start, end };
    bind(loop.parent!, name, { kind: "binary", operator: "+", left, right, start, end }, end);
  }
}

const MOST_ALTERNATIVES = 8;

/** The earlier values that a name may still have at `at`, since `found` was bound in a branch that need not run. */
export function alternativesOf(name: string, at: number, found: { value: Expression; scope: Scope }): Expression[] {
  const bindings = found.scope.bindings.get(name)!;
  const mayNotRun = ({ from }: Binding): boolean =>
    found.scope.branches.some((branch) => contains(branch, from - 1) && !contains(branch, at));
  const alternatives: Expression[] = [];
  let index = bindings.findLastIndex(({ value }) => value === found.value);
  while (index > 0 && alternatives.length < MOST_ALTERNATIVES && mayNotRun(bindings[index]!)) {
    alternatives.push(bindings[--index]!.value);
  }
  return alternatives;
}

/** What `name` means at offset `at` of `scope`, and the scope that says so. */
export function lookUp(name: string, at: number, scope: Scope): { value: Expression; scope: Scope } | undefined {
  let runsLater = false;
  for (let current: Scope | undefined = scope; current; current = current.parent) {
    // A method's body does not see the names of its class.
    const bindings = runsLater && current.kind === "class" ? undefined : current.bindings.get(name);
    const earlier = bindings?.findLast(({ from }) => runsLater || from <= at);
    const isHoisted = current.kind === "module" || current.kind === "function";
    const found = earlier ?? (isHoisted ? bindings?.findLast(({ value }) => !contains(value, at)) : undefined);
    const binding = found ?? (isHoisted ? bindings?.find(({ value }) => value.kind === "class") : undefined);
    if (binding) return { value: binding.value, scope: current };
    runsLater ||= current.kind === "function";
  }
  return undefined;
}

/** The last name of what is called, through this file's aliases. It opens no other file, so it suits a first sieve. */
export function calledName(expression: Expression, scope: Scope, depth = 0): string {
  if (expression.kind === "member") return expression.name;
  if (expression.kind === "index") return calledName(expression.object, scope, depth);
  if (expression.kind === "call") {
    const name = calledName(expression.callee, scope, depth);
    return name === "partial" && expression.args[0] ? calledName(expression.args[0], scope, depth) : name;
  }
  if (expression.kind !== "name") return "";
  const found = depth < 8 ? lookUp(expression.name, expression.start, scope) : undefined;
  return (found && calledName(found.value, found.scope, depth + 1)) || expression.name;
}

/** The specifiers of the modules from which a file takes names. */
export function importsOf({ scope }: Program): string[] {
  return [...scope.bindings.values()].flat().flatMap(({ value }) => {
    const module = value.kind === "member" ? value.object : value;
    return module.kind === "import" ? [module.specifier] : [];
  });
}

export function spanOf({ start, end }: Span): Span {
  return { start, end };
}

export function contains({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset < end;
}
