import type { Evaluator } from "../source/evaluator";
import { LibraryCalls, type Sighting } from "../source/libraryCalls";
import {
  calledName,
  contains,
  importsOf,
  spanOf,
  type ClassDefinition,
  type FunctionDefinition,
  type Program,
} from "../source/program";
import type { Span } from "../../text/sourceText";
import {
  argumentOf,
  lastNameOf,
  originsOf,
  pathOf,
  positional,
  type CallValue,
  type ClassValue,
  type FunctionValue,
  type Origin,
  type Value,
} from "../source/values";
import { libraryName } from "./fields";
import type { DeclaringCall, PythonFramework } from "./framework";
import { PYTHON_FRAMEWORKS } from "./frameworks";
import { unknownFramework } from "./frameworks/unknown";
import { kindOf } from "./models";

/** A place where the source makes a tool. */
export interface Registration extends DeclaringCall {
  framework: PythonFramework;
  /** Absent where the function is not in the workspace, or the tool is written out as data. */
  function?: FunctionValue;
  class?: ClassDefinition;
  /** Keyword arguments that are spread from something unknown. */
  unknownOptions?: Value;
  /** The decorated function, the call or the class. */
  span: Span;
  /** Other than the function or class. */
  origins?: Origin[];
  owner?: Origin[];
}

const TOOL_LISTS = new Set(PYTHON_FRAMEWORKS.flatMap(({ toolLists }) => Object.keys(toolLists ?? {})));
const AGENT_DECLARERS = new Set(PYTHON_FRAMEWORKS.flatMap(({ agentTools }) => agentTools?.declarers ?? []));
const WANTED = new Set([...PYTHON_FRAMEWORKS.flatMap(({ declarers }) => declarers), ...TOOL_LISTS, ...AGENT_DECLARERS]);
const FUNCTION_KEYWORDS = ["func", "fn", "function", "coroutine", "name_or_callable", "name_or_fn", "tool"];
const CLASS_OPTIONS = ["name", "description", "args_schema", "inputs"];

/** Finds the tools of one Python file: by decorator, by call, in a `tools` list, or as a class. */
export class RegistrationFinder {
  private readonly calls: LibraryCalls;

  constructor(
    private readonly program: Program,
    private readonly evaluator: Evaluator,
  ) {
    this.calls = new LibraryCalls(evaluator, (name) => WANTED.has(name));
  }

  findAll(): Registration[] {
    const { functions, classes } = this.program;
    return [
      ...functions.flatMap((definition) => this.ofFunction(definition)),
      ...classes.flatMap((definition) => this.ofClass(definition)),
      ...this.calls.in(this.program).flatMap((sighting) => this.ofCall(sighting)),
    ];
  }

  private ofFunction(definition: FunctionDefinition): Registration[] {
    if (definition.decorators.length === 0) return [];
    return this.evaluator
      .runsOf(definition.outer)
      .flatMap((environment) => this.decorated({ kind: "function", definition, environment }));
  }

  private decorated(target: FunctionValue): Registration[] {
    const { definition, environment } = target;
    const original = this.unwrapped(target);
    if (!original) return [];
    return definition.decorators.flatMap((decorator) => {
      const callee = this.evaluator.evaluate(decorator, environment);
      const call = this.evaluator.apply({ kind: "call", callee, ...positional(target) });
      const isNamedSo = /tool/i.test(calledName(decorator, definition.outer));
      const registration =
        (isNamedSo && this.declaredBy(call, definition.span, true)) || this.wrappedBy(callee, target);
      return registration ? [{ ...registration, function: original }] : [];
    });
  }

  /** A decorator of the user's own counts where its body gives a function to a framework. */
  private wrappedBy(decorator: Value, target: FunctionValue): Registration | undefined {
    const use: CallValue =
      decorator.kind === "call" ? decorator : { kind: "call", callee: decorator, ...positional(target) };
    const wrapper = use.callee;
    if (wrapper.kind !== "function") return undefined;
    const found = this.calls
      .inside(use)
      .flatMap(({ call }) => this.declaredBy(call, target.definition.span, false) ?? []);
    const exact = found.find((each) => each.function?.definition === target.definition);
    const loose = found.find(
      (each) => !each.function || contains(wrapper.definition.span, each.function.definition.offset),
    );
    if (exact || !loose) return exact && { ...exact, origins: [] };
    const args = use.args.filter(({ kind }) => kind === "text");
    return { ...loose, args, options: use.keywords.entries, unknownOptions: wrapper, origins: [] };
  }

