import { stringify } from "yaml";
import { listOf } from "../../../../shared/src/format";
import type { Section } from "../../documents/markdown/sections";
import { InputError } from "../../errors";
import { childPath, relative } from "../../files/paths";
import { standingOf } from "../../inventory/accounts/standing";
import { readersFor } from "../../inventory/readers/readers";
import type { Runtime } from "../../runtimes/runtime";
import type { Change } from "../change";
import type { Fix } from "../fix";
import { headingsOf } from "./contents";
import type { Cut } from "./cuts";
import { detach } from "./extract";
import { slugOf } from "./fileNames";
import { labelOf, subjectOf } from "./labels";
import { chosenCut } from "./moveChosen";
import type { Origin } from "./origin";
import { globsOf } from "./scope";

/** A section that names more is about the project. */
const MOST_GLOBS = 8;
const MOST_TOPICS = 6;

/** From the project's root, with its frontmatter. */
type NewFile = { path: string; keys?: object };

interface Destination {
  filesFor(slug: string): NewFile[];
  title: string;
  note: string;
}

/** Makes a section of instructions a rule for certain paths, or a skill. The runtime loads those, so no pointer stays. */
export function* onDemandFixes(origin: Origin, section: Section): Generator<Fix> {
  if (runtimesReading(origin).some(({ instructions }) => instructions.pathRules)) yield pathRuleFix(origin, section);
  yield fixTo(origin, section, "a skill", (cut) => asSkill(origin, cut));
}

export function pathRuleFix(origin: Origin, section: Section): Fix {
  return fixTo(origin, section, "a rule for certain paths", () => asRule(origin, section));
}

function fixTo(origin: Origin, section: Section, id: string, where: (cut: Cut) => Destination): Fix {
  return {
    id,
    kind: "move",
    purpose: `Make this section ${id}`,
    plan: () => changeTo(origin, section, where(chosenCut(origin, section, section.first, section.end))),
  };
}

/** Each of them has to get the text from its new place. */
function runtimesReading({ workspace, source }: Origin): Runtime[] {
  const real = workspace.realPath(source.path);
  return readersFor(workspace, source.path)
    .filter((reader) => standingOf(workspace, reader).some((item) => workspace.realPath(item.source.path) === real))
    .map(({ runtime }) => runtime);
}

/** Few places, among which is one from each list. */
function placesFor<Place>(lists: readonly Place[][]): Place[] {
  const reach = (place: Place): number => lists.filter((list) => list.includes(place)).length;
  const [best] = lists.flat().sort((a, b) => reach(b) - reach(a));
  return best === undefined ? [] : [best, ...placesFor(lists.filter((list) => !list.includes(best)))];
}

function asRule(origin: Origin, section: Section): Destination {
  const globs = globsOf(origin, section);
  if (globs.length === 0)
    throw new InputError("It names no folder or pattern. Put one in backticks, such as `src/api/` or `**/*.sql`.");
  if (globs.length > MOST_GLOBS) throw new InputError(`It is about too many places: ${listOf(globs, 3)}.`);
  const runtimes = runtimesReading(origin);
  const kinds = runtimes.map(
    ({ instructions }) => instructions.pathRules?.filter((rule) => rule.fileFor("", globs)) ?? [],
  );
  const without = runtimes.find((_, index) => kinds[index]!.length === 0);
  if (without) throw new InputError(`${without.title} reads it too, and has no rule for ${listOf(globs, 2)}.`);
  const name = labelOf(origin, section.title.replace(/ ?\(`[^()]+`\)$/, ""));
  return {
    filesFor: (slug) => placesFor(kinds).map((rule) => rule.fileFor(slug, globs)!),
    title: `For ${listOf(globs)} alone, make "${name}" a rule`,
    note: "The rule loads only for the paths that the section named. Check them.",
  };
}

function asSkill(origin: Origin, cut: Cut): Destination {
  const label = labelOf(origin, cut.section.title);
  const [subject, topics] = [subjectOf(label), headingsOf(origin, cut)];
  const covers = topics.length > 0 ? ` Covers ${listOf(topics, MOST_TOPICS)}.` : "";
  const description = `This project's instructions on ${subject}.${covers} Use when a task involves ${subject}.`;
  const folders = runtimesReading(origin).map(({ listings }) =>
    listings
      .flatMap(({ shelves }) => shelves.filter(({ kind }) => kind === "skill"))
      .flatMap((shelf) => [...shelf.folders, ...(shelf.borrowed ?? [])]),
  );
  return {
    filesFor: (name) =>
      placesFor(folders).map((folder) => ({ path: `${folder}/${name}/SKILL.md`, keys: { name, description } })),
    title: `Make "${label}" a skill`,
    note: "The model picks a skill by its description, and this one is made from headings. Reword it to say when it is needed.",
  };
}

function changeTo(origin: Origin, section: Section, destination: Destination): Change {
  const { workspace, source, base } = origin;
  // A skill's name is ASCII.
  const ascii = subjectOf(section.title.replace(/\(.*\)$/, ""))
    .normalize("NFKD")
    .replace(/\P{ASCII}/gu, "");
  const stem = slugOf(ascii) || "section";
  for (let number = 1, taken: string | undefined; ; number++) {
    const moves = destination.filesFor(number > 1 ? `${stem}-${number}` : stem).map(({ path: name, keys }) => {
      const path = childPath(base, name);
      const { edits, text } = detach(origin, section, path);
      return { path, edits, text: `${keys ? `---\n${stringify(keys, { lineWidth: 0 })}---\n\n` : ""}${text}\n` };
    });
    if (!moves[0]) throw new InputError("No runtime is sent this file on every call.");
    const clash = moves.find(({ path, text }) => workspace.exists(path) && workspace.read(path)?.text !== text)?.path;
    if (!clash) {
      const [{ edits, path: toReview }, writes] = [moves[0], moves.map(({ path, text }) => ({ path, text }))];
      return { source, edits, writes, title: destination.title, notes: [destination.note], toReview };
    }
    if (clash === taken) throw new InputError(`${relative(base, clash)} is there already. Move the section into it.`);
    taken = clash;
  }
}
