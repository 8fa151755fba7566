import { wordsFor } from "../../documents/languages";
import { plainText } from "../../documents/markdown/links";
import { stemOf } from "../../documents/skill";
import { dirname, nameOf, relative } from "../../files/paths";
import { contentsOf, headingsOf, nounOf } from "./contents";
import { isLeadIn, sectionsIn, shapeOf, type Cut } from "./cuts";
import { labelOf, linkTo, subjectOf } from "./labels";
import type { Origin } from "./origin";
import { isNeededEveryTime, ROLE_WEIGHTS, roleOf, WHERE_THINGS_ARE, type Role } from "./roles";

const OCCASIONS: Record<Role, (subject: string) => string> = {
  example: () => "when you need an example to work from",
  template: () => "when you write this, and use it as the template",
  troubleshooting: () => "when something goes wrong or is unclear",
  reference: (subject) => `when you need the details of ${subject}`,
  topic: (subject) => `when the task involves ${subject}`,
  workflow: () => "when you reach this point, and follow it",
  rules: () => "before you start, and keep to it",
  opening: () => "before you start",
};

const LAYOUT = wordsFor(WHERE_THINGS_ARE);

/** The line left behind: where the text is, when to read it and what it holds. */
export function pointerTo(origin: Origin, cut: Cut, path: string, isListed: boolean): string {
  const { source, base } = origin;
  // The model knows where the skill or the project is, but not where injected text is from.
  const link = `[${labelOf(origin, relative(base, path))}](${linkTo(dirname(source.path), path)})`;
  const how = isListed ? ` with \`get_static_context('${stemOf(path)}')\`` : "";
  return `Read ${link}${how} ${occasionOf(origin, cut)}. It ${contentsOf(origin, cut)}.`.replace(/(?<=[?!])\.$/, "");
}

/** Whether its pointer has the model read it on every use. */
export function isAlwaysRead(origin: Origin, cut: Cut): boolean {
  return isNeededEveryTime(roleOfCut(origin, cut)) && !(cut.section.isTop && origin.kind === "reference");
}

/** Of several sections, the one that is needed soonest decides. */
function roleOfCut({ outline }: Origin, cut: Cut): Role {
  const isRun = shapeOf(outline, cut) === "run";
  const siblings = isRun ? sectionsIn(outline, cut).filter(({ parent }) => parent === cut.section.parent) : [];
  return [cut.section, ...siblings].map(roleOf).reduce((a, b) => (ROLE_WEIGHTS[b] > ROLE_WEIGHTS[a] ? b : a));
}

function occasionOf(origin: Origin, cut: Cut): string {
  const { section, from } = cut;
  const [role, isRun] = [roleOfCut(origin, cut), shapeOf(origin.outline, cut) === "run"];
  if (section.isTop && origin.kind === "reference") return "when you need more than is here";
  if (role === "opening" && from > section.first) return "before you go on";
  if (!isRun && !isNeededEveryTime(role) && LAYOUT.test(section.title))
    return "when you need to find where something is";
  const name = subjectOf(labelOf(origin, section.title));
  const readsAsName = name !== "" && name.length <= 50 && !/["?]/.test(name);
  return OCCASIONS[role](isRun ? "one of its topics" : readsAsName ? `"${name}"` : "this topic");
}

/** The new file's title. */
export function titleOf(origin: Origin, cut: Cut): string {
  const { outline } = origin;
  const { section, from } = cut;
  const title = sectionTitleOf(origin, cut);
  switch (shapeOf(outline, cut)) {
    case "run": {
      const headings = headingsOf(origin, cut);
      return headings.length === 2 ? headings.join(" and ") : `${title} and more`;
    }
    case "exhibit": {
      const what = leadInOf(origin, cut) ?? nounOf(origin, outline.blocks[from]!);
      return what ? `${title} (${what})` : title;
    }
    case "passage":
      return from === section.first ? title : `${title} (continued)`;
    default:
      return title;
  }
}

/** The line under the new file's title, which says where the text is from. */
export function provenanceOf(origin: Origin, cut: Cut, namesPaths: boolean): string {
  const { skill } = origin;
  const { parent } = cut.section;
  const under = parent && !parent.isTop ? `, under "${labelOf(origin, parent.title)}"` : "";
  const owner = skill ? ` of ${labelOf(origin, skill.name)}` : "";
  return `${provenanceStart(origin)}${owner}${under}.${namesPaths ? " Paths in code are relative to that file's folder." : ""}`;
}

export function provenanceStart(origin: Origin): string {
  const { source, folder } = origin;
  return `From [${labelOf(origin, nameOf(source.path))}](${linkTo(folder, source.path)})`;
}

function sectionTitleOf(origin: Origin, { section }: Cut): string {
  return labelOf(origin, section.title) || labelOf(origin, origin.name) || "Details";
}

/** The short label above a code block or table, if it has one. */
function leadInOf(origin: Origin, { from }: Cut): string | undefined {
  const block = origin.outline.blocks[from - 1];
  if (!block || block.end - block.start > 40 || !isLeadIn(origin.outline, block)) return undefined;
  return labelOf(origin, plainText(origin.source, block.node, true)) || undefined;
}