  /** The function whose name, docstring and signature `functools.wraps` gives it, if that is known. */
  private unwrapped(target: FunctionValue): FunctionValue | undefined {
    const { decorators, outer } = target.definition;
    const wraps = decorators.find((decorator) => calledName(decorator, outer) === "wraps");
    const original =
      wraps?.kind === "call" && wraps.args[0] ? this.evaluator.evaluate(wraps.args[0], target.environment) : target;
    return original.kind === "function" ? original : undefined;
  }

  private ofCall({ site, reached }: Sighting): Registration[] {
    const span = spanOf(site.call);
    // What a function of the user's registers whoever calls it is found in that function's own file.
    return reached.flatMap(({ call, standalone }) =>
      standalone && this.madeBy(standalone, span).length > 0 ? [] : this.madeBy(call, span),
    );
  }

  private madeBy(call: CallValue, span: Span): Registration[] {
    const name = lastNameOf(call) ?? "";
    if (TOOL_LISTS.has(name)) return this.listedIn(call, span);
    if (AGENT_DECLARERS.has(name)) {
      const { callee, args, keywords } = call;
      const [agent, ...rest] = callee.kind === "member" ? [callee.object, ...args] : args;
      const framework = frameworkAt(callee);
      if (!framework?.agentTools?.declarers.includes(name)) return [];
      const common = { framework, declarer: name, args: rest, options: keywords.entries, span, origins: call.origins };
      return agentAsTool(keywords.entries.get("agent") ?? agent, common);
    }
    const found = this.declaredBy(call.callee.kind === "call" ? this.evaluator.apply(call) : call, span, false);
    if (found?.function) return this.decorated(found.function).length > 0 && name === "add_tool" ? [] : [found];
    // Without a function of the workspace, only a tool that is spelled out in full can be measured.
    const isSpelledOut =
      found?.options.get("name")?.kind === "text" && /^(Structured)?Tool$|^from_function$/.test(found.declarer);
    return found && isSpelledOut && found.options.has("description") ? [found] : [];
  }

  private listedIn(call: CallValue, span: Span): Registration[] {
    const { callee, keywords } = call;
    const declarer = lastNameOf(callee) ?? "";
    const candidates = PYTHON_FRAMEWORKS.filter(({ toolLists }) => toolLists && declarer in toolLists);
    // A chat model comes from anywhere, but only LangChain's have this method.
    const framework = candidates.find(({ modules }) => declarer === "bind_tools" || modules.test(pathOf(callee) ?? ""));
    if (!framework) return [];
    const itemsOf = (list: Value | undefined): Value[] => (list?.kind === "list" ? list.items : []);
    const common = { framework, declarer, args: [], options: new Map<string, Value>(), span };
    const tools = itemsOf(argumentOf(call, "tools", framework.toolLists?.[declarer] ?? -1));
    const key = framework.agentTools?.list ?? "";
    return [
      ...tools.flatMap((item): Registration[] => {
        if (item.kind === "class") return this.modelAsTool(item, common);
        return item.kind === "function" && this.decorated(item).length === 0 ? [{ ...common, function: item }] : [];
      }),
      ...itemsOf(keywords.entries.get(key))
        .filter((item) => !AGENT_DECLARERS.has(lastNameOf(item) ?? ""))
        .flatMap((item) => agentAsTool(item, { ...common, declarer: key, origins: originsOf(item) })),
    ];
  }

  private modelAsTool(model: ClassValue, registration: Registration): Registration[] {
    if (!registration.framework.takesModels || kindOf(model, this.evaluator) !== "model") return [];
    const options = new Map(registration.options).set("args_schema", model);
    return [{ ...registration, class: model.definition, options }];
  }

