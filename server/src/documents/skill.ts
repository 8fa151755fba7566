import { isMap, isScalar, isSeq } from "yaml";
import type { Load } from "../../../shared/src/items";
import { isObject } from "../../../shared/src/objects";
import { dirname, nameOf } from "../files/paths";
import { countChars } from "../text/counting";
import type { SourceText, Span } from "../text/sourceText";
import { nodesAt, spanOfNode, type Problem } from "../text/yaml";
import { textIn } from "./card";
import { frontmatterOf, layoutOf, type Frontmatter, type Layout } from "./frontmatter";

export const CONTEXT_MODES = ["always", "on_intent", "lazy"] as const satisfies Load[];
export type ContextMode = (typeof CONTEXT_MODES)[number];

/** A SKILL.md or, with the same frontmatter, an AGENT.md. */
export interface Skill extends Layout {
  source: SourceText;
  isAgentFile: boolean;
  frontmatter: Frontmatter;
  /** The frontmatter's, else the folder's. */
  name: string;
  nameSpan: Span;
  description?: Description;
  /** Its runtime runs it as an agent, or it has a `static_context` key: the body is the system prompt. */
  isPrompt: boolean;
  staticContext: ContextEntry[];
  /** `system_prompt_file`, whose text is sent in place of the body. */
  promptFile?: ContextEntry;
  /** `always` where unknown, and the runtime's default where absent. */
  mode: ContextMode;
  /** The mode as typed, if it is. */
  typedMode?: { text: string; span: Span; known: boolean };
  /** The `tools` list, if there is one: names, or paths of tool files. */
  tools?: string[];
  /** Faults of the fences, of the YAML, and of the shape of `static_context`. */
  problems: Problem[];
}

export interface Description {
  /** Trimmed, as runtimes list it. */
  text: string;
  chars: number;
  /** The value as typed, with anything that a `#` cuts off. */
  span: Span;
  /** Where an unquoted ` #` ends it. */
  cutAt?: number;
  /** Where an unquoted colon makes it invalid YAML. */
  colonAt?: number;
}

export interface ContextEntry {
  /** Relative to the declaring file, with no `$ref:`. */
  target: string;
  span: Span;
}

export function hasSkillName(path: string): boolean {
  return /\/(?:skill|agent)\.md$/i.test(path);
}

/** In another letter case the name may be an ordinary page, such as `docs/agent.md`, so its frontmatter decides. */
export function isSkill(source: SourceText): boolean {
  if (/\/(?:SKILL|AGENT)\.md$/.test(source.path)) return true;
  const yaml = hasSkillName(source.path) && layoutOf(source).yaml;
  const key = /\/skill\.md$/i.test(source.path) ? /^(?:name|static_context\w*):/m : /^static_context\w*:/m;
  return !!yaml && key.test(source.slice(yaml));
}

/** `defaultMode` is that of the runtime which runs it as an agent, if one does. */
export function parseSkill(source: SourceText, defaultMode?: ContextMode): Skill {
  const layout = layoutOf(source);
  const frontmatter = frontmatterOf(source);
  const { values } = frontmatter;
  const { entries, problems } = readStaticContext(frontmatter);
  const typedMode = readMode(frontmatter);
  const description = readDescription(source, frontmatter);
  const promptFile = scalarText(values.system_prompt_file);
  const placeOf = (key: string): Span => valueSpan(frontmatter, key) ?? source.lineSpan(0);
  const syntax = frontmatter.problem && explainSyntax(frontmatter, frontmatter.problem, description);
  return {
    ...layout,
    source,
    isAgentFile: /\/agent\.md$/i.test(source.path),
    frontmatter,
    name: scalarText(values.name) || nameOf(dirname(source.path)),
    nameSpan: placeOf("name"),
    description,
    isPrompt: defaultMode !== undefined || "static_context" in values,
    staticContext: entries,
    promptFile: promptFile ? { target: promptFile, span: placeOf("system_prompt_file") } : undefined,
    mode: typedMode ? (modeNamed(typedMode.text) ?? "always") : (defaultMode ?? "always"),
    typedMode,
    tools: readToolNames(values.tools),
    problems: [layout.problem, syntax, ...problems].filter((problem) => problem !== undefined),
  };
}

function scalarText(value: unknown): string {
  return textIn(value)?.trim() ?? "";
}

export function valueSpan({ entries }: Frontmatter, key: string): Span | undefined {
  return entries.find((entry) => entry.key === key)?.valueSpan;
}

