import { listOf, quantity } from "../../../../shared/src/format";
import type { Block } from "../../documents/markdown/blocks";
import { plainText } from "../../documents/markdown/links";
import { sectionsIn, shapeOf, spanOfCut, type Cut } from "./cuts";
import { labelOf, subjectOf } from "./labels";
import type { Origin } from "./origin";
import { roleOf } from "./roles";

const MOST_HEADINGS = 10;
const MOST_LABELS = 5;
const MOST_ENTRIES = 3;

/** What a cut holds, to follow "It": "covers Setup and Teardown", "holds the Python code". */
export function contentsOf(origin: Origin, cut: Cut): string {
  const headings = headingsOf(origin, cut);
  if (headings.length > 0) {
    const above = { ...cut, to: sectionsIn(origin.outline, cut)[0]!.first - 1 };
    const exhibits = shapeOf(origin.outline, cut) === "run" ? undefined : exhibitsOf(origin, above);
    return `${exhibits ? `holds ${exhibits}, and ` : ""}covers ${listOf(headings, MOST_HEADINGS)}`;
  }
  const labels = boldLabelsOf(origin, cut);
  return labels.length > 1 ? `covers ${listOf(labels, MOST_LABELS)}` : `holds ${inventoryOf(origin, cut)}`;
}

/** The highest headings in a cut. One alone says little, so then those under it too. */
export function headingsOf(origin: Origin, cut: Cut): string[] {
  const inside = new Set(sectionsIn(origin.outline, cut));
  let sections = [...inside].filter(({ parent }) => !inside.has(parent!));
  if (shapeOf(origin.outline, cut) === "run")
    sections = [cut.section, ...sections.filter(({ parent }) => parent !== cut.section)];
  else if (sections.length === 1) sections = [...sections, ...sections[0]!.children];
  const titles = sections.map(({ title }) => title);
  return topicsFrom(origin, titles);
}

const BOLD_LABEL = /^(?:[-*+] |\d+[.)] )?\*\*([^*\n]{3,60})\*\*/gm;

/** The words in bold that paragraphs start with or, where they have none, list items. */
function boldLabelsOf(origin: Origin, { from, to }: Cut): string[] {
  const labelsIn = (kind: Block["kind"]): string[] =>
    origin.outline.blocks
      .slice(from, to)
      .flatMap((block) => (block.kind === kind ? [...origin.source.slice(block).matchAll(BOLD_LABEL)] : []))
      .map(([, label]) => label!);
  return topicsFrom(origin, labelsIn("text").length > 1 ? labelsIn("text") : labelsIn("list"));
}

function topicsFrom(origin: Origin, titles: readonly string[]): string[] {
  return [...new Set(titles.map((title) => subjectOf(labelOf(origin, title))).filter(Boolean))];
}

/** For a cut with no headings or labels to name. */
function inventoryOf(origin: Origin, cut: Cut): string {
  const { from, to, section } = cut;
  if (to - from === origin.outline.blocks.length) return "all of the instructions";
  const kinds = origin.outline.blocks.slice(from, to).map(({ kind }) => kind);
  const exhibits = exhibitsOf(origin, cut);
  if (exhibits) return exhibits + (kinds.includes("list") || kinds.includes("text") ? ", with notes" : "");
  if (roleOf(section) === "example") return kinds.join() === "code" ? "the example in full" : "the examples in full";
  if (kinds.join() === "code") return "the text that goes here";
  const topics = entriesOf(origin, cut);
  if (topics.length > 0) return `notes on ${listOf(topics, MOST_ENTRIES)}`;
  return `the ${from === section.first ? "full text" : "rest"} of ${section.isTop ? "these instructions" : "this section"}`;
}

/** The names in code that a cut speaks of or, where it has none, the first words of its list's items. */
function entriesOf(origin: Origin, cut: Cut): string[] {
  const text = origin.source.slice(spanOfCut(origin.outline, cut));
  const found = [
    /^[-*+] \**(`[^`\n]{1,40}`)/gm,
    /(`[^`\s]{1,40}`)/g,
    /^[-*+] ((?:[\p{L}\p{N}-]{1,20} ?){1,3})(?![\p{L}\p{N}])/gmu,
  ]
    .map((pattern) => Array.from(text.matchAll(pattern), ([, words]) => words!))
    .find(({ length }) => length > 0);
  return topicsFrom(origin, found ?? []);
}

/** "the Python code and a table of Error, Cause and Fix". Empty where there is no code or table. */
function exhibitsOf(origin: Origin, { from, to }: Cut): string {
  const blocks = origin.outline.blocks.slice(from, to);
  const code = new Set(blocks.filter(({ kind }) => kind === "code").map((block) => nounOf(origin, block)));
  const items = [...code].flatMap((noun) => (noun ? `the ${noun}` : []));
  const [table, ...others] = blocks.filter(({ kind }) => kind === "table");
  if (table)
    items.push(others.length > 0 ? quantity(others.length + 1, "table") : `a table of ${columnsOf(origin, table)}`);
  return listOf(items, 3);
}

const NOUNS: [RegExp, string][] = [
  [/^(?:(?:ba|z)?sh|shell|console|powershell|pwsh|cmd|bat)$/, "shell commands"],
  [/^(?:md|markdown)$/, "Markdown template"],
  [/^(?:mermaid|dot)$/, "diagram"],
  [/^(?:ts|tsx|typescript)$/, "TypeScript code"],
  [/^(?:js|jsx|javascript)$/, "JavaScript code"],
  [/^(?:cs|csharp)$/, "C# code"],
  [/^(?:py|python)$/, "Python code"],
  [/^php$/, "PHP code"],
  [/^dockerfile$/, "Dockerfile"],
];

/** What a table or code block is. Nothing for a block of plain text. */
export function nounOf({ source }: Origin, { kind, node }: Block): string | undefined {
  if (kind === "table") return "table";
  const info = node.getChild("CodeInfo");
  const language = /^[\w+#-]*/.exec(info ? source.text.slice(info.from, info.to) : "")![0].toLowerCase();
  if (/^(?:text|txt|plaintext|prompt|)$/.test(language)) {
    return /[├└]── \S+\//.test(source.text.slice(node.from, node.to)) ? "folder tree" : undefined;
  }
  if (/^(?:json|ya?ml|xml|toml|html|css|sql|hcl|csv)$/.test(language)) return language.toUpperCase();
  return (
    NOUNS.find(([pattern]) => pattern.test(language))?.[1] ?? `${language[0]!.toUpperCase()}${language.slice(1)} code`
  );
}

function columnsOf(origin: Origin, { node }: Block): string {
  const cells = node.getChild("TableHeader")?.getChildren("TableCell") ?? [];
  const names = cells.map((cell) => labelOf(origin, plainText(origin.source, cell, true))).filter(Boolean);
  return listOf(names, 4) || "values";
}
