import { stringify } from "yaml";
import { listOf } from "../../../../shared/src/format";
import { mentionsIn } from "../../documents/markdown/mentions";
import type { Section } from "../../documents/markdown/sections";
import { childPath, isWithin, relative, resolve } from "../../files/paths";
import type { OnDemand } from "../../runtimes/runtime";
import { RUNTIMES } from "../../runtimes/runtimes";
import { isHeldBack, type Change, type HeldBack } from "../change";
import type { Fix } from "../fix";
import { headingsOf } from "./contents";
import type { Cut } from "./cuts";
import { detach } from "./extract";
import { slugOf } from "./fileNames";
import { labelOf, subjectOf } from "./labels";
import { chosenCut } from "./moveChosen";
import { projectFolderOf, type Origin } from "./origin";

const PLACES = RUNTIMES.flatMap(({ instructions }) => instructions.onDemand ?? []);
const MOST_GLOBS = 5;
const MOST_TOPICS = 6;

interface NewFile {
  /** From the project's folder. */
  path(slug: string): string;
  keys(slug: string): object;
  /** To follow "Make this section". */
  what: string;
  note: string;
}

/** Makes a section of instructions a rule for certain paths, or a skill. The runtime loads those, so no pointer stays. */
export function* onDemandFixes(origin: Origin, section: Section): Generator<Fix> {
  const { rule, skills } = PLACES.find(({ files }) => files.test(origin.source.path)) ?? {};
  const fix = (id: string, fileFor: (cut: Cut) => NewFile | HeldBack): Fix => ({
    id,
    kind: "move",
    purpose: `Make this section ${id}`,
    plan() {
      const cut = chosenCut(origin, section, section.first, section.end);
      const file = isHeldBack(cut) ? cut : fileFor(cut);
      return isHeldBack(file) ? file : changeTo(origin, section, file);
    },
  });
  if (rule) yield fix("a rule for certain paths", () => ruleFile(origin, section, rule));
  if (skills) yield fix("a skill", (cut) => skillFile(origin, cut, skills));
}

function ruleFile(origin: Origin, section: Section, rule: NonNullable<OnDemand["rule"]>): NewFile | HeldBack {
  const globs = globsNamedIn(origin, section);
  if (globs.length === 0) {
    return { heldBack: "It names no folder or pattern. Put one in backticks, such as `src/api/` or `**/*.sql`." };
  }
  return {
    path: (slug) => rule.path(slug),
    keys: () => rule.keys(globs),
    what: `a rule for ${listOf(globs, 2)}`,
    note: "The rule loads only for the paths at its top, which are those that the section named. Check them.",
  };
}

function skillFile(origin: Origin, cut: Cut, folder: string): NewFile {
  const subject = subjectOf(labelOf(origin, cut.section.title));
  const topics = headingsOf(origin, cut);
  const covers = topics.length > 0 ? ` Covers ${listOf(topics, MOST_TOPICS)}.` : "";
  const description = `This project's instructions on ${subject}.${covers} Use when a task involves ${subject}.`;
  return {
    path: (slug) => `${folder}/${slug}/SKILL.md`,
    keys: (name) => ({ name, description }),
    what: "a skill",
    note: "The model picks a skill by its description, and this one is made from headings. Reword it to say when it is needed.",
  };
}

function changeTo(origin: Origin, section: Section, file: NewFile): Change {
  const { workspace, source, base } = origin;
  // A skill's name is ASCII.
  const stem =
    slugOf(
      subjectOf(section.title)
        .normalize("NFKD")
        .replace(/\P{ASCII}/gu, ""),
    ) || "section";
  for (let number = 1; ; number++) {
    const slug = number > 1 ? `${stem}-${number}` : stem;
    const path = childPath(projectFolderOf(base, source.path), file.path(slug));
    const { edits, text: body } = detach(origin, section, path);
    const text = `---\n${stringify(file.keys(slug), { lineWidth: 0 })}---\n\n${body}\n`;
    if (workspace.exists(path) && workspace.read(path)?.text !== text) continue;
    const title = `Make "${labelOf(origin, section.title)}" ${file.what}`;
    return {
      source,
      edits,
      writes: [{ path, text }],
      title,
      notes: [file.note],
      toReview: path,
    };
  }
}

/** The patterns that a section has in backticks, and the project's folders and files that it names. */
function globsNamedIn({ workspace, source, base }: Origin, { span }: Section): string[] {
  const project = projectFolderOf(base, source.path);
  const inCode = Array.from(source.slice(span).matchAll(/`([^`\s]+)`/g), ([, typed]) => typed!);
  const linked = mentionsIn(source).filter((each) => each.span.start >= span.start && each.span.end <= span.end);
  const globs = [...inCode, ...linked.map(({ target }) => target)].flatMap((typed) => {
    if (/\*.*[./]\w|\/\*/.test(typed)) return typed.includes("/") ? typed : `**/${typed}`;
    const path = resolve(project, typed);
    const kind = path !== project && isWithin(project, path) && workspace.kindOf(path);
    return kind ? relative(project, path) + (kind === "folder" ? "/**" : "") : [];
  });
  const broad = globs.filter((glob) => glob.includes("*"));
  return [...new Set(broad.length > 0 ? broad : globs)].slice(0, MOST_GLOBS);
}