function readDescription(source: SourceText, frontmatter: Frontmatter): Description | undefined {
  const entry = frontmatter.entries.find(({ key }) => key === "description");
  const value = frontmatter.values.description;
  const measured = (text: string): Pick<Description, "text" | "chars"> => ({ text, chars: countChars(text) });
  if (!entry) return scalarText(value) ? { ...measured(scalarText(value)), span: source.lineSpan(0) } : undefined;

  const span = entry.valueSpan;
  const typed = source.slice(span);
  // A comment above a value that starts on a later line cuts nothing.
  const isPlain = !/^["'|>[{&*!]/.test(typed) && !(typed.startsWith("#") && typed.includes("\n"));
  const find = (pattern: RegExp): number | undefined => {
    const index = isPlain ? typed.search(pattern) : -1;
    return index < 0 ? undefined : span.start + index;
  };
  const breaks = entry.broken || isObject(value);
  return {
    // Text in brackets or braces, as a template leaves it, parses as a list or a mapping.
    ...measured(typeof value === "object" && value !== null ? typed.replace(/\s+/g, " ") : scalarText(value)),
    span,
    cutAt: find(/(?<=^|\s)#/),
    colonAt: breaks ? find(/:(?=\s|$)/) : undefined,
  };
}

function explainSyntax(frontmatter: Frontmatter, problem: Problem, description: Description | undefined): Problem {
  const colon = description?.colonAt;
  if (colon !== undefined) {
    return {
      message: "A colon in the unquoted description makes the YAML invalid: put the description in quotes",
      span: { start: colon, end: colon + 1 },
    };
  }
  if (problem.hasAdvice) return problem;
  const entry = frontmatter.entries.findLast(({ broken, keySpan }) => broken && keySpan.start <= problem.span.start);
  if (!entry) return { ...problem, message: `The frontmatter is not valid: ${problem.message}` };
  const message = `The value of "${entry.key}" is not valid YAML (${problem.message}). If it is text, put it in quotes`;
  return { message, span: problem.span };
}

function readMode(frontmatter: Frontmatter): Skill["typedMode"] {
  const value = frontmatter.values.static_context_mode;
  if (value === undefined || value === null) return undefined;
  const text = scalarText(value) || JSON.stringify(value);
  const span = spanOfNode(nodesAt(frontmatter.document(), ["static_context_mode"]).value);
  return { text, span, known: modeNamed(text) !== undefined };
}

function modeNamed(text: string): ContextMode | undefined {
  return CONTEXT_MODES.find((mode) => mode === text.toLowerCase());
}

function readStaticContext({ document, values, entries: keys }: Frontmatter): {
  entries: ContextEntry[];
  problems: Problem[];
} {
  const entries: ContextEntry[] = [];
  const problems: Problem[] = [];
  const list = values.static_context;
  if (list === undefined || list === null || keys.some(({ key, broken }) => key === "static_context" && broken)) {
    return { entries, problems };
  }
  const nodeAt = (...path: PropertyKey[]): ReturnType<typeof nodesAt> =>
    nodesAt(document(), ["static_context", ...path]);
  if (!Array.isArray(list)) {
    const { key, value } = nodeAt();
    const message = 'static_context must be a list: put each file on its own line, as "- path: ./references/name.md"';
    return { entries, problems: [{ message, span: spanOfNode(isMap(value) || isSeq(value) ? key : value) }] };
  }
  list.forEach((entry: unknown, index) => {
    const key = isObject(entry) ? ["path", "$ref"].find((name) => name in entry) : undefined;
    const typed = key && isObject(entry) ? entry[key] : entry;
    const target = typeof typed === "string" ? typed.replace(/^\s*\$ref:/, "").trim() : "";
    const node = (key ? nodeAt(index, key) : nodeAt(index)).value;
    const span = spanOfNode(isMap(node) && isScalar(node.items[0]?.key) ? node.items[0].key : node);
    if (target) entries.push({ target, span });
    else problems.push({ message: 'A static_context entry must be a path, or "path:" and a path', span });

    const ownMode = isObject(entry) && ["mode", "static_context_mode"].find((name) => name in entry);
    if (ownMode) {
      const message = "An entry has no mode of its own: static_context_mode sets one for the whole list";
      problems.push({ message, span: spanOfNode(nodeAt(index, ownMode).key) });
    }
  });
  return { entries, problems };
}

function readToolNames(tools: unknown): string[] | undefined {
  const list: unknown = typeof tools === "string" ? tools.split(/,|\s+(?![^()]*\))/) : tools;
  if (!Array.isArray(list)) return undefined;
  return list.map((tool: unknown) => scalarText(isObject(tool) ? (tool.name ?? tool.path) : tool)).filter(Boolean);
}

/** The name by which `get_static_context` knows a file. */
export function stemOf(path: string): string {
  return nameOf(path).replace(/(?<=.)\.[^.]*$/, "");
}
