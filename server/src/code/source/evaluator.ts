import { getOrMake } from "../../../../shared/src/collections";
import type { SourceText } from "../../text/sourceText";
import { callBuiltIn } from "./builtIns";
import { callOnFiles, memberOfPath, nameOfOwnFile, type CodeReader } from "./files";
import { Modules } from "./modules";
import { operate } from "./operators";
import {
  alternativesOf,
  lookUp,
  type CallExpression,
  type ClassDefinition,
  type Entry,
  type Expression,
  type Language,
  type Program,
  type Scope,
} from "./program";
import {
  concatenate,
  MAX_ITEMS,
  originAt,
  originsOf,
  pathOf,
  plainText,
  positional,
  recordOf,
  shortestOf,
  TOO_LARGE,
  type Arguments,
  type CallValue,
  type ClassValue,
  type Environment,
  type FunctionValue,
  type ListValue,
  type RecordValue,
  type Value,
} from "./values";

const MAX_DEPTH = 300;
const MAX_STEPS = 50_000;
const MAX_LOOP_RUNS = 1000;
const MAX_ANCESTORS = 32;

/** Works out what expressions are worth, across the files of the workspace. It runs none of the user's code. */
export class Evaluator {
  private readonly modules: Modules;
  private readonly environments = new Map<Scope, Environment>();
  private depth = 0;
  private steps = 0;

  constructor(
    readonly language: Language,
    readonly reader: CodeReader,
  ) {
    this.modules = new Modules(language, reader, (expression, scope) => this.valueIn(expression, scope));
  }

  programOf(source: SourceText): Program {
    return this.modules.programOf(source);
  }

  /** A scope as it is without a caller: its parameters are unknown. */
  environmentOf(scope: Scope): Environment {
    return getOrMake(this.environments, scope, () => enter(scope, scope.parent && this.environmentOf(scope.parent)));
  }

  /** One environment, or one for each item of the loops around the scope where their items are known. */
  runsOf(scope: Scope): Environment[] {
    if (!scope.parent) return [this.environmentOf(scope)];
    const runs: Environment[] = [];
    for (const parent of this.runsOf(scope.parent)) {
      if (runs.length >= MAX_LOOP_RUNS) break;
      const items = scope.iterable && this.itemsOf(this.evaluate(scope.iterable, parent));
      if (items?.length) runs.push(...items.map((item) => enter(scope, parent, positional(item))));
      else runs.push(parent === this.environmentOf(scope.parent) ? this.environmentOf(scope) : enter(scope, parent));
    }
    return runs.slice(0, MAX_LOOP_RUNS);
  }

  /** What an expression is worth where its scope has no caller. */
  valueIn(expression: Expression, scope: Scope): Value {
    return this.evaluate(expression, this.environmentOf(scope));
  }

  evaluate(expression: Expression, environment: Environment): Value {
    const known = environment.values.get(expression);
    if (known) return known;
    if (this.depth === 0) this.steps = 0;
    if (this.depth >= MAX_DEPTH || ++this.steps > MAX_STEPS) return TOO_LARGE;
    // An expression that depends on itself finds this.
    const unknown = unknownAt(expression, environment.scope);
    environment.values.set(expression, unknown);
    this.depth++;
    const value = this.compute(expression, environment) ?? unknown;
    this.depth--;
    environment.values.set(expression, value);
    return value;
  }

  /** A call as it is written, even where its result could be worked out. */
  callAt(site: CallExpression, environment: Environment): CallValue {
    const callee = this.evaluate(site.callee, environment);
    const { items, rest } = this.list(site.args, environment);
    const keywords = this.record(site.keywords, environment);
    const { source } = environment.scope;
    const args = rest ? [...items, rest] : items;
    return { kind: "call", callee, args, keywords, site, source, origins: [originAt(source, site)] };
  }

  /** The body of a function, for these arguments. Without any, its parameters are unknown. */
  runOf({ definition, environment }: FunctionValue, passed?: Arguments): Environment {
    return enter(definition.scope, environment, passed);
  }

  /** What a function returns, if it has one `return`, or several of which some give text. */
  resultOf(callee: FunctionValue, passed?: Arguments): Value | undefined {
    const { returns, scope, name } = callee.definition;
    if (returns.some((each) => each.scope !== scope)) return undefined;
    const run = this.runOf(callee, passed);
    const results = returns.map(({ value }) => this.evaluate(value, run));
    return results.length === 1
      ? results[0]
      : shortestOf(results, { kind: "unknown", written: `any longer branch${name && ` of ${name}`}` });
  }

