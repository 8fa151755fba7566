import { quantity } from "../../../../shared/src/format";
import { stemOf, type Skill } from "../../documents/skill";
import { InputError } from "../../errors";
import { dirname, nameOf, relative } from "../../files/paths";
import type { Size } from "../../text/size";
import type { Change, FileWrite } from "../change";
import { listLazily, listsNewFiles } from "../staticContext";
import { shapeOf, spanOfCut, type Cut } from "./cuts";
import { extract } from "./extract";
import { labelOf } from "./labels";
import type { Origin } from "./origin";
import { isAlwaysRead, provenanceStart } from "./wording";

export interface MoveOptions {
  /** List the new files and make the list lazy, whatever its mode is now. */
  makeLazy?: boolean;
}

export interface Move extends Change {
  /** Of the body or reference that is left. */
  sizeLeft: Size;
}

/** The change that makes these cuts. */
export function moveChange(origin: Origin, cuts: readonly Cut[], options: MoveOptions): Move {
  const { source, outline } = origin;
  const listedIn = listingSkill(origin, options);
  const { edits, writes } = extract(origin, cuts, listedIn !== undefined);
  const paths = writes.map(({ path }) => relative(dirname(source.path), path));
  const listing = listedIn ? listLazily(listedIn, paths) : [];
  const allEdits = [...listing, ...edits];
  const sizeLeft = origin.sizeOf(source.withEdits(allEdits));
  const stillRead = cuts
    .filter((cut) => isAlwaysRead(origin, cut))
    .map((cut) => source.slice(spanOfCut(outline, cut)))
    .join("\n");
  const first = origin.kind === "instructions" ? relative(origin.base, writes[0]!.path) : paths[0]!;
  const where = paths.length === 1 ? first : `${dirname(first)}/`;
  const title = `Move ${subjectOfCuts(origin, cuts)} to ${where === "./" ? "files beside it" : where}`;
  return { source, edits: allEdits, writes, title, stillRead, notes: notesOn(origin, writes, stillRead), sizeLeft };
}

/** Throws `InputError` if no text at all can move out of this file. */
export function requireMovable(origin: Origin, options: MoveOptions): void {
  const { skill, readers } = origin;
  if (skill?.problem && !skill.yaml) {
    throw new InputError(`It is unclear where the body starts. ${skill.problem.message}.`);
  }
  const stranded = listingSkill(origin, options) ? undefined : readers.find((reader) => !canReadFiles(reader));
  if (!stranded) return;
  throw new InputError(
    `The tools of ${stranded.name} include no file reader, so its agent could not follow a link. ` +
      "Add one, such as read_file, or set static_context_mode to lazy.",
  );
}

/** The skill in whose `static_context` the new files are listed, if they are. */
function listingSkill({ skill }: Origin, { makeLazy }: MoveOptions): Skill | undefined {
  return skill && (makeLazy || listsNewFiles(skill)) ? skill : undefined;
}

const FILE_READER = /^(?:\*|read(?:_?(?:text_?|many_?)?files?)?|file_?read|view(?:_?file)?|cat)$/;
const SHELL =
  /^(?:(?:run|exec|execute|local)_?)?(?:(?:ba|z)?sh|(?:power)?shell|pwsh|terminal|in_?terminal|commands?)(?:_?(?:commands?|cmd|exec|tool))?$|^exec(?:ute)?$/;

/** A shell that is limited to other commands, as in `Bash(git:*)`, reads no file. */
function canReadFiles({ tools }: Skill): boolean {
  return (tools ?? ["*"]).some((tool) => {
    const [, typed = "", scope = "*"] = /^([^(]*)(?:\((.*)\))?/.exec(tool.toLowerCase())!;
    const name = stemOf(typed.trim()).replaceAll("-", "_").split("__").at(-1)!;
    return FILE_READER.test(name) || (SHELL.test(name) && /^(?:\*|cat\b)/.test(scope));
  });
}

function subjectOfCuts(origin: Origin, cuts: readonly Cut[]): string {
  const names = cuts.map((cut) => {
    const title = labelOf(origin, cut.section.title).replace(/\\(?=[<[\]])/g, "");
    const name = title ? `"${title}"` : "the text";
    const shape = shapeOf(origin.outline, cut);
    if (shape === "run") return `the sections from ${name}`;
    return shape === "section" || shape === "details" ? name : `part of ${name}`;
  });
  return names.length <= 2 && names.join("").length <= 70
    ? [...new Set(names)].join(" and ")
    : quantity(cuts.length, "section");
}

function notesOn(origin: Origin, writes: readonly FileWrite[], stillRead: string): string[] {
  const { workspace, source, outline } = origin;
  const notes: string[] = [];
  if (outline.blocks.length === 1 && outline.blocks[0]!.kind === "code") {
    notes.push(
      "The whole body was one code block, so all of it moved, and the model will still read it all. " +
        "For a real saving, undo, remove that fence and fix again.",
    );
  } else if (stillRead) {
    notes.push(
      "Rules, workflow or templates moved, and the model still has to read them on every use. Check the pointers.",
    );
  }
  for (const path of leftBehind(origin, writes)) {
    notes.push(
      `${relative(origin.base, path)} is from an earlier move, and nothing here links it. Delete it if you do not need it.`,
    );
  }
  if (dirname(workspace.realPath(source.path)) !== workspace.realPath(dirname(source.path))) {
    notes.push(`${nameOf(source.path)} is a symbolic link. The new files are beside the link, not beside its target.`);
  }
  return notes;
}

/** The files of a move that was undone, which this one cannot use because the text has changed since. */
function leftBehind(origin: Origin, writes: readonly FileWrite[]): string[] {
  const { workspace, source, folder } = origin;
  return workspace
    .entriesOf(folder)
    .filter(({ name, path }) => !source.text.includes(name) && !writes.some((write) => write.path === path))
    .map(({ path }) => path)
    .filter((path) => workspace.read(path)?.text.includes(`\n${provenanceStart(origin)}`));
}
