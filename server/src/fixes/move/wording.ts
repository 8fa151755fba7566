import { dirname, relative } from "pathe";
import { quantity } from "../../../../shared/src/format";
import type { Block } from "../../documents/markdown/blocks";
import { plainText } from "../../documents/markdown/links";
import { nameOf } from "../../workspace/paths";
import { stemOf } from "../staticContext";
import { isLeadIn } from "./candidates";
import type { Origin } from "./origin";
import { cutOf, partsIn, shapeOf, type Cut, type Part } from "./outline";
import type { Role } from "./roles";

const OCCASIONS: Record<Role, (subject: string) => string> = {
  example: () => "when you need an example to work from",
  template: () => "before you write this, and follow it",
  troubleshooting: () => "when something fails or is unclear",
  reference: (subject) => `when you need the details of ${subject}`,
  topic: (subject) => `when the task involves ${subject}`,
  workflow: () => "when you reach this point, and follow it",
  rules: () => "before you start, and keep to it",
  opening: () => "before you start",
};
const MOST_TOPICS = 8;
const LONGEST_LABEL = 70;

/** The new file's title. */
export function titleOf(origin: Origin, cut: Cut): string {
  const { outline } = origin;
  const title = labelOf(origin, cut.part.title) || documentTitle(origin);
  switch (shapeOf(outline, cut)) {
    case "run": {
      const { parent } = cut.part;
      const titles = topicsOf(origin, cut);
      if (!parent!.isTop) return `${labelOf(origin, parent!.title)} (continued)`;
      return titles.length === 2 ? titles.join(" and ") : `${title} and more`;
    }
    case "exhibit":
      return `${title}: ${leadInOf(origin, cut) ?? nounOf(origin, outline.blocks[cut.from]!)}`;
    case "passage":
      return cut.from === cut.part.first ? title : `${title} (continued)`;
    default:
      return title;
  }
}

/** The line under the new file's title, which says where the text is from. */
export function provenanceOf(origin: Origin, cut: Cut, namesPaths: boolean): string {
  const { source, folder, skill, isReference } = origin;
  const link = `[${escaped(nameOf(source.path))}](${linkTo(folder, source.path)})`;
  const { parent } = cut.part;
  const under = parent && !parent.isTop ? `, under "${labelOf(origin, parent.title)}"` : "";
  const owner = isReference ? "" : ` of ${escaped(labelOf(origin, skill.name))}`;
  return `From ${link}${owner}${under}.${namesPaths ? " Paths in code are relative to that file's folder." : ""}`;
}

/** The line left behind: where the text is, when to read it and what it holds. */
export function pointerTo(origin: Origin, cut: Cut, path: string, isListed: boolean): string {
  const { source, skill, outline } = origin;
  // The model knows where the skill is, but not where an injected reference is.
  const link = `[${escaped(relative(dirname(skill.source.path), path))}](${linkTo(dirname(source.path), path)})`;
  const how = isListed ? ` with \`get_static_context('${stemOf(path)}')\`` : "";
  const shape = shapeOf(outline, cut);
  const topics = topicsOf(origin, cut);
  const holds = topics.length > 1 ? `covers ${listOf(topics, MOST_TOPICS)}` : `holds ${inventoryOf(origin, cut)}`;
  const { role, title } = cut.part;
  const subject =
    shape === "run" || !labelOf(origin, title) ? "any of the following" : `"${subjectOf(labelOf(origin, title))}"`;
  const isRest = shape === "passage" && cut.from > cut.part.first && role === "opening";
  return `Read ${link}${how} ${isRest ? "before you go on" : OCCASIONS[role](subject)}. It ${holds}.`;
}