  /** The result of a built-in, or of a function of the user's. Otherwise the call itself. */
  apply(call: CallValue): Value {
    const { callee } = call;
    if (callee.kind === "class") return { kind: "instance", of: callee, made: call };
    if (callee.kind !== "function") return callBuiltIn(call, this) ?? callOnFiles(call, this.reader) ?? call;
    const result = this.resultOf(callee, call) ?? call;
    const isPassedOn = result.kind === "call" && result !== call;
    return isPassedOn ? { ...result, origins: [...originsOf(call), ...originsOf(result)] } : result;
  }

  member(object: Value, name: string): Value {
    const opaque: Value = { kind: "member", object, name };
    switch (object.kind) {
      case "module":
        return this.modules.member(object, name);
      case "record":
        return object.entries.get(name) ?? opaque;
      case "class":
        return this.attribute(object, name) ?? opaque;
      case "instance": {
        const own = this.attribute(object.of, name);
        const callee = (!own || defersToBase(own, name)) && this.libraryBaseOf(object.of);
        if (!callee) return own ?? opaque;
        return { kind: "member", object: { kind: "call", ...positional(), ...object.made, callee }, name };
      }
      case "text":
        // A member of a Python enum stands here as its value.
        return name === "value" ? object : (memberOfPath(object, name) ?? opaque);
      case "function": {
        const { docstring, name: ownName } = object.definition;
        if (name === "__name__") return plainText(ownName);
        return name === "__doc__" && docstring ? this.evaluate(docstring, object.environment) : opaque;
      }
      default:
        return name === "value" && object.kind === "constant" ? object : opaque;
    }
  }

  /** A class as it is without a caller. */
  classOf(definition: ClassDefinition): ClassValue {
    return { kind: "class", definition, environment: this.environmentOf(definition.outer) };
  }

  /** What a class, or one of its bases in the workspace, gives to `name`. */
  attribute(owner: ClassValue, name: string): Value | undefined {
    for (const ancestor of this.ancestry(owner)) {
      if (ancestor.kind !== "class") continue;
      const { assigned, scope } = ancestor.definition;
      const own = scope.bindings.get(name)?.at(-1);
      if (own) return this.evaluate(own.value, this.bodyOf(ancestor));
      const set = assigned.get(name);
      if (set) return this.valueIn(set.value, set.scope);
    }
    return undefined;
  }

  /** The class and then its bases, nearest first. */
  ancestry(owner: ClassValue): Value[] {
    const found = new Set<Value>([owner]);
    for (const ancestor of found) {
      if (ancestor.kind !== "class" || found.size > MAX_ANCESTORS) continue;
      for (const base of ancestor.definition.bases) {
        const value = this.evaluate(base, ancestor.environment);
        found.add(value.kind === "index" && value.object.kind === "class" ? value.object : value);
      }
    }
    return [...found];
  }

  /** The nearest base from outside the workspace that may do more than mark a type. */
  libraryBaseOf(owner: ClassValue): Value | undefined {
    return this.ancestry(owner).find((base) => base.kind !== "class" && !/^(typing|abc)\b/.test(pathOf(base) ?? ""));
  }

  bodyOf({ definition, environment }: ClassValue): Environment {
    const isShared = environment === this.environmentOf(definition.outer);
    return isShared ? this.environmentOf(definition.scope) : enter(definition.scope, environment);
  }

  /** What a loop over `value` gives: a list's items, a dict's keys, an enum's values. */
  itemsOf(value: Value): Value[] | undefined {
    if (value.kind === "list") return value.rest ? [...value.items, value.rest] : value.items;
    if (value.kind === "record") return value.rest.length > 0 ? undefined : [...value.entries.keys()].map(plainText);
    if (value.kind !== "class") return undefined;
    const names = [...value.definition.scope.bindings.keys()].filter((name) => !name.startsWith("_"));
    return names.map((name) => this.member(value, name)).filter(({ kind }) => kind !== "function" && kind !== "class");
  }

