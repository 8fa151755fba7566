import { declarationsUnder } from "../../inventory/skills/references";
import { childPath } from "../../files/paths";
import { rootOf } from "../../project/search";
import { stemOf } from "../../documents/skill";
import { subjectOf } from "./labels";
import type { Origin } from "./origin";
import type { Cut } from "./cuts";
import { titleOf } from "./wording";

/** Names that a runtime loads by itself where letter case is ignored, and names that Windows refuses. */
const RESERVED = /^(?:skill|agents?|claude|gemini|instructions|con|prn|aux|nul|com\d|lpt\d)$/;
const FILLERS = new Set("a an the and or of for to in on with your as at by from before after".split(" "));
const LONGEST_SLUG = 44;

/** Paths for a cut's file, the best first and without end. A listed file's stem is free in the whole workspace. */
export function* pathsFor(origin: Origin, cut: Cut, isListed: boolean): Generator<string, never> {
  const { workspace, source, folder } = origin;
  const declared = isListed ? [...declarationsUnder(workspace, rootOf(workspace, source.path)).keys()] : [];
  const takenStems = new Set(declared.map((path) => stemOf(path).toLowerCase()));
  const names = new Map(workspace.entriesOf(folder).map(({ name }) => [name.toLowerCase(), name]));
  const stems = stemsFor(origin, cut);
  for (let index = 0; ; index++) {
    const stem = stems[index] ?? `${stems[0]!}-${index - stems.length + 2}`;
    const differsInCase = (names.get(`${stem}.md`) ?? `${stem}.md`) !== `${stem}.md`;
    if (!RESERVED.test(stem) && !takenStems.has(stem) && !differsInCase) yield childPath(folder, `${stem}.md`);
  }
}

function stemsFor(origin: Origin, cut: Cut): string[] {
  const { outline, name, kind } = origin;
  const { parent, title } = cut.section;
  const own = slugOf(subjectOf(titleOf(origin, cut))) || "details";
  const above = parent && !parent.isTop ? subjectOf(parent.title) : "";
  const within = (context: string): string => {
    const words = slugOf(context).split("-").slice(0, 3);
    return [...words.filter((word) => word && !own.split("-").includes(word)), own].join("-");
  };
  if (kind === "reference") return [within(name)];
  const isAmbiguous = above && outline.sections.some((section) => section !== cut.section && section.title === title);
  return isAmbiguous ? [within(above)] : [own, within(above || name)];
}

/** No word twice. A long title loses its aside, then its last words. */
export function slugOf(title: string): string {
  const wordsOf = (text: string): string[] => [
    ...new Set(
      text
        .toLowerCase()
        .replace(/['’]/g, "")
        .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu),
    ),
  ];
  const [all, head] = [wordsOf(title), wordsOf(title.replace(/(?<=\S) (?:\(.*|[—–] .*)$/, ""))];
  const words = all.join("-").length > LONGEST_SLUG && head.length > 2 ? head : all;
  while (words.length > 1 && (words.join("-").length > LONGEST_SLUG || FILLERS.has(words.at(-1)!))) words.pop();
  return [...words.join("-")].slice(0, LONGEST_SLUG).join("");
}