/** A path as a link's destination. */
export function linkTo(fromFolder: string, path: string): string {
  return relative(fromFolder, path).replace(/[\s()<>#?%"'\\]/g, (character) =>
    /[()']/.test(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
}

/** A heading's words, safe to repeat in other text. */
export function labelOf({ substitution }: Origin, title: string): string {
  const text = (substitution ? title.replace(substitution, "") : title).replace(
    /\p{Extended_Pictographic}|\p{Cf}|\uFE0F/gu,
    "",
  );
  const label = text.replace(/\s+/g, " ").replace(/^[\s:.-]+|[\s:.#-]+$/g, "");
  const short =
    label.length > 2 * LONGEST_LABEL
      ? `${[...label]
          .slice(0, LONGEST_LABEL)
          .join("")
          .replace(/\s+\S*$/, "")}…`
      : label;
  const hasOpenCode = (short.match(/`/g)?.length ?? 0) % 2 === 1;
  return (hasOpenCode ? short.replaceAll("`", "") : short).replace(/`[^`]*`|\\.|[<[\]]/g, (mark) =>
    mark.length > 1 ? mark : `\\${mark}`,
  );
}

/** Without the numbering, which means nothing in a list of topics or a file's name. */
export function subjectOf(label: string): string {
  return label.replace(
    /^(?:(?:pattern|example|template|framework)\s+\d+\s*[:.—–-]|\d+(?:\.\d+)*[.):]|\d+(?:\.\d+)+)\s+/i,
    "",
  );
}

function documentTitle(origin: Origin): string {
  return escaped(labelOf(origin, origin.isReference ? stemOf(origin.source.path) : origin.skill.name)) || "Details";
}

/** The highest headings in the cut or, with none, the labels in bold that its paragraphs start with. */
function topicsOf(origin: Origin, cut: Cut): string[] {
  const { outline, source } = origin;
  const inside = partsIn(outline, cut);
  const moved = new Set(inside);
  let parts: Part[] = inside.filter(({ parent }) => !moved.has(parent!));
  if (shapeOf(outline, cut) === "run") parts = [cut.part, ...parts.filter(({ parent }) => parent !== cut.part)];
  else if (parts.length === 1) parts = [...parts, ...parts[0]!.children];
  const labels = outline.blocks
    .slice(cut.from, cut.to)
    .flatMap((block) => (block.kind === "text" && /^\*\*([^*\n]{3,60})\*\*/.exec(source.slice(block))?.[1]) || []);
  const titles = parts.length > 1 ? parts.map(({ title }) => title) : labels;
  return [...new Set(titles.map((title) => subjectOf(labelOf(origin, title))).filter(Boolean))];
}

/** "2 Python code blocks and a table of Error, Cause and Fix". */
function inventoryOf(origin: Origin, cut: Cut): string {
  const blocks = origin.outline.blocks.slice(cut.from, cut.to);
  const counts = new Map<string, number>();
  for (const block of blocks.filter(({ kind }) => kind === "code" || kind === "table")) {
    const noun = nounOf(origin, block);
    counts.set(noun, (counts.get(noun) ?? 0) + 1);
  }
  const items = [...counts].map(([noun, count]) => {
    if (noun !== "table") return `the ${noun}`;
    return count > 1
      ? quantity(count, noun)
      : `a table of ${columnsOf(
          origin,
          blocks.find(({ kind }) => kind === "table")!,
        )}`;
  });
  if (items.length > 0) return listOf(items, 3) + (blocks.some(({ kind }) => kind === "list") ? ", with notes" : "");
  const isWhole = cutOf(origin.outline, cut.part, cut.part.first, cut.part.end)?.from === cut.from;
  const rest = cut.part.isTop ? "these instructions" : "this section";
  return blocks.length === 1 && blocks[0]!.kind === "list"
    ? "the full list"
    : `the ${isWhole ? "text" : "rest"} of ${rest}`;
}

const LANGUAGES: [RegExp, string][] = [
  [/^(?:(?:ba|z)?sh|shell|console|powershell|pwsh|cmd)$/, "shell commands"],
  [/^(?:md|markdown)$/, "Markdown template"],
  [/^(?:text|txt|plaintext|prompt|)$/, "full text"],
  [/^mermaid$/, "diagram"],
];

function nounOf({ source }: Origin, { kind, node }: Block): string {
  if (kind === "table") return "table";
  const info = node.getChild("CodeInfo");
  const language = /^[\w+#-]*/.exec(info ? source.text.slice(info.from, info.to) : "")![0].toLowerCase();
  const name = /^(?:json|ya?ml|xml|toml|html|css|sql|php|hcl)$/.test(language) ? language.toUpperCase() : language;
  return LANGUAGES.find(([pattern]) => pattern.test(language))?.[1] ?? `${name} code`;
}

function columnsOf(origin: Origin, { node }: Block): string {
  const cells = node.getChild("TableHeader")?.getChildren("TableCell") ?? [];
  const names = cells.map((cell) => labelOf(origin, plainText(origin.source, cell, true))).filter(Boolean);
  return listOf(names, 4) || "values";
}

/** The short label above a code block or table, if it has one. */
function leadInOf(origin: Origin, { from }: Cut): string | undefined {
  const block = origin.outline.blocks[from - 1];
  if (!block || block.end - block.start > 40 || !isLeadIn(origin.outline, block)) return undefined;
  return labelOf(origin, plainText(origin.source, block.node, true)) || undefined;
}

function listOf(items: readonly string[], most: number): string {
  const comma = items.some((item) => /,| and /.test(item)) ? "; " : ", ";
  if (items.length > most + 1) return `${items.slice(0, most).join(comma)} and ${items.length - most} more`;
  if (items.length < 2) return items.join("");
  return `${items.slice(0, -1).join(comma)}${comma === "; " ? ";" : ""} and ${items.at(-1)!}`;
}

function escaped(text: string): string {
  return text.replace(/(?<!\\)[*<[\]]/g, "\\$&");
}
