import type { Evaluator } from "../source/evaluator";
import {
  calledName,
  importsOf,
  spanOf,
  type CallSite,
  type ClassDefinition,
  type FunctionDefinition,
  type Program,
} from "../source/program";
import type { Span } from "../../text/sourceText";
import { lastNameOf, pathOf, positional, type Arguments, type FunctionValue, type Value } from "../source/values";
import { libraryName } from "./fields";
import type { PythonFramework } from "./framework";
import { PYTHON_FRAMEWORKS } from "./frameworks";
import { unknownFramework } from "./frameworks/unknown";

/** A place where the source makes a tool. */
export interface Registration {
  framework: PythonFramework;
  declarer: string;
  /** Absent where the function is not in the workspace, or the tool is written out as data. */
  function?: FunctionValue;
  class?: ClassDefinition;
  args: Value[];
  options: Map<string, Value>;
  /** Keyword arguments that are spread from something unknown. */
  unknownOptions?: Value;
  /** The decorated function, the call or the class. */
  span: Span;
}

const DECLARERS = new Set(PYTHON_FRAMEWORKS.flatMap(({ declarers }) => declarers));
const TOOL_LISTS = new Set(PYTHON_FRAMEWORKS.flatMap(({ toolLists }) => Object.keys(toolLists ?? {})));
const FUNCTION_KEYWORDS = ["func", "fn", "function", "coroutine", "name_or_callable", "name_or_fn", "tool"];
const CLASS_OPTIONS = ["name", "description", "args_schema", "inputs"];

/** Finds the tools of one Python file: by decorator, by call, in a `tools` list, or as a class. */
export class RegistrationFinder {
  constructor(
    private readonly program: Program,
    private readonly evaluator: Evaluator,
  ) {}

  findAll(): Registration[] {
    const { functions, calls, classes } = this.program;
    return [
      ...functions.flatMap((definition) => this.ofFunction(definition)),
      ...calls.flatMap((site) => this.ofCall(site)),
      ...classes.flatMap((definition) => this.ofClass(definition)),
    ];
  }

  private ofFunction(definition: FunctionDefinition): Registration[] {
    if (definition.decorators.length === 0) return [];
    return this.evaluator
      .runsOf(definition.outer)
      .flatMap((environment) => this.decorated({ kind: "function", definition, environment }));
  }

  /** A decorator of the user's own counts only where it plainly hands the function on to a framework. */
  private decorated(target: FunctionValue): Registration[] {
    const { definition, environment } = target;
    return definition.decorators.flatMap((decorator) => {
      if (!/tool/i.test(calledName(decorator, definition.outer))) return [];
      const callee = this.evaluator.evaluate(decorator, environment);
      const call = this.evaluator.apply({ kind: "call", callee, ...positional(target) });
      const registration = this.declaredBy(call, definition.span, true);
      return registration ? [{ ...registration, function: target }] : [];
    });
  }

  private ofCall({ call, scope }: CallSite): Registration[] {
    const name = calledName(call.callee, scope);
    if (!DECLARERS.has(name) && !TOOL_LISTS.has(name)) return [];
    return this.evaluator.runsOf(scope).flatMap((environment) => {
      const value = this.evaluator.callAt(call, environment);
      if (TOOL_LISTS.has(name)) return this.listedIn(value.callee, value, spanOf(call));
      const found = this.declaredBy(
        value.callee.kind === "call" ? this.evaluator.apply(value) : value,
        spanOf(call),
        false,
      );
      if (found?.function) return this.decorated(found.function).length > 0 && name === "add_tool" ? [] : [found];
      // Without a function of the workspace, only a tool that is spelled out in full can be measured.
      const isSpelledOut =
        found?.options.get("name")?.kind === "text" && /^(Structured)?Tool$|^from_function$/.test(found.declarer);
      return found && isSpelledOut && found.options.has("description") ? [found] : [];
    });
  }

