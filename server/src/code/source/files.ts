// Files that the source reads by a path which it spells out. A path is a text like any other.
import type { SourceReader, SourceText } from "../../text/sourceText";
import { dirname, resolve } from "../../files/paths";
import { dataIn } from "./dataFiles";
import { foldersAbove } from "./modules";
import { concatenate, join, plainText, recordOf, type CallValue, type Text, type Value } from "./values";

export interface CodeReader extends SourceReader {
  /** Whether the text of a file that the code reads may be taken into a prompt or a description. */
  mayInclude?(path: string): boolean;
}

/** What `__file__` and its kin are worth. */
export function nameOfOwnFile(name: string, { path }: SourceText): Value | undefined {
  const [file, folder] = [plainText(path), plainText(dirname(path))];
  if (name === "import.meta") return recordOf(Object.entries({ url: file, filename: file, dirname: folder }));
  return name === "__file__" || name === "__filename" ? file : name === "__dirname" ? folder : undefined;
}

export function joinPath(steps: Value[]): Text {
  return { ...join(steps, plainText("/")), pieces: [] };
}

/** `parent` and `parents` of a Python path. */
export function memberOfPath(path: Text, name: string): Value | undefined {
  if (path.missing) return undefined;
  if (name === "parents") return { kind: "list", items: foldersAbove(path.text).map(plainText) };
  return name === "parent" ? plainText(dirname(path.text)) : undefined;
}

const JOINS =
  /^(pathlib\.(Pure)?Path|os\.path\.(join|abspath|realpath|normpath)|path\.(join|resolve)|url\.fileURLToPath)$/;
const READS = /^(fs(\.promises|\/promises)?\.readFile(Sync)?|Deno\.readTextFile(Sync)?)$/;
const PARSES = /^(json\.loads?|JSON\.parse|(js-)?yaml\.((safe_|full_)?load|parse))$/;
const OPENS = /^((io|codecs|aiofiles)\.)?open$|^Bun\.file$/;

export function callOnFiles(call: CallValue, reader: CodeReader): Value | undefined {
  const { callee, args } = call;
  const read = (path: Value | undefined): Value | undefined => textAt(path, call.source, reader);
  if (callee.kind === "module") {
    const [name, [first, second]] = [plainName(callee.name), args];
    if (name === "os.getcwd" || name === "process.cwd" || name === "pathlib.Path.cwd") return plainText(".");
    if (PARSES.test(name)) return dataIn(read(pathOpenedBy(first)) ?? first);
    if (first?.kind !== "text") return undefined;
    if (JOINS.test(name)) return joinPath(args);
    if (name === "os.path.dirname" || name === "path.dirname") return memberOfPath(first, "parent");
    if (/^(url\.)?URL$/.test(name) && second?.kind === "text") return joinPath([second, plainText(".."), first]);
    return READS.test(name) ? read(first) : undefined;
  }
  if (callee.kind !== "member") return undefined;
  const { object, name } = callee;
  if (object.kind === "text") {
    if (/^(resolve|absolute|joinpath)$/.test(name)) return joinPath([object, ...args]);
    if (name === "with_name") return joinPath([object, plainText(".."), ...args]);
    return name === "read_text" ? read(object) : undefined;
  }
  return name === "read" || name === "text" ? read(pathOpenedBy(object)) : undefined;
}

function pathOpenedBy(handle: Value | undefined): Value | undefined {
  if (handle?.kind !== "call") return undefined;
  const opener = handle.callee;
  if (opener.kind === "member" && opener.name === "open") return opener.object;
  return opener.kind === "module" && OPENS.test(opener.name) ? handle.args[0] : undefined;
}

function plainName(name: string): string {
  return name.replace(/^node:/, "").replace(".default.", ".");
}

/** The working folder is not known, so a relative path is tried from each folder above the file that reads it. */
export function textAt(path: Value | undefined, caller: SourceText | undefined, reader: CodeReader): Value | undefined {
  if (path?.kind !== "text" || path.missing || !caller || /[\0\n]/.test(path.text)) return undefined;
  for (const folder of foldersAbove(caller.path)) {
    const file = resolve(folder, path.text);
    const source = reader.mayInclude?.(file) !== false && reader.read(file);
    if (!source) continue;
    const literal = { text: source.text, runs: [{ index: 0, offset: 0 }] };
    return concatenate([{ kind: "text", text: source.text, pieces: [{ literal, source }] }]);
  }
  return { kind: "unknown", written: `the file ${path.text.split("/").at(-1)}` };
}
