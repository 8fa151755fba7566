import { quantity } from "../../../../shared/src/format";
import { helpFileOf, helpToolRecipeOf } from "../../code/python/frameworks";
import { readTools } from "../../code/readTools";
import type { Tool } from "../../code/tool";
import type { SourceReader, TextEdit } from "../../text/sourceText";
import type { Tokenizer } from "../../text/tokenizers";
import { dirname, relative, resolve } from "../../files/paths";
import type { Change, HeldBack } from "../change";
import { chooseLines } from "./chooseLines";
import { helpFileWrites, type Files } from "./helpFile";
import { rewriteLiteral } from "./rewriteLiteral";

export interface ShortenOptions extends Files {
  maxLines: number;
  tokenizer: Tokenizer;
}

/** A name that is safe as a file's, and between quotes in any kind of Python string. */
const PLAIN_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_ .-]{0,79}$/u;

/** NUL and half of a surrogate pair can be written as escapes in Python, but not in a text file. */
const NOT_TEXT = /[\0\p{Surrogate}]/u;

/**
 * Cuts a docstring down to its summary, a pointer and what fits of its parameters. The whole original goes to
 * `tool_help/<name>.md` beside the source. Whether anything serves that file is for the caller to check.
 */
export function shortenDocstring(tool: Tool, options: ShortenOptions): Change | HeldBack {
  const { docstring, name, framework, source } = tool;
  const { maxLines, tokenizer } = options;
  const holdBack = (reason: string): HeldBack => ({ heldBack: `The docstring of ${name} ${reason}` });
  if (!docstring || docstring.lines <= maxLines) return holdBack("is within its budget.");
  if (!docstring.isSent) {
    return holdBack(
      "is not what the model reads: its tool has a description of its own, so shortening it saves nothing.",
    );
  }
  if (!PLAIN_NAME.test(name))
    return holdBack("cannot have a help file, because the tool's name is not a plain file name.");
  if (NOT_TEXT.test(docstring.text)) return holdBack("holds a character that a text file cannot.");

  const pointer = `Full usage: tool_help('${name}').`;
  const kept = chooseLines(docstring.text.split("\n"), pointer, maxLines);
  if (typeof kept === "string") return holdBack(kept);
  const edit = rewriteLiteral(source, docstring.span, kept);
  if (!edit) return holdBack("is not one triple-quoted string. Write it as one, and fix it again.");

  const after = readAgain(tool, edit, options.reader);
  if (!after?.docstring || after.docstring.lines > maxLines || !after.descriptor.description?.includes(pointer)) {
    return holdBack(`cannot point to its help: ${framework} would not send the pointer.`);
  }
  if (after.docstring.rejection && !docstring.rejection) {
    return holdBack(
      `cannot fit in ${quantity(maxLines, "line")} and still load in ${framework}: ${after.docstring.rejection}.`,
    );
  }
  const [was, is] = [tool, after].map(({ descriptor }) => tokenizer.count(JSON.stringify(descriptor)));
  const savedTokens = was! - is!;

  const { folder } = helpToolRecipeOf(framework);
  const file = helpFileOf(framework, name);
  const writes = helpFileWrites(
    { path: resolve(dirname(source.path), file), name, docstring: docstring.text, pointer },
    options,
  );
  if (!writes) return holdBack(`cannot go to ${file}, which exists and is not UTF-8 text.`);
  const notes: string[] = [];
  if (writes.length > 1) {
    const earlier = relative(dirname(source.path), writes[0]!.path);
    notes.push(`${file} held another version. That is now ${earlier}, which the model is not served.`);
  }
  if (folder) notes.push(`${framework} allows no folder tool_help among its tools, so the help goes to ${folder}/.`);
  if (savedTokens < 0) {
    const added = quantity(-savedTokens, "token");
    notes.push(`${framework} sent little of the text that went, so with the pointer ${name} costs ${added} more.`);
  }
  return {
    source,
    edits: [edit],
    writes,
    title: `Shorten the docstring of ${name}`,
    savedTokens,
    savesOnEveryCall: true,
    notes,
  };
}

/** The same tool, as the framework would make it from the edited file. */
function readAgain(tool: Tool, edit: TextEdit, reader: SourceReader): Tool | undefined {
  const edited = tool.source.withEdits([edit]);
  const withEdit: SourceReader = { read: (path) => (path === edited.path ? edited : reader.read(path)) };
  const declaring = withEdit.read(tool.registeredIn ?? edited.path);
  const tools = declaring ? readTools(declaring, withEdit) : [];
  return tools.find(({ source, offset }) => source === edited && offset === tool.offset);
}
