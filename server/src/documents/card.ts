import { parseValues } from "../text/dataFiles";
import { oncePerVersion, type SourceText } from "../text/sourceText";
import { dirname, nameOf } from "../files/paths";
import { frontmatterOf, layoutOf, type Frontmatter } from "./frontmatter";

/**
 * How far a file's frontmatter is from valid YAML, the best first. Runtimes differ in what they mend:
 * a `colon` in a one-line value, any other one-line value that wants quotes (`unquoted`), a repeated key or a tab (`lax`).
 */
export const SYNTAXES = ["valid", "colon", "unquoted", "lax", "broken", "late", "absent"] as const;
export type Syntax = (typeof SYNTAXES)[number];

/** All that a runtime reads of a skill, command or subagent to list it. An edit to the body seldom changes it. */
export interface Card {
  path: string;
  /** The file's name without its ending or, for a SKILL.md, its folder's. */
  stem: string;
  syntax: Syntax;
  brokenKey?: string;
  hasBom: boolean;
  /** Its syntax is worse than the runtime that is asked will read, so `fields` is empty. */
  isUnreadable?: true;
  fields: Record<string, unknown>;
  /** The start of the body, where it may have to stand in for a description. */
  opening: string;
}

const OPENING_CHARS = 2000;

export const cardOf = oncePerVersion((source): Omit<Card, "hasBom"> => {
  const { path } = source;
  const name = nameOf(path);
  const stem = /^skill\.md$/i.test(name) ? nameOf(dirname(path)) : name.replace(/(?:\.agent)?\.\w+$/, "");
  if (name.endsWith(".toml")) {
    const { values, problem } = parseValues(source);
    return { path, stem, syntax: problem ? "broken" : "valid", fields: values, opening: "" };
  }
  const frontmatter = frontmatterOf(source);
  const syntax = syntaxOf(source, frontmatter);
  const isDescribed = syntax === "valid" && textIn(frontmatter.values.description)?.trim();
  const start = syntax === "late" ? 0 : layoutOf(source).body.start;
  return {
    path,
    stem,
    syntax,
    brokenKey: frontmatter.entries.find(({ broken }) => broken)?.key,
    fields: frontmatter.values,
    opening: isDescribed ? "" : source.text.slice(start, start + OPENING_CHARS).trimStart(),
  };
});

/** A scalar as text. */
export function textIn(value: unknown): string | undefined {
  return value === undefined || typeof value === "object" ? undefined : `${value as string}`;
}

function syntaxOf(source: SourceText, { problem, entries }: Frontmatter): Syntax {
  if (!layoutOf(source).yaml) return "absent";
  if (!source.text.startsWith("---")) return "late";
  if (!problem) return "valid";
  const slips = entries
    .filter(({ broken }) => broken)
    .map(({ valueSpan }): Syntax => {
      const typed = source.slice(valueSpan);
      if (source.text[valueSpan.start - 1] === "\t" || typed.includes("\n\t")) return "lax";
      if (typed.includes("\n")) return "broken";
      return /:(?:\s|$)/.test(typed) ? "colon" : /[{}[\]*&#!|>%@`]/.test(typed) ? "unquoted" : "broken";
    });
  const hasRepeat = new Set(entries.map(({ key }) => key)).size < entries.length;
  return SYNTAXES.findLast((syntax) => slips.includes(syntax)) ?? (hasRepeat ? "lax" : "broken");
}
