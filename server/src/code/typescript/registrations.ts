import { appendTo } from "../../../../shared/src/collections";
import type { Span } from "../../text/sourceText";
import type { Evaluator } from "../source/evaluator";
import { LibraryCalls, type Sighting } from "../source/libraryCalls";
import {
  calledName,
  importsOf,
  lookUp,
  spanOf,
  writtenKey,
  type ClassDefinition,
  type Expression,
  type Named,
  type Program,
  type RecordSite,
  type Scope,
} from "../source/program";
import { entriesOf, lastNameOf, originsOf, pathOf, recordOf, type Origin, type Value } from "../source/values";
import type { DeclaringCall, ScriptFramework } from "./framework";
import { SCRIPT_FRAMEWORKS } from "./frameworks";
import { SCHEMA_KEYS, unknownFramework } from "./frameworks/unknown";

/** A place where the source makes a tool. */
export interface Registration extends DeclaringCall {
  framework: ScriptFramework;
  /** The call, the class or the object. */
  span: Span;
  /** The key that lists it or, failing that, the variable that holds it. */
  key?: Named;
  /** Where it is made inside a function of the user's, the arguments that it has there with no caller. */
  standalone?: Value[];
  origins?: Origin[];
  owner?: Origin[];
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
    const { classes, records } = this.program;
    const imports = importsOf(this.program);
    const lister = SCRIPT_FRAMEWORKS.find(
      (each) => each.listsPlainObjects && imports.some((name) => each.modules.test(name)),
    );
    const sightings = new LibraryCalls(this.evaluator, (name) => DECLARERS.has(name)).in(this.program);
    const called = sightings.flatMap((sighting) => [...this.ofCall(sighting), ...this.byConvention(sighting)]);
    const passed = new Set(called.flatMap(({ args }) => args));
    const listed = records.flatMap((site) => this.ofRecord(site, lister ?? unknownFramework));
    return [
      ...called,
      ...classes.flatMap((definition) => this.ofClass(definition)),
      ...listed.filter(({ args }) => !passed.has(args[0]!)),
    ];
  }

  private ofCall({ site, reached }: Sighting): Registration[] {
    if (site.call.callee.kind === "call") return [];
    return reached.flatMap(({ call: { callee, args, origins }, standalone }): Registration[] => {
      const [declarer, path] = [lastNameOf(callee) ?? "", pathOf(callee) ?? ""];
      const framework = SCRIPT_FRAMEWORKS.find(
        (each) =>
          each.declarers.includes(declarer) &&
          (each.modules.test(path) || (isMethodOfUnknown(callee) && each.recognises?.(declarer, args))),
      );
      // A factory's tool goes by the keys that list it, which are found from the factory's own call.
      if (!framework || (standalone && framework.isNamedByKey)) return [];
      const owner = callee.kind === "member" ? originsOf(callee.object) : [];
      const place = { span: spanOf(site.call), key: site.holder, origins, owner };
      const registration = { framework, declarer, path, args, standalone: standalone?.args, ...place };
      const keys = framework.isNamedByKey ? this.keysOf(site.call) : [];
      return keys.length > 0 ? keys.map((listed) => ({ ...registration, ...listed })) : [registration];
    });
  }

  /** Any `…Tool(…)` that is given an object with a name and a description, or a function that returns one. */
  private byConvention({ site, run }: Sighting): Registration[] {
    const declarer = calledName(site.call.callee, site.scope);
    if (!/tool$/i.test(declarer)) return [];
    const written = this.evaluator.callAt(site.call, run);
    const options = written.args
      .map((each) => (each.kind === "function" ? this.evaluator.resultOf(each) : each))
      .find((each) => describesTool(entriesOf(each)));
    if (!options) return [];
    const place = { span: spanOf(site.call), key: site.holder, origins: written.origins };
    // A function named only `tool` is as likely to make a toolbar's, so there it takes a schema to tell.
    const needsSchema = declarer === "tool" && written.callee.kind === "function";
    if (needsSchema && !SCHEMA_KEYS.some((key) => entriesOf(options).has(key))) return [];
    return [{ framework: unknownFramework, declarer, args: [options], ...place }];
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
    for (const entry of record.entries) {
      if (!entry.key || !isLocal(entry.value, scope)) continue;
      const value = this.evaluator.valueIn(entry.value, scope);
      if (value.kind !== "call" || !value.site || !DECLARERS.has(lastNameOf(value) ?? "")) continue;
      const name = this.evaluator.valueIn(entry.key, scope);
      if (name.kind !== "text" || name.missing) continue;
      const isUnderTools = /tool(s|set)/i.test(holder?.name ?? "");
      appendTo(keys, value.site, { key: { name: name.text, span: spanOf(entry.key) }, args: value.args, isUnderTools });
    }
  }

  private ofClass(definition: ClassDefinition): Registration[] {
    const { bases, outer, scope } = definition;
    if (!scope.bindings.has("description") && !bases.some((base) => /Tool/.test(calledName(base, outer)))) return [];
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
      ? [{ framework, declarer, args: [options], span: definition.span, origins: originsOf(owner) }]
      : [];
  }

  private ofRecord({ record, scope }: RecordSite, framework: ScriptFramework): Registration[] {
    const keys = record.entries.map(writtenKey);
    const needed = framework === unknownFramework ? ["name", "description"] : ["name"];
    if (!needed.every((key) => keys.includes(key)) || !keys.some((key) => /^input(S|_s)chema$/.test(key ?? "")))
      return [];
    const value = this.evaluator.valueIn(record, scope);
    // A client or a proxy copies these keys from tools that are declared elsewhere.
    const name = this.evaluator.member(value, "name");
    return name.kind === "text" && !name.missing
      ? [{ framework, declarer: "", args: [value], span: spanOf(record) }]
      : [];
  }
}

function isMethodOfUnknown(callee: Value): boolean {
  if (callee.kind === "member") return callee.object.kind !== "record";
  return callee.kind === "module" && /\.\w+\.\w+$/.test(callee.name);
}

function describesTool(options: Map<string, Value>): boolean {
  return options.has("description") && (options.get("name") ?? options.get("id"))?.kind === "text";
}

/** Whether an expression is worth following without opening other files for every object in this one. */
function isLocal(expression: Expression, scope: Scope): boolean {
  if (expression.kind === "call")
    return DECLARERS.has(calledName(expression.callee, scope)) || isLocal(expression.callee, scope);
  const kind = expression.kind === "name" && lookUp(expression.name, expression.start, scope)?.value.kind;
  return kind === "call" || kind === "function" || kind === "name";
}
