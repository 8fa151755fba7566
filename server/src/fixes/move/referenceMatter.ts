import { wordsFor } from "../../documents/languages";
import type { Block } from "../../documents/markdown/blocks";
import { ownEnd, type Section } from "../../documents/markdown/sections";
import { isPlainEnglish, orderIn, proseOf, startsWithVerb } from "../../documents/orders";
import { remembered } from "../../remembered";
import { countLines } from "../../text/counting";
import { shapeOf, type Cut } from "./cuts";
import type { Origin } from "./origin";
import { roleOf, RULES, STEP, WHERE_THINGS_ARE } from "./roles";

/** Of a text's characters. Code and tables are looked up, where prose may have to be obeyed. */
const MOSTLY = 0.6;
/** A caption, or a section's introduction. */
const LITTLE_PROSE = 300;
/** The average, in words. Longer cells explain or instruct. */
const LOOKUP_CELL = 6;
/** In instructions, a short table or snippet is a convention that every task follows. */
const LONG_EXHIBIT_LINES = 15;

/** A shorter list may as well be one of rules. */
const LONG_SHEET_LINES = 20;
const FEW = 0.2;

const REFERENCE = wordsFor(
  "(?<!quick[ -])references?(?! (?:files|links))|appendix|glossary|catalog(?:ue)?|changelog|further reading|background|(?:framework|language|platform|technology|provider)-specific",
  "reference",
);
/** What describes a project, and can be read when a task gets there. */
const DESCRIPTION = wordsFor(
  `architecture|${WHERE_THINGS_ARE}|environment variables|parameters|endpoints|schemas?|` +
    "available \\w+|recent (?:changes|updates)|version history",
);
/** In instructions these are how the agent is to work, whatever their form. */
const PRACTICE = wordsFor(
  "commands?|style|standards?|handling|patterns?|build(?:ing)?|test(?:s|ing)?|git|commits?|quick \\w+",
);
const LEADS_ON = /\b(?:follow\w*|these|below|each of)\b|[:：]\W*$/i;

/** Whether a cut holds only what can be told to be examples or reference matter. */
export function isReferenceMatter(origin: Origin, cut: Cut): boolean {
  const { blocks, owners } = origin.outline;
  const { section, from, to } = cut;
  const shape = shapeOf(origin.outline, cut);
  const isOwnText = from === section.first && to === ownEnd(section);
  if (shape === "passage" && !isOwnText && roleOf(section) !== "example") return false;
  const stays = reasonsToStay(origin);
  if (stays.has(section) || owners.slice(from, to).some((owner) => stays.has(owner))) return false;
  const isAllNamed = owners.slice(from, to).every((owner) => isNamedReference(origin, owner));
  const leastLines = origin.kind === "instructions" ? LONG_EXHIBIT_LINES : 0;
  return (
    isAllNamed ||
    isMostlyExhibits(origin, blocks.slice(from, to), leastLines) ||
    isFactSheet(origin, blocks.slice(from, to), LONG_SHEET_LINES)
  );
}

/** The sections whose own text plain `fix` leaves, each with the reason. */
export const reasonsToStay = remembered((origin: Origin): Map<Section, string> => {
  const stays = new Map<Section, string>();
  /** Those that order the agent to follow their subsections. */
  const commanding = new Set<Section | undefined>();
  for (const section of origin.outline.sections) {
    const own = origin.outline.blocks.slice(section.first, ownEnd(section));
    const isInReference = origin.kind !== "instructions" && isNamedReference(origin, section);
    const orderOf = (block: Block): string | undefined =>
      orderIn(origin.source.slice(block), block.kind, isInReference);
    const ordering = own.filter(orderOf);
    const leadsOn = !section.isTop && ordering.some((block) => LEADS_ON.test(origin.source.slice(block)));
    const isCommanded = commanding.has(section.parent) && roleOf(section) !== "example";
    if (leadsOn || isCommanded) commanding.add(section);
    const reason =
      reasonInHeading(origin, section) ??
      (ordering[0] && `says "${orderOf(ordering[0])!}"`) ??
      (isCommanded ? "follows an order" : reasonInText(origin, section, own));
    if (reason) stays.set(section, reason);
  }
  return stays;
});

function reasonInHeading({ source, kind, name }: Origin, section: Section): string | undefined {
  const role = roleOf(section);
  if (section.isTop || role === "opening") return "is the opening";
  const isUnderRules = lineage(section).some(({ title }) => RULES.test(title));
  if (role === "rules" || isUnderRules || orderIn(source.slice(section.heading))) return "holds rules";
  if (role === "example") return undefined;
  if (role === "workflow" || lineage(section).some(({ title }) => STEP.test(title))) return "is the workflow";
  if (role === "troubleshooting")
    return /troubleshoot|debug|diagnos/i.test(name) ? "is the skill's purpose" : undefined;
  if (role === "template") {
    const isFileToCopy = kind !== "instructions" && lineage(section).some(({ title }) => /templates?\b/i.test(title));
    return isFileToCopy ? undefined : "is the form of every answer";
  }
  // What a step refers to is read whenever that step is.
  const roles = lineage(section).map(roleOf);
  if (roles.includes("workflow") || roles.includes("opening")) return "is part of the workflow";
  return /\bquick[ -]ref/i.test(section.title) ? "is meant to be at hand" : undefined;
}