  private ofClass(definition: ClassDefinition): Registration[] {
    const { evaluator } = this;
    const { decorators, bases, outer, scope, span } = definition;
    const owner = evaluator.classOf(definition);
    for (const decorator of decorators.filter((each) => calledName(each, outer) === "tool")) {
      const callee = evaluator.evaluate(decorator, owner.environment);
      const registration = this.declaredBy({ kind: "call", callee, ...positional() }, span, true);
      if (registration) return this.modelAsTool(owner, registration);
    }
    if (!scope.bindings.has("name") && !bases.some((base) => /Tool/.test(calledName(base, outer)))) return [];
    const options = new Map<string, Value>();
    for (const option of CLASS_OPTIONS) {
      const value = evaluator.attribute(owner, option);
      const isField = value?.kind === "call" && libraryName(value) === "Field";
      const setting = isField ? argumentOf(value, "default") : value;
      if (setting) options.set(option, setting);
    }
    for (const base of options.has("name") ? evaluator.ancestry(owner) : []) {
      const declarer = lastNameOf(base) ?? "";
      const framework = frameworkAt(base);
      if (!framework?.baseClasses?.includes(declarer)) continue;
      const run = evaluator.attribute(owner, "_run") ?? evaluator.attribute(owner, "_arun");
      const target = run?.kind === "function" ? run : undefined;
      return [{ framework, declarer, function: target, class: definition, args: [], options, span }];
    }
    return [];
  }

  /** Reads `declarer(fn, …)` and `declarer(…)(fn)` alike. */
  private declaredBy(call: Value, span: Span, isDecorator: boolean): Registration | undefined {
    if (call.kind !== "call") return undefined;
    const steps = call.callee.kind === "call" ? [call.callee, call] : [call];
    const api = steps[0]!.callee;
    const framework = this.frameworkOf(api, isDecorator, this.evaluator.programOf(call.source ?? this.program.source));
    if (!framework) return undefined;
    const args = steps.flatMap((step) => step.args);
    const options = new Map(steps.flatMap((step) => [...step.keywords.entries]));
    const target = [...args, ...FUNCTION_KEYWORDS.map((key) => options.get(key))].find(
      (each) => each?.kind === "function",
    );
    for (const [key, value] of options) if (value === target) options.delete(key);
    const owner = api.kind === "member" ? api.object : undefined;
    return {
      framework,
      declarer: pathOf(api)?.endsWith(".Tool.from_function") && !framework.overMcp ? "Tool" : lastNameOf(api)!,
      function: target && this.unwrapped(target),
      args: args.filter((each) => each !== target),
      options,
      unknownOptions: steps.flatMap((step) => step.keywords.rest)[0]?.value,
      span,
      ownerOptions: callThatMade(owner)?.keywords.entries,
      origins: call.origins,
      owner: originsOf(owner),
    };
  }

  private frameworkOf(api: Value, isDecorator: boolean, program: Program): PythonFramework | undefined {
    const [name, framework] = [lastNameOf(api) ?? "", frameworkAt(api)];
    if (framework) return framework.declarers.includes(name) ? framework : undefined;
    const candidates = PYTHON_FRAMEWORKS.filter(({ declarers }) => declarers.includes(name));
    const among = (specifiers: string[]) => (each: PythonFramework) =>
      specifiers.some((specifier) => each.modules.test(specifier));
    const fallback = name === "tool" ? unknownFramework : undefined;
    if (api.kind === "member" && /^(tool|tool_plain|add_tool)$/.test(name)) {
      // The source does not show what the server or agent is, so go by what the file imports.
      const withServers = candidates.filter(({ helpTool }) => !helpTool.decorator);
      return withServers.find(among(importsOf(program))) ?? (name === "tool_plain" ? candidates[0] : fallback);
    }
    const isUnbound = api.kind === "module" && api.importer === undefined;
    return (isUnbound ? candidates.find(among(program.wildcards)) : undefined) ?? (isDecorator ? fallback : undefined);
  }
}

function agentAsTool(agent: Value | undefined, registration: Registration): Registration[] {
  const made = callThatMade(agent);
  const name = made && argumentOf(made, "name");
  return name?.kind === "text" ? [{ ...registration, agent: new Map(made!.keywords.entries).set("name", name) }] : [];
}

function frameworkAt(value: Value): PythonFramework | undefined {
  const path = pathOf(value);
  return path === undefined ? undefined : PYTHON_FRAMEWORKS.find(({ modules }) => modules.test(path));
}

function callThatMade(value: Value | undefined): CallValue | undefined {
  return value?.kind === "instance" ? value.made : value?.kind === "call" ? value : undefined;
}
