import { quantity } from "../../../../shared/src/format";
import { helpFileOf, helpToolRecipeOf } from "../../code/python/frameworks";
import { readTools } from "../../code/readTools";
import type { Tool } from "../../code/tool";
import { InputError } from "../../errors";
import { dirname, relative, resolve } from "../../files/paths";
import { offsetAfterEdits, type SourceReader, type SourceText, type TextEdit } from "../../text/sourceText";
import type { Change } from "../change";
import { chooseLines } from "./chooseLines";
import { helpFileWrites, type Files } from "./helpFile";
import { rewriteLiteral } from "./rewriteLiteral";

/** A name that is safe as a file's, and between quotes in any kind of Python string. */
const PLAIN_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_ .-]{0,79}$/u;

/** NUL and half of a surrogate pair can be written as escapes in Python, but not in a text file. */
const NOT_TEXT = /[\0\p{Surrogate}]/u;

/**
 * Cuts each docstring down to its summary, its guards, a pointer and what fits of its parameters. The whole original goes
 * to `tool_help/<name>.md` beside the source. Whether anything serves that file is for the caller to check.
 * One file declares all of `tools`, and is read again once for them all.
 */
export function shortenDocstrings(tools: readonly Tool[], maxLines: number, files: Files): (tool: Tool) => Change {
  const drafts = new Map(tools.map((tool) => [tool, editFor(tool, maxLines)]));
  const edits = [...drafts].flatMap(([{ source }, edit]) => (typeof edit === "string" ? [] : { ...edit, source }));
  const shortened = readAgain(tools, edits, files);
  return (tool) => {
    const edit = drafts.get(tool)!;
    const result = typeof edit === "string" ? edit : changeFor(tool, edit, shortened(tool), maxLines, files);
    if (typeof result === "string") throw new InputError(`The docstring of ${tool.name} ${result}`);
    return result;
  };
}

export const pointerOf = ({ name }: Tool): string => `Full usage: tool_help('${name}').`;

/** Or why there is none, as the end of a sentence about the docstring. */
function editFor(tool: Tool, maxLines: number): TextEdit | string {
  const { docstring, name, source } = tool;
  if (!docstring || docstring.lines <= maxLines) return "is within its budget.";
  if (!PLAIN_NAME.test(name)) return "cannot have a help file, because the tool's name is not a plain file name.";
  if (NOT_TEXT.test(docstring.text)) return "holds a character that a text file cannot.";
  const kept = chooseLines(docstring.text.split("\n"), pointerOf(tool), maxLines);
  if (typeof kept === "string") return kept;
  return (
    rewriteLiteral(source, docstring.span, kept) ??
    "is not one triple-quoted string. Write it as one, and fix it again."
  );
}

function changeFor(
  tool: Tool,
  edit: TextEdit,
  after: Tool | undefined,
  maxLines: number,
  files: Files,
): Change | string {
  const { name, framework, source } = tool;
  const [docstring, pointer] = [tool.docstring!, pointerOf(tool)];
  if (!after?.docstring || after.docstring.lines > maxLines || !after.descriptor.description?.includes(pointer)) {
    return `cannot point to its help: ${framework} would not send the pointer.`;
  }
  if (after.docstring.rejection && !docstring.rejection) {
    return `cannot fit in ${quantity(maxLines, "line")} and still load in ${framework}: ${after.docstring.rejection}.`;
  }
  const writes = helpFileWrites({ path: helpPathOf(tool), name, docstring: docstring.text, pointer }, files);
  const [file, { folder }] = [helpFileOf(framework, name), helpToolRecipeOf(framework)];
  if (!writes) return `cannot go to ${file}, which exists and is not UTF-8 text.`;

  const notes: string[] = [];
  if (writes.length > 1) {
    const earlier = relative(dirname(source.path), writes[0]!.path);
    notes.push(`${file} held another version. That is now ${earlier}, which the model is not served.`);
  }
  if (folder) notes.push(`${framework} allows no folder tool_help among its tools, so the help goes to ${folder}/.`);
  return { source, edits: [edit], writes, title: `Shorten the docstring of ${name}`, notes };
}

export function helpPathOf({ source, framework, name }: Tool): string {
  return resolve(dirname(source.path), helpFileOf(framework, name));
}

/** Gives each tool as the framework would make it from the edited files. */
function readAgain(
  tools: readonly Tool[],
  edits: readonly (TextEdit & { source: SourceText })[],
  reader: SourceReader,
): (tool: Tool) => Tool | undefined {
  const editsTo = ({ path }: SourceText): TextEdit[] => edits.filter(({ source }) => source.path === path);
  const sources = new Map(edits.map(({ source }) => [source.path, source]));
  for (const [path, source] of sources) sources.set(path, source.withEdits(editsTo(source)));
  const withEdits: SourceReader = { read: (path) => sources.get(path) ?? reader.read(path) };
  const declaring = edits.length > 0 && withEdits.read(tools[0]!.registeredIn ?? tools[0]!.source.path);
  const shortened = declaring ? readTools(declaring, withEdits) : [];
  return ({ source, offset }) => {
    const moved = offsetAfterEdits(editsTo(source), offset);
    return shortened.find((each) => each.source.path === source.path && each.offset === moved);
  };
}