  private listedIn(callee: Value, { args, keywords }: Arguments, span: Span): Registration[] {
    const declarer = lastNameOf(callee) ?? "";
    const candidates = PYTHON_FRAMEWORKS.filter(({ toolLists }) => toolLists && declarer in toolLists);
    // A chat model comes from anywhere, but only LangChain's have this method.
    const framework = candidates.find(({ modules }) => declarer === "bind_tools" || modules.test(pathOf(callee) ?? ""));
    const list = keywords.entries.get("tools") ?? args[framework?.toolLists?.[declarer] ?? -1];
    if (!framework || list?.kind !== "list") return [];
    return list.items
      .filter((item): item is FunctionValue => item.kind === "function" && this.decorated(item).length === 0)
      .map((item) => ({ framework, declarer, function: item, args: [], options: new Map<string, Value>(), span }));
  }

  private ofClass(definition: ClassDefinition): Registration[] {
    if (!definition.bases.some((base) => /Tool/.test(calledName(base, definition.outer)))) return [];
    const { evaluator } = this;
    const owner = evaluator.classOf(definition);
    const options = new Map<string, Value>();
    for (const option of CLASS_OPTIONS) {
      const value = evaluator.attribute(owner, option);
      const isField = value?.kind === "call" && libraryName(value) === "Field";
      const setting = isField ? (value.keywords.entries.get("default") ?? value.args[0]) : value;
      if (setting) options.set(option, setting);
    }
    for (const base of options.has("name") ? evaluator.ancestry(owner) : []) {
      const declarer = lastNameOf(base) ?? "";
      const framework = frameworkAt(base);
      if (!framework?.baseClasses?.includes(declarer)) continue;
      const run = evaluator.attribute(owner, "_run") ?? evaluator.attribute(owner, "_arun");
      const target = run?.kind === "function" ? run : undefined;
      return [{ framework, declarer, function: target, class: definition, args: [], options, span: definition.span }];
    }
    return [];
  }

  /** Reads `declarer(fn, …)` and `declarer(…)(fn)` alike. */
  private declaredBy(call: Value, span: Span, isDecorator: boolean): Registration | undefined {
    if (call.kind !== "call") return undefined;
    const steps = call.callee.kind === "call" ? [call.callee, call] : [call];
    const api = steps[0]!.callee;
    const name = lastNameOf(api) ?? "";
    const framework = this.frameworkOf(api, name, isDecorator);
    if (!framework) return undefined;
    const args = steps.flatMap((step) => step.args);
    const options = new Map(steps.flatMap((step) => [...step.keywords.entries]));
    const target = [...args, ...FUNCTION_KEYWORDS.map((key) => options.get(key))].find(
      (each) => each?.kind === "function",
    );
    for (const [key, value] of options) if (value === target) options.delete(key);
    return {
      framework,
      declarer: pathOf(api)?.endsWith(".Tool.from_function") && !framework.overMcp ? "Tool" : name,
      function: target,
      args: args.filter((each) => each !== target),
      options,
      unknownOptions: steps.flatMap((step) => step.keywords.rest)[0]?.value,
      span,
    };
  }

  private frameworkOf(api: Value, name: string, isDecorator: boolean): PythonFramework | undefined {
    const framework = frameworkAt(api);
    if (framework) return framework.declarers.includes(name) ? framework : undefined;
    const candidates = PYTHON_FRAMEWORKS.filter(({ declarers }) => declarers.includes(name));
    const among = (specifiers: string[]) => (each: PythonFramework) =>
      specifiers.some((specifier) => each.modules.test(specifier));
    const fallback = name === "tool" ? unknownFramework : undefined;
    if (api.kind === "member" && /^(tool|tool_plain|add_tool)$/.test(name)) {
      // The source does not show what the server or agent is, so go by what the file imports.
      const withServers = candidates.filter(({ helpTool }) => !helpTool.decorator);
      return withServers.find(among(importsOf(this.program))) ?? (name === "tool_plain" ? candidates[0] : fallback);
    }
    const isUnbound = api.kind === "module" && api.importer === undefined;
    return (
      (isUnbound ? candidates.find(among(this.program.wildcards)) : undefined) ?? (isDecorator ? fallback : undefined)
    );
  }
}

function frameworkAt(value: Value): PythonFramework | undefined {
  const path = pathOf(value);
  return path === undefined ? undefined : PYTHON_FRAMEWORKS.find(({ modules }) => modules.test(path));
}
