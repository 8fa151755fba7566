import { distinctBy } from "../../../../shared/src/collections";
import type { Span } from "../../text/sourceText";
import { nameOf } from "../../files/paths";
import type { CodeAgent, Prompt, ToolUse } from "../agent";
import type { Evaluator } from "../source/evaluator";
import { LibraryCalls, type Sighting } from "../source/libraryCalls";
import { calledName, contains, spanOf, writtenKey, type CallSite, type Entry, type Program } from "../source/program";
import { given, labelOf, lastNameOf, originsOf, type CallValue, type Origin, type Value } from "../source/values";
import { mayMakeAgent, readOptions } from "./conventions";
import type { AgentOptions, Framework } from "./form";
import { modelNameIn } from "./modelName";
import { readPrompt, SYSTEM_ROLE } from "./prompt";

const TOOL_LISTS = ["tools", "handoffs"];
/** Options of one framework or another that add to every request. */
const UNCOUNTED =
  /^(sub_?agents|managed_agents|toolsets|mcp(_?servers|s)?|middleware|skills|schema|(\w+_)?output(_?type|_?schema)?|(response|text)_?format)$/i;

const CHANGES = /\b(\w+)\.(tools|handoffs|instructions?)(?: *\+?= *[^=]|\.(?:append|extend|push)\()/g;

/** Finds the agents and MCP servers that one file makes. */
export class AgentFinder {
  private readonly givenAsPrompts: Origin[] = [];
  private changes?: RegExpMatchArray[];

  constructor(
    private readonly program: Program,
    private readonly evaluator: Evaluator,
    private readonly frameworks: Framework[],
  ) {}

  findAll(): CodeAgent[] {
    const sightings = new LibraryCalls(this.evaluator, mayMakeAgent(this.frameworks)).in(this.program);
    const agents = sightings.flatMap((sighting) => this.ofCall(sighting));
    // A factory's own call stands for nothing once its callers are listed, nor does a message that an agent is given.
    const absorbed = new Set(agents.flatMap(({ origins }) => origins.slice(1)).concat(this.givenAsPrompts));
    const made = agents.filter(({ origins }) => !absorbed.has(origins[0]!));
    const loose = this.systemMessages().filter(({ prompt }) => prompt && !agents.some((agent) => sends(agent, prompt)));
    return [...made, ...loose].sort((a, b) => a.span.start - b.span.start);
  }

  /** Each as an agent by itself, which stands in where its way to the model is too long to follow. */
  private systemMessages(): CodeAgent[] {
    return this.program.records
      .filter(({ record }) => record.entries.some(isSystemRole))
      .map(({ record, scope }) => {
        const options = new Map([["content", this.evaluator.valueIn(record, scope)]]);
        const agent = this.agentOf({ form: { makers: {}, prompt: ["content"] }, options }, record, []);
        return { ...agent, added: "whatever else is sent with this message" };
      });
  }

  private ofCall({ site, reached }: Sighting): CodeAgent[] {
    const agents = reached.flatMap(({ call, standalone }) => {
      const agent = this.madeBy(call, site);
      const alone = standalone && this.madeBy(standalone, site);
      // What a factory makes whoever calls it is found in the factory's own file.
      const known = (each: CodeAgent): number =>
        (each.prompt?.text.length ?? 0) + each.tools.filter(({ origins }) => origins[0]).length;
      return agent && (!alone || known(agent) > known(alone)) ? agent : [];
    });
    // A helper that tries one request and falls back on another is one reader.
    return distinctBy(agents, ({ name, prompt, tools }) =>
      [name, prompt?.text, ...tools.map(({ label }) => label)].join(),
    );
  }

  private madeBy(call: CallValue, site: CallSite): CodeAgent | undefined {
    const read = readOptions(call, this.frameworks, this.evaluator);
    if (!read) return undefined;
    const { form, options } = read;
    const agent = this.agentOf(read, site.call.callee, originsOf(call));
    const spread = [call.keywords, ...call.args].flatMap((each) => (each.kind === "record" ? each.rest : []))[0];
    const name = options.get("name") ?? options.get("role");
    const isWritten = name?.kind === "text" && !name.missing && name.text.trim();
    agent.name = isWritten || (holdsAgent(site) && site.holder?.name) || this.nameAround(site.call);
    agent.added = typeof form.adds === "object" ? form.adds[lastNameOf(call)!] : form.adds;
    agent.unresolved.push(...this.changedLater(site).map((key) => `what is added to its ${key} later`));
    if (spread && (agent.prompt || isWritten)) agent.unresolved.push(`the options in ${labelOf(spread.value)}`);
    return agent;
  }

  /** As far as its options tell. */
  private agentOf({ form, options }: AgentOptions, span: Span, origins: Origin[]): CodeAgent {
    const texts = [...options, ...this.decoratedTexts(origins)]
      .filter(([key]) => form.prompt.includes(key))
      .sort(([a], [b]) => form.prompt.indexOf(a) - form.prompt.indexOf(b));
    this.givenAsPrompts.push(
      ...texts.flatMap(([, value]) => (value.kind === "list" ? value.items : value)).flatMap(originsOf),
    );
    const { prompt, unresolved } = readPrompt(texts, form, this.evaluator);
    return {
      name: this.nameAround(span),
      isServer: form.isServer ?? false,
      source: this.program.source,
      span: spanOf(span),
      origins,
      model: modelNameIn(options.get("model") ?? options.get("llm")),
      isPrompted: prompt !== undefined || unresolved.length > 0,
      prompt,
      tools: TOOL_LISTS.flatMap((key) => usesIn(given(options.get(key)))),
      takesToolsLater: form.takesToolsLater ?? form.isServer ?? false,
      mounted: form.isServer ? this.mountedOn(origins) : [],
      unresolved: [
        ...unresolved.map((phrase) => `in its ${form.isServer ? "instructions" : "prompt"}, ${phrase}`),
        ...[...options].flatMap(([key, value]) =>
          UNCOUNTED.test(key) && !form.isServer && isFilled(value) ? `what ${key} adds` : [],
        ),
      ],
    };
  }

  /** The functions under `@agent.system_prompt` and the like, each with that method's name. */
  private decoratedTexts(origins: Origin[]): [string, Value][] {
    return this.program.functions.flatMap((definition) =>
      definition.decorators.flatMap((decorator): [string, Value][] => {
        if (!/prompt|instructions/.test(calledName(decorator, definition.outer))) return [];
        const environment = this.evaluator.environmentOf(definition.outer);
        const method = this.evaluator.evaluate(decorator.kind === "call" ? decorator.callee : decorator, environment);
        return isMethodOf(method, origins) ? [[method.name, { kind: "function", definition, environment }]] : [];
      }),
    );
  }

  /** As in `agent.tools.append(…)`. */
  private changedLater({ holder }: CallSite): string[] {
    this.changes ??= [...this.program.source.text.matchAll(CHANGES)];
    return [...new Set(this.changes.flatMap(([, name, key]) => (name === holder?.name ? key! : [])))];
  }

  private mountedOn(origins: Origin[]): CodeAgent["mounted"] {
    return this.program.calls.flatMap(({ call, scope }) => {
      if (call.callee.kind !== "member" || !/^(mount|import_server)$/.test(call.callee.name)) return [];
      const { callee, args, keywords } = this.evaluator.callAt(call, this.evaluator.environmentOf(scope));
      const passed = [...args, ...keywords.entries.values()];
      const prefix = passed.find((each) => each.kind === "text")?.text;
      const mounted = { origins: passed.flatMap(originsOf), prefix: prefix ? `${prefix}_` : "" };
      return isMethodOf(callee, origins) ? mounted : [];
    });
  }

  /** The class or function that it stands in, or its file. */
  private nameAround({ start }: Span): string {
    const { classes, functions, source } = this.program;
    const around = [...classes, ...functions].findLast(
      ({ name, span }) => /^(?!__init__$|constructor$)./.test(name) && contains(span, start),
    );
    return around?.name ?? nameOf(source.path).replace(/\.\w+$/, "");
  }
}

/** A request's variable holds the answer, and names nothing. */
function holdsAgent({ call, scope }: CallSite): boolean {
  return /agent|mcp|server/i.test(calledName(call.callee, scope));
}

function isSystemRole(entry: Entry): boolean {
  return writtenKey(entry) === "role" && entry.value.kind === "string" && SYSTEM_ROLE.test(entry.value.literal.text);
}

function sends({ prompt }: CodeAgent, { text, source, span }: Prompt): boolean {
  return !!prompt && (prompt.text.includes(text) || (prompt.source === source && contains(prompt.span, span.start)));
}

function isMethodOf(value: Value, origins: Origin[]): value is Extract<Value, { kind: "member" }> {
  return value.kind === "member" && originsOf(value.object).some((origin) => origins.includes(origin));
}

function isFilled(value: Value): boolean {
  return value.kind === "list" ? value.items.length > 0 || !!value.rest : !!given(value);
}

function nameOfTool(value: Value): string {
  if (value.kind !== "record") return lastNameOf(value) ?? labelOf(value);
  const inner = value.entries.get("function");
  const name = (inner?.kind === "record" ? inner : value).entries.get("name") ?? value.entries.get("type");
  return name?.kind === "text" ? name.text : "{…}";
}

function usesIn(list: Value | undefined): ToolUse[] {
  const useOf = (value: Value): ToolUse => ({ label: nameOfTool(value), origins: originsOf(value) });
  if (list?.kind === "list") return [...list.items, ...(list.rest ? [list.rest] : [])].map(useOf);
  if (list?.kind === "record") {
    const keyed = [...list.entries].map(([key, value]) => ({ label: key, origins: originsOf(value), key }));
    return [...keyed, ...list.rest.map(({ value }) => useOf(value))];
  }
  return list?.kind === "call" && lastNameOf(list) === "ToolNode" ? usesIn(list.args[0]) : list ? [useOf(list)] : [];
}