function reasonInText(origin: Origin, section: Section, own: Block[]): string | undefined {
  const { source, kind } = origin;
  if (own.some(({ hidesHeading }) => hidesHeading)) return "has a code fence that does not close";
  // What follows a rule across the page is often about the whole file.
  if (own.some((block, index) => own[index - 1]?.node.name === "HorizontalRule" && block.kind === "text")) {
    return "runs on into other text";
  }
  const prose = own.flatMap((block) => (block.kind === "code" ? [] : source.slice(block))).join("\n");
  if (kind === "skill" && /\$\d\b(?![.,]\d)/.test(prose)) return "may use an argument";
  if (kind === "instructions" && setsPractice(section)) return "says how to work";
  if (isNamedReference(origin, section) && roleOf(section) !== "template") return undefined;
  if (!isPlainEnglish(prose)) return "may hold rules";
  return proseOf(prose).length <= LITTLE_PROSE || isMostlyExhibits(origin, own) || isFactSheet(origin, own, 0)
    ? undefined
    : "is prose that may hold rules";
}

/** The nearest heading that tells decides. */
function setsPractice(section: Section): boolean {
  const told = lineage(section).find(({ title }) =>
    [PRACTICE, REFERENCE, DESCRIPTION].some((sign) => sign.test(title)),
  );
  return (
    roleOf(section) !== "example" && told !== undefined && PRACTICE.test(told.title) && !REFERENCE.test(told.title)
  );
}

function isNamedReference({ kind }: Origin, section: Section): boolean {
  if (["example", "troubleshooting", "template"].includes(roleOf(section))) return true;
  return lineage(section).some(
    ({ title }) => REFERENCE.test(title) || (kind === "instructions" && DESCRIPTION.test(title)),
  );
}

function isMostlyExhibits(origin: Origin, blocks: readonly Block[], leastLines = 0): boolean {
  const textOf = (some: readonly Block[]): string => some.map((block) => origin.source.slice(block)).join("\n");
  const exhibits = textOf(blocks.filter((block) => isExhibit(origin, block)));
  const all = textOf(blocks.filter(({ kind }) => kind !== "heading"));
  return countLines(exhibits) > leastLines && exhibits.length >= MOSTLY * all.length;
}

/** Labels in bold, figures and short notes, with hardly a sentence, a numbered step or a verb that tells what to do. */
function isFactSheet({ source, kind }: Origin, blocks: readonly Block[], leastLines: number): boolean {
  const lines = blocks.flatMap((block) => (block.kind === "heading" ? [] : source.slice(block).split("\n")));
  const fenced = blocks.flatMap((block) => (block.kind === "code" ? source.slice(block).split("\n") : []));
  const telling = lines.filter(
    (line) => /^\s*\d+[.)] |\[ \]|[□?]|[.!]$|(?:\p{L}\S* ){8}/u.test(line) || startsWithVerb(line),
  );
  const isSheet =
    lines.some((line) => line.startsWith("**")) && lines.length >= leastLines && fenced.length < lines.length * MOSTLY;
  return kind !== "instructions" && isSheet && telling.length <= lines.length * FEW;
}

/** Code, a table of short values or a list of names. A fence may also hold a checklist or a prompt, which is prose. */
function isExhibit({ source, kind }: Origin, block: Block): boolean {
  const text = source.slice(block);
  if (block.kind === "list") return isListOfNames(text);
  if (block.kind === "code") {
    const language = /^\s*[`~]{3,} *(\w*)/.exec(text)?.[1]?.toLowerCase() ?? "";
    if (/^(?:md|markdown|text|txt|plaintext|prompt|)$/.test(language)) return /[├└]──/.test(text);
    return kind !== "instructions" || !/sh(?:ell)?$|^console$/.test(language);
  }
  if (block.kind !== "table") return false;
  const cells = proseOf(text)
    .split("\n")
    .slice(2)
    .flatMap((row) => row.split("|").filter((cell) => cell.trim()));
  return cells.join(" ").trim().split(/\s+/).length <= LOOKUP_CELL * cells.length;
}

/** Each item starts with a name in code, as in a list of options or files. */
function isListOfNames(text: string): boolean {
  const items = text.match(/^\S.*/gm) ?? [];
  return items.length > 2 && items.every((item) => /^[-*+] \**`/.test(item));
}

/** The section and those that it is in, below the file's title. */
function lineage(section: Section): Section[] {
  return section.isTop ? [] : [section, ...lineage(section.parent!)];
}
