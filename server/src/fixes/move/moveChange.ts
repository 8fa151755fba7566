import { dirname, relative } from "pathe";
import { quantity } from "../../../../shared/src/format";
import { stemOf, type Skill } from "../../documents/skill";
import type { Size } from "../../text/size";
import { nameOf } from "../../workspace/paths";
import type { Change, HeldBack } from "../change";
import { listLazily, listsNewFiles, tokensSavedByMode } from "../staticContext";
import { extract } from "./extract";
import { labelOf } from "./labels";
import type { Origin } from "./origin";
import { shapeOf, type Cut } from "./cuts";
import { roleOf } from "./roles";

export interface MoveOptions {
  /** List the new files and make the list lazy, whatever its mode is now. */
  makeLazy?: boolean;
}

export interface Move extends Change {
  /** Of the body or reference that is left. */
  sizeLeft: Size;
}

/** The change that makes these cuts. */
export function moveChange(origin: Origin, cuts: readonly Cut[], options: MoveOptions): Move | HeldBack {
  const { workspace, source, skill } = origin;
  const isListed = isListing(origin, options);
  const { edits, writes } = extract(origin, cuts, isListed);
  const paths = writes.map(({ path }) => relative(dirname(source.path), path));
  const listing = isListed ? listLazily(skill, paths) : [];
  if ("heldBack" in listing) return listing;

  const allEdits = [...listing, ...edits];
  const sizeLeft = origin.sizeOf(source.withEdits(allEdits));
  const movedTokens = origin.sizeOf(source).tokens - sizeLeft.tokens;
  const savedTokens = movedTokens + (isListed ? tokensSavedByMode(workspace, skill, "lazy") : 0);
  const where = paths.length === 1 ? paths[0]! : `${dirname(paths[0]!)}/`;
  const title = `Move ${subjectOfCuts(origin, cuts)} to ${where === "./" ? "files beside it" : where}`;
  return { source, edits: allEdits, writes, title, savedTokens, notes: notesOn(origin, cuts), sizeLeft };
}

/** Why no text at all can move out of this file. */
export function obstacleTo(origin: Origin, options: MoveOptions): HeldBack | undefined {
  const { skill, readers, isReference } = origin;
  if (!isReference && skill.problem && !skill.yaml) {
    return { heldBack: `It is unclear where the body starts. ${skill.problem.message}.` };
  }
  const stranded = isListing(origin, options) ? undefined : readers.find((reader) => !canReadFiles(reader));
  if (!stranded) return undefined;
  return {
    heldBack:
      `The tools of ${stranded.name} include no file reader, so its agent could not follow a link. ` +
      "Add one, such as read_file, or set static_context_mode to lazy.",
  };
}

function isListing({ skill, isReference }: Origin, { makeLazy }: MoveOptions): boolean {
  return !isReference && (makeLazy === true || listsNewFiles(skill));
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
    return shape === "run"
      ? `the sections from ${name}`
      : shape === "section" || shape === "details"
        ? name
        : `part of ${name}`;
  });
  return names.length <= 2 && names.join("").length <= 70
    ? [...new Set(names)].join(" and ")
    : quantity(cuts.length, "section");
}

function notesOn({ workspace, source, outline }: Origin, cuts: readonly Cut[]): string[] {
  const notes: string[] = [];
  const needed = cuts.filter(({ section }) => roleOf(section) === "opening" || roleOf(section) === "rules");
  if (outline.blocks.length === 1 && outline.blocks[0]!.kind === "code") {
    notes.push(
      "The whole body was one code block, so all of it moved, and the model will still read it all. " +
        "For a real saving, undo, remove that fence and fix again.",
    );
  } else if (
    needed.some((cut) => outline.blocks.slice(cut.from, cut.to).some(({ kind }) => kind === "text" || kind === "list"))
  ) {
    notes.push("Rules or opening text moved, which the model now sees only if it reads the file. Check the pointers.");
  }
  if (dirname(workspace.realPath(source.path)) !== workspace.realPath(dirname(source.path))) {
    notes.push(`${nameOf(source.path)} is a symbolic link. The new files are beside the link, not beside its target.`);
  }
  return notes;
}