  private compute(expression: Expression, environment: Environment): Value | undefined {
    const evaluate = (inner: Expression): Value => this.evaluate(inner, environment);
    const { source } = environment.scope;
    switch (expression.kind) {
      case "constant":
      case "regex":
        return expression;
      case "string":
        return { kind: "text", text: expression.literal.text, pieces: [{ literal: expression.literal, source }] };
      case "template":
        return concatenate(expression.parts.map(evaluate));
      case "name": {
        const { name, start } = expression;
        const found = lookUp(name, start, environment.scope);
        if (!found) return nameOfOwnFile(name, source) ?? this.modules.undeclared(name, source);
        const home = this.enclosing(found.scope, environment);
        const value = this.evaluate(found.value, home);
        const others =
          value.kind === "text" ? alternativesOf(name, start, found).map((each) => this.evaluate(each, home)) : [];
        const differs = others.some((other) => other.kind !== "constant");
        return differs ? shortestOf([value, ...others], { kind: "unknown", written: name }) : value;
      }
      case "import":
        return this.modules.open(expression.specifier, source.path);
      case "member":
        return this.member(evaluate(expression.object), expression.name);
      case "index":
        return this.index(evaluate(expression.object), this.list(expression.items, environment));
      case "call":
        return this.apply(this.callAt(expression, environment));
      case "list":
        return this.list(expression.items, environment);
      case "record":
        return this.record(expression.entries, environment);
      case "binary": {
        const { operator, left, right } = expression;
        return operate(operator, evaluate(left), evaluate(right), unknownAt(expression, environment.scope));
      }
      case "function":
        return { kind: "function", definition: expression.definition, environment };
      case "class":
        return { kind: "class", definition: expression.definition, environment };
      case "self":
        return { kind: "instance", of: this.classOf(expression.definition) };
      case "parameter": {
        const { index, name = "", type, fallback } = expression;
        const { given: passed, parent = environment } = environment;
        if (!passed) return type && instanceOf(this.evaluate(type, parent));
        const value = passed.args[index] ?? passed.keywords.entries.get(name);
        return value ?? (fallback ? this.evaluate(fallback, parent) : { kind: "constant", value: undefined });
      }
      case "gathered": {
        const [{ index, besides }, passed] = [expression, environment.given];
        if (!passed || !besides) return passed && { kind: "list", items: passed.args.slice(index) };
        const entries = [...passed.keywords.entries].filter(([name]) => !besides.includes(name));
        return { ...passed.keywords, entries: new Map(entries) };
      }
      default:
        return undefined;
    }
  }

  private list(expressions: Expression[], environment: Environment): ListValue {
    const list: ListValue = { kind: "list", items: [] };
    for (const expression of expressions) {
      const value = this.evaluate(expression.kind === "spread" ? expression.of : expression, environment);
      const items = expression.kind === "spread" ? this.itemsOf(value) : [value];
      if (!items) list.rest = value;
      else if (list.items.length + items.length > MAX_ITEMS) list.rest = TOO_LARGE;
      else list.items.push(...items);
    }
    return list;
  }

  private record(entries: Entry[], environment: Environment): RecordValue {
    const record = recordOf();
    for (const entry of entries) {
      const key = entry.key && this.evaluate(entry.key, environment);
      const value = this.evaluate(entry.value, environment);
      const name = key && concatenate([key]);
      if (name && !name.missing) record.entries.set(name.text, value);
      else if (key || value.kind !== "record") record.rest.push({ at: record.entries.size, value: key ?? value });
      else {
        const before = record.entries.size;
        for (const rest of value.rest.slice(0, 100)) record.rest.push({ ...rest, at: before + rest.at });
        for (const [each, inner] of value.entries) record.entries.set(each, inner);
      }
    }
    return record;
  }

  private index(object: Value, subscript: Value): Value {
    const items = this.itemsOf(subscript) ?? [];
    const [key] = items;
    if (object.kind === "record" && key?.kind === "text") return this.member(object, key.text);
    const item = object.kind === "list" && key?.kind === "constant" && object.items.at(Number(key.value));
    return item || { kind: "index", object, items };
  }

  private enclosing(scope: Scope, environment: Environment | undefined): Environment {
    while (environment && environment.scope !== scope) environment = environment.parent;
    return environment ?? this.environmentOf(scope);
  }
}

function enter(scope: Scope, parent: Environment | undefined, passed?: Arguments): Environment {
  return { scope, parent, given: passed, values: new Map() };
}

/** An override that calls the method of its base is taken to do what that does. */
function defersToBase(method: Value, name: string): boolean {
  if (method.kind !== "function") return false;
  const written = method.definition.scope.source.slice(method.definition.span);
  return [...written.matchAll(/\bsuper(?:\([\w, ]*\))?\.(\w+)/g)].some(([, called]) => called === name);
}

function unknownAt({ start, end }: Expression, { source }: Scope): Value {
  const written = source.text.slice(start, Math.min(end, start + 40)).split("\n")[0]!;
  return { kind: "unknown", written: written.length < end - start ? `${written}…` : written };
}

function instanceOf(type: Value): Value | undefined {
  if (type.kind === "class") return { kind: "instance", of: type };
  // A parameter of a built-in type, such as `name: str`, is better named by itself.
  const isBuiltIn = (type.kind === "module" && !type.importer) || /^(typing\.|list$|dict$)/.test(pathOf(type) ?? "");
  return isBuiltIn ? undefined : { kind: "call", callee: type, ...positional() };
}
