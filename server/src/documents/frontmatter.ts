import matter from "gray-matter";
import type { Document } from "yaml";
import { asObject, isObject } from "../../../shared/src/objects";
import { plainPairs } from "../text/plainYaml";
import { oncePerVersion, type SourceText, type Span } from "../text/sourceText";
import { parseYaml, type Problem } from "../text/yaml";

/** Where a Markdown file's parts lie. Finding them parses no YAML. */
export interface Layout {
  /** The text between the fences. It ends before the newline that leads to the closing one. */
  yaml?: Span;
  /** After the closing fence and any empty lines; the whole file if there is no frontmatter. */
  body: Span;
  /** A fault in the fences. */
  problem?: Problem;
}

export interface Frontmatter {
  /** Its nodes' ranges are offsets in the file. An entry that does not parse is left empty. */
  document: () => Document.Parsed;
  /** An entry that does not parse has the text as typed, so that one slip hides nothing else. */
  values: Record<string, unknown>;
  entries: FrontmatterEntry[];
  problem?: Problem;
}

/** A top-level `key: value`, found by its lines so that it is there even in broken YAML. */
export interface FrontmatterEntry {
  key: string;
  keySpan: Span;
  /** As typed, with continuation lines and any comment on them, trimmed. */
  valueSpan: Span;
  /** The entry is not valid YAML on its own. */
  broken: boolean;
}

const OPENING_FENCE = /^(\s*?)^---[ \t]*(\w*)[ \t]*$/my;
const KEY = /^["']?([\p{L}\p{N}_$][\p{L}\p{M}\p{N}_ ./-]{0,200}?)["']?[ \t]*:(?=\s)/gmu;

const SPLIT_ONLY = { engines: { yaml: (): object => ({}) } };

export const layoutOf = oncePerVersion(findLayout);

function findLayout({ text }: SourceText): Layout {
  const whole = { start: 0, end: text.length };
  OPENING_FENCE.lastIndex = 0;
  const [opening, lead = "", language = ""] = OPENING_FENCE.exec(text) ?? [];
  // After blank lines, `---` opens frontmatter only if a key follows. Otherwise it is a rule across the page.
  if (!opening || (lead && !/^\n[\w-]+:/.test(text.slice(opening.length)))) return { body: whole };
  const fault = (message: string, span = { start: lead.length, end: opening.length }): Problem => ({ message, span });

  const end = opening.length + lengthToClosingFence(text.slice(opening.length));
  if (end === text.length) {
    return { body: whole, problem: fault('The frontmatter never closes: end it with a line that holds only "---"') };
  }

  const [closing = "", rest = ""] = /^\n---([^\n]*)\n*/.exec(text.slice(end)) ?? [];
  const layout = {
    yaml: { start: Math.min(opening.length + 1, end), end },
    body: { start: end + closing.length, end: text.length },
  };
  if (!/^(?:ya?ml)?$/i.test(language)) {
    return { body: layout.body, problem: fault(`Frontmatter must be YAML, not "${language}"`) };
  }
  if (lead) return { ...layout, problem: fault("Frontmatter must start on the first line: remove the blank lines") };
  if (!rest.trim()) return layout;
  const span = { start: end + 1, end: end + 4 + rest.length };
  return { ...layout, problem: fault('The line that closes the frontmatter must hold only "---"', span) };
}

/** gray-matter copies what it is given, and takes quadratic time over blank lines. So it gets the head, with those filled. */
function lengthToClosingFence(rest: string): number {
  const head = rest.slice(0, /\n---|$/.exec(rest)!.index + "\n---".length).replace(/(?<!^)\s(?=\s)/g, ".");
  // Under this fence it runs no `---js`, whatever the file's own says. Options also keep it from caching the text.
  return matter(`---${head}`, SPLIT_ONLY).matter.length;
}

export const frontmatterOf = oncePerVersion((source) => parseFrontmatter(source, layoutOf(source).yaml));

function parseFrontmatter(source: SourceText, span: Span = { start: 0, end: 0 }): Frontmatter {
  // The padding makes each node's range an offset in the file.
  const text = "\n".padStart(span.start).slice(0, span.start) + source.slice(span) + "\n";
  const entries = findEntries(text);
  const pairs = plainPairs(source.slice(span));
  if (pairs) return { document: () => parseYaml(text).document, values: pairs, entries };

  const { document, value, problem } = parseYaml(text);
  if (!problem) {
    const notMapping = { message: "The frontmatter must be a mapping of keys to values", span };
    const read = { document: () => document, entries };
    return isObject(value)
      ? { ...read, values: value }
      : { ...read, values: {}, problem: value === null ? undefined : notMapping };
  }

  let masked = "";
  const typed: Record<string, string> = {};
  for (const entry of problem.span.end > 0 ? entries : []) {
    const { start, end } = entry.valueSpan;
    entry.broken = parseYaml(text.slice(entry.keySpan.start, end)).problem !== undefined;
    if (!entry.broken) continue;
    typed[entry.key] = text.slice(start, end).replace(/\s+/g, " ");
    masked += text.slice(masked.length, start) + " ".repeat(end - start);
  }
  const mended = parseYaml(masked + text.slice(masked.length));
  return {
    document: () => mended.document,
    values: { ...asObject(mended.value), ...typed },
    entries,
    problem: problem.span.end > 0 ? problem : { ...problem, span: source.lineSpan(0) },
  };
}

function findEntries(text: string): FrontmatterEntry[] {
  const keys = [...text.matchAll(KEY)];
  return keys.map(({ 0: typed, 1: key, index }, position) => {
    const from = index + typed.length;
    const [first = "", ...others] = text.slice(from, keys[position + 1]?.index).split("\n");
    const lastOwn = others.findLastIndex((line) => !/^\s*(?:#|$)/.test(line));
    const value = [first, ...others.slice(0, lastOwn + 1)].join("\n");
    const start = from + (value.trim() ? value.search(/\S/) : 0);
    return {
      key: key!,
      keySpan: { start: index, end: from - 1 },
      valueSpan: { start, end: start + value.trim().length },
      broken: false,
    };
  });
}
