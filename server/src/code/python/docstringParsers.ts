import { cleanDoc, isBlank } from "../source/indentation";
import { plainText, type Text, type Value } from "../source/values";
import { detectStyle, findSections, parameterEntries, type DocstringStyle, type Section } from "./docstringSections";

/** What a framework takes from a docstring. */
export interface ParsedDocstring {
  prose: string;
  parameters: Map<string, Value>;
  returns?: { type?: string; text: string };
}

export const NOTHING_PARSED: ParsedDocstring = { prose: "", parameters: new Map() };

/** As the griffe library reads it: the first stretch of text, up to any titled, indented block after a blank line. */
export function parseLikeGriffe(docstring: Text | undefined, chosenStyle?: string): ParsedDocstring {
  const text = cleanDoc(docstring?.text ?? "");
  const lines = text.split("\n");
  const style = STYLES.find((each) => each === chosenStyle) ?? detectStyle(text);
  const sections = findSections(lines, style).filter(({ title, start, body }) => {
    if (style === "sphinx") return SPHINX_FIELDS.test(title);
    return style === "numpy" || (isBlank(lines[start - 1] ?? "") && /^ +\S/.test(lines[body] ?? ""));
  });
  const stretches = [{ end: 0 }, ...sections].map(({ end }, index) =>
    lines.slice(end, sections[index]?.start).join("\n").replace(/^\n+/, "").trimEnd(),
  );
  const prose = style === "sphinx" ? stretches.filter(Boolean).join("\n") : (stretches.find(Boolean) ?? "");
  const unwrap = (entry: string): string => (style === "sphinx" ? entry.replace(/\n */g, " ") : entry);
  const returns = sections.find(({ title }) => /^returns?$/.test(title));
  return {
    prose,
    parameters: parametersOf(lines, sections, style, unwrap),
    returns: returns && resultIn(cleanDoc(lines.slice(returns.body, returns.end).join("\n")), style),
  };
}

/** What stands before the text of a result. */
const RESULT_TYPE: Record<DocstringStyle, RegExp> = {
  google: /^([^:\n]+):\s*/,
  numpy: /^(?:\w+ *: *)?(.+)\n\s*/,
  sphinx: /^:\w+:\s*/,
};

function resultIn(body: string, style: DocstringStyle): ParsedDocstring["returns"] {
  const [heading = "", type] = RESULT_TYPE[style].exec(body) ?? [];
  return { type, text: body.slice(heading.length) };
}

/** As the docstring_parser library reads it: by the style that finds the most, and with titles from a fixed list. */
export function parseLikeDocstringParser(docstring: Text | undefined): ParsedDocstring {
  const lines = cleanDoc(docstring?.text ?? "").split("\n");
  const readings = STYLES.flatMap((style) => {
    const sections = findSections(lines, style, { heedsFences: false }).filter(({ start }) =>
      KNOWN_TITLES[style].test(lines[start]!),
    );
    const entries = parameterEntries(lines, sections, style);
    const isEmpty = ({ title, body, end }: Section): boolean => body === end && /^(arg|param|raises)/.test(title);
    const fails = style === "google" && (sections.some(isEmpty) || entries.some(({ names }) => names.length === 0));
    return fails ? [] : [{ style, sections, found: sections.length + entries.length }];
  });
  const { style, sections } = readings.sort((a, b) => b.found - a.found)[0]!;
  const [summary = "", ...rest] = lines.slice(0, sections[0]?.start);
  const prose = summary && [summary, rest.join("\n").trim()].filter(Boolean).join("\n\n");
  return { prose, parameters: parametersOf(lines, sections, style) };
}

const STYLES: DocstringStyle[] = ["sphinx", "google", "numpy"];

const SPHINX_FIELDS = /^(param(eter)?|arg(ument)?|key(word)?|r?type|[ic]?var|vartype|returns?|raises?|except(ion)?)$/;

const KNOWN_TITLES: Record<DocstringStyle, RegExp> = {
  sphinx: /^:/,
  google: /^(Arg(ument)?s|Param(eter)?s|Raises|Except(ions)?|Attributes|Examples?|Returns|Yields):\s*$/,
  numpy:
    /^((Other )?(Param(eter)?|Arg(ument)?)s|(Receive|Raise|Warn|Warning|Attribute|Return|Yield|Example|Note|Reference)s?|See Also|Related)\s*$/,
};

function parametersOf(
  lines: string[],
  sections: Section[],
  style: DocstringStyle,
  tidy = (entry: string): string => entry,
): Map<string, Value> {
  const entries = parameterEntries(lines, sections, style).filter(({ text }) => text);
  return new Map(entries.flatMap(({ names, text }) => names.map((name) => [name, plainText(tidy(text))] as const)));
}
