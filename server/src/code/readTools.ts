import type { SourceReader, SourceText } from "../text/sourceText";
import { readPythonTools } from "./python/readPythonTools";
import { loadGrammar } from "./source/parser";
import type { Tool } from "./tool";
import type * as Script from "./typescript/readScriptTools";

const SCRIPT_FILE = /(?<!\.d|\.min)\.(?:[cm]?[jt]s|[jt]sx)$/i;

const PYTHON_SIGNS = [
  /@[\w.]{0,200}tool(?!s)|\.tool(?![\w-])/i,
  /tool(?:_plain)?\s*\(|tool\s+as\s|[=(]\s*\w{0,20}tool\s*[,\n]/,
  /Tool(?:Node|set)?(?:[([.,)]|\s+as\s)/,
  /\btools\s*=|bind_tools|create_\w{0,6}agent|add_function|handoffs/,
];
const SCRIPT_SIGNS = [
  /(?:\btool|Tool)(?:\s*[(<]|\s+as\s)/,
  /\btool\s*:\s*\w+\s*[,}]|=\s*tool\s*[;\n]/,
  /extends\s+[\w.]{0,40}Tool\b|\binput(?:S|_s)chema\b/,
];

export function isPythonPath(path: string): boolean {
  return /\.py$/i.test(path);
}

export function isToolLanguage(path: string): boolean {
  return isPythonPath(path) || SCRIPT_FILE.test(path);
}

/** A test of the text alone, so that most files need no parser. */
export function mayDeclareTools(path: string, text: string): boolean {
  const signs = isPythonPath(path) ? PYTHON_SIGNS : SCRIPT_FILE.test(path) ? SCRIPT_SIGNS : [];
  return signs.some((sign) => sign.test(text));
}

/** Loads what it takes to read that file and the files that it imports. */
export async function loadParserFor(path: string): Promise<void> {
  if (isPythonPath(path)) return loadGrammar("python");
  if (!SCRIPT_FILE.test(path)) return;
  await loadGrammar("typescript");
  await loadGrammar("tsx");
}

/**
 * The tools that a file declares, in the order of their source. `loadParserFor` must have resolved.
 * A function that this file registers from another is among them, with that file as its `source`.
 */
export function readTools(source: SourceText, reader: SourceReader): Tool[] {
  if (!mayDeclareTools(source.path, source.text)) return [];
  const read = isPythonPath(source.path) ? readPythonTools : readScriptTools;
  const isElsewhere = (tool: Tool): number => Number(tool.source !== source);
  return read(source, reader).sort((a, b) => isElsewhere(a) - isElsewhere(b) || a.offset - b.offset);
}

function readScriptTools(source: SourceText, reader: SourceReader): Tool[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- It brings zod, which Python files do not need.
  return (require("./typescript/readScriptTools") as typeof Script).readScriptTools(source, reader);
}
