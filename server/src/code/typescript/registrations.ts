import type { Span } from "../../text/sourceText";
import type { Evaluator } from "../source/evaluator";
import {
  calledName,
  importsOf,
  lookUp,
  spanOf,
  type CallSite,
  type ClassDefinition,
  type Expression,
  type Named,
  type Program,
  type RecordSite,
  type Scope,
} from "../source/program";
import { lastNameOf, pathOf, recordOf, type Value } from "../source/values";
import type { ScriptFramework } from "./framework";
import { SCRIPT_FRAMEWORKS } from "./frameworks";

/** A place where the source makes a tool. */
export interface Registration {
  framework: ScriptFramework;
  declarer: string;
  args: Value[];
  /** The call, the class or the object. */
  span: Span;
  /** The key that lists it or, failing that, the variable that holds it. */
  key?: Named;
}

const DECLARERS = new Set(SCRIPT_FRAMEWORKS.flatMap(({ declarers }) => declarers));

/** Finds the tools of one TypeScript or JavaScript file. */
export class RegistrationFinder {
  private keys?: Map<Expression, { key: Named; args: Value[]; isUnderTools: boolean }[]>;

  constructor(
    private readonly program: Program,
    private readonly evaluator: Evaluator,
  ) {}

  findAll(): Registration[] {
    const { calls, classes, records } = this.program;
    const imports = importsOf(this.program);
    const lister = SCRIPT_FRAMEWORKS.find(
      (each) => each.listsPlainObjects && imports.some((name) => each.modules.test(name)),
    );
    const called = calls.flatMap((site) => this.ofCall(site));
    const passed = new Set(called.flatMap(({ args }) => args));
    const listed = lister ? records.flatMap((site) => this.ofRecord(site, lister)) : [];
    return [
      ...called,
      ...classes.flatMap((definition) => this.ofClass(definition)),
      ...listed.filter(({ args }) => !passed.has(args[0]!)),
    ];
  }

  private ofCall({ call, scope, holder }: CallSite): Registration[] {
    const written = call.callee.kind === "call" ? "" : calledName(call.callee, scope);
    if (!DECLARERS.has(written)) return [];
    return this.evaluator.runsOf(scope).flatMap((environment): Registration[] => {
      const { callee, args } = this.evaluator.callAt(call, environment);
      const [declarer, path] = [lastNameOf(callee) ?? "", pathOf(callee) ?? ""];
      const framework = SCRIPT_FRAMEWORKS.find((each) =>
        each.isConvention
          ? each.declarers.includes(written) && each.recognises?.(written, args)
          : each.declarers.includes(declarer) &&
            (each.modules.test(path) || (this.isMethodOfUnknown(callee) && each.recognises?.(declarer, args))),
      );
      if (!framework) return [];
      const registration = { framework, declarer, args, span: spanOf(call), key: holder };
      const keys = framework.isNamedByKey ? this.keysOf(call) : [];
      return keys.length > 0 ? keys.map((listed) => ({ ...registration, ...listed })) : [registration];
    });
  }

  private isMethodOfUnknown(callee: Value): boolean {
    return callee.kind === "member"
      ? callee.object.kind !== "record"
      : callee.kind === "module" && /\.\w+\.\w+$/.test(callee.name);
  }

  /** The keys that lead to a call, directly or through a variable or a function of this file. */
  private keysOf(call: Expression): { key: Named; args: Value[] }[] {
    if (!this.keys) {
      this.keys = new Map();
      for (const site of this.program.records) this.addKeys(site, this.keys);
    }
    const all = this.keys.get(call) ?? [];
    const underTools = all.filter(({ isUnderTools }) => isUnderTools);
    return underTools.length > 0 ? underTools : all;
  }

  private addKeys({ record, scope, holder }: RecordSite, keys: NonNullable<typeof this.keys>): void {
    const environment = this.evaluator.environmentOf(scope);
    for (const entry of record.entries) {
      const value =
        entry.key && isLocal(entry.value, scope) ? this.evaluator.evaluate(entry.value, environment) : undefined;
      if (!entry.key || value?.kind !== "call" || !value.site || !DECLARERS.has(lastNameOf(value) ?? "")) continue;
      const name = this.evaluator.evaluate(entry.key, environment);
      if (name.kind !== "text" || name.missing) continue;
      const listed = keys.get(value.site) ?? [];
      listed.push({
        key: { name: name.text, span: spanOf(entry.key) },
        args: value.args,
        isUnderTools: /tool(s|set)/i.test(holder?.name ?? ""),
      });
      keys.set(value.site, listed);
    }
  }

  private ofClass(definition: ClassDefinition): Registration[] {
    if (!definition.bases.some((base) => /Tool/.test(calledName(base, definition.outer)))) return [];
    const owner = this.evaluator.classOf(definition);
    const base = this.evaluator.ancestry(owner).at(-1);
    const declarer = lastNameOf(base) ?? "";
    const framework = SCRIPT_FRAMEWORKS.find(
      (each) => each.baseClasses?.includes(declarer) && each.modules.test(pathOf(base) ?? ""),
    );
    const options = recordOf();
    for (const name of ["name", "description", "schema"]) {
      const value = this.evaluator.attribute(owner, name);
      if (value) options.entries.set(name, value);
    }
    return framework && options.entries.has("name")
      ? [{ framework, declarer, args: [options], span: definition.span }]
      : [];
  }

  private ofRecord({ record, scope }: RecordSite, framework: ScriptFramework): Registration[] {
    const keys = record.entries.map(({ key }) => key?.kind === "string" && key.literal.text);
    if (!keys.includes("name") || !keys.includes("inputSchema")) return [];
    const value = this.evaluator.evaluate(record, this.evaluator.environmentOf(scope));
    // A client or a proxy copies these keys from tools that are declared elsewhere.
    const name = this.evaluator.member(value, "name");
    return name.kind === "text" && !name.missing
      ? [{ framework, declarer: "", args: [value], span: spanOf(record) }]
      : [];
  }
}

/** Whether an expression is worth following without opening other files for every object in this one. */
function isLocal(expression: Expression, scope: Scope): boolean {
  if (expression.kind === "call")
    return DECLARERS.has(calledName(expression.callee, scope)) || isLocal(expression.callee, scope);
  const kind = expression.kind === "name" && lookUp(expression.name, expression.start, scope)?.value.kind;
  return kind === "call" || kind === "function" || kind === "name";
}
