// Which paths a section of instructions is about.
import { statementsOf } from "../../documents/markdown/statements";
import type { Section } from "../../documents/markdown/sections";
import { isOrder } from "../../documents/orders";
import { pathNamesIn } from "../../documents/pathNames";
import { dirname, isWithin, relative, resolve } from "../../files/paths";
import { isInstructionsPath } from "../../inventory/instructions/instructions";
import { pathsEndingIn } from "../../inventory/instructions/told";
import { filesUnder } from "../../project/search";
import { globMatcher, isTame } from "../../text/globs";
import { keptSections } from "./candidates";
import type { Origin } from "./origin";

const PATTERN = /(?<=`)(?=[^`\s]*(?:\*[^`\s]*[./]\w|\/\*))[\w.*/{},@-]+(?=`)/g;
/** As in "When you work in `db/`" or "These rules apply to `*.sql`". */
const OPENS_ON_PLACE =
  /^(?:when(?:ever)? (?:you )?(?:are )?(?:work|edit|chang|modify|touch)\w*|(?:this|these)\b[^.`]{0,30} appl(?:y|ies) (?:only )?to)[^.,`]{0,30}`/i;
/** A step means little without the others, and an example is not all the places. */
const IS_PART = /^\P{L}*(?:(?:step|phase) )?\d|\be\.g\.|\bsuch as\b|\bexample/iu;
/** An order that holds while the agent is in other files, or in none. */
const REACHES_FURTHER =
  /\b(?:before (?:\w+ )?(?:commit|push|open|merg|finish)|after (?:every|any|each)|every (?:change|task)|(?:any|every|else)where|outside|(?:all|any) other)/i;
/** A rule for more of the project than this loads in nearly every session. */
const MOST_OF_PROJECT = 0.5;

/** Globs that cover every path which a section names, those of its heading first. */
export function globsOf(origin: Origin, section: Section): string[] {
  const stated = statedGlobs(origin, section);
  const prose = statementsIn(origin, section).filter(({ kind }) => kind !== "code");
  const globs = [...new Set([...stated, ...prose.flatMap(({ text }) => globsNamedIn(origin, text, stated))])];
  const isUnder = (glob: string, other: string): boolean =>
    other !== glob && other.endsWith("/**") && glob.startsWith(other.slice(0, -2));
  return globs.filter((glob) => !globs.some((other) => isUnder(glob, other)));
}

/** Whether it says itself which paths it is about, and nothing in it reaches further. To name a path is not enough. */
export function isAboutCertainPaths(origin: Origin, section: Section): boolean {
  if (section.isTop || IS_PART.test(section.title) || statedGlobs(origin, section).length === 0) return false;
  const overlaps = ({ span }: Section): boolean => span.start < section.span.end && section.span.start < span.end;
  if (keptSections(origin).some(overlaps)) return false;
  if (statementsIn(origin, section).some((each) => REACHES_FURTHER.test(each.text) && isOrder(each))) return false;
  const files = filesUnder(origin.workspace, origin.base);
  return matching(origin, globsOf(origin, section)).length <= MOST_OF_PROJECT * files.length;
}

function statementsIn({ source }: Origin, { span }: Section): ReturnType<typeof statementsOf> {
  return statementsOf(source).filter(({ start }) => start >= span.start && start < span.end);
}

/** Those of its heading, or of a first sentence that says where it applies. */
function statedGlobs(origin: Origin, section: Section): string[] {
  const opening = origin.outline.blocks[section.first];
  const first = opening?.kind === "text" ? origin.source.slice(opening).split(/[.:,]\s/, 1)[0]! : "";
  return globsNamedIn(origin, `${section.title} ${OPENS_ON_PLACE.test(first) ? first : ""}`, []);
}

/** A name that fits a file within `stated` means that file, and adds nothing. */
function globsNamedIn(origin: Origin, text: string, stated: readonly string[]): string[] {
  const { workspace, source, base } = origin;
  const isStated = stated.length > 0 ? globMatcher([...stated]) : (): boolean => false;
  const isInside = (path: string): boolean => isStated(relative(base, path));
  const patterns = (text.match(PATTERN) ?? []).filter(isTame).flatMap((typed) => {
    const glob = typed.includes("/") ? typed.replace(/^\.?\//, "") : `**/${typed}`;
    const files = matching(origin, [glob]);
    return files.length === 0 || (!typed.includes("/") && files.some(isInside)) ? [] : glob;
  });
  const words = Array.from(text.matchAll(/`([\w-]+)`/g), ([, word]) => resolve(base, word!));
  const paths = pathNamesIn(text.replace(PATTERN, "")).flatMap(({ name }) => {
    const [exact, endings] = [resolve(base, name), pathsEndingIn(workspace, base, name)];
    if (endings.some(isInside)) return [];
    const own = [exact, resolve(dirname(source.path), name)].find((path) => workspace.exists(path));
    // One word before a slash may as well start a branch's name.
    return own ?? (endings.length === 1 && /[./]/.test(name) ? endings : []);
  });
  const isSubject = (path: string): boolean =>
    path !== base && isWithin(base, path) && !/\/\.git(?:\/|$)/.test(path) && !isInstructionsPath(workspace, path);
  // A page that a section links is for reading.
  const isLinked = (path: string): boolean => path.endsWith(".md") && text.includes(".md)");
  const folders = stated.length > 0 ? [] : words.filter((path) => workspace.kindOf(path) === "folder");
  return [
    ...patterns,
    ...[...paths, ...folders]
      .filter((path) => isSubject(path) && !isLinked(path))
      .map((path) => relative(base, path) + (workspace.kindOf(path) === "folder" ? "/**" : "")),
  ];
}

function matching({ workspace, base }: Origin, globs: string[]): string[] {
  const matches = globMatcher(globs);
  return filesUnder(workspace, base).filter((path) => matches(path.slice(base.length + 1)));
}
