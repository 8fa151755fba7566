import type { SourceText } from "../text/sourceText";
import { PYTHON } from "./python/language";
import { parsePython } from "./python/parse";
import { isPythonPath, readTools } from "./readTools";
import { programOf } from "./source/modules";
import type { SyntaxNode } from "./source/parser";

export interface ToolHelp {
  /** This module makes a tool of it. */
  isTool: boolean;
  /** The module has `.md` in a string, so it is taken to serve the files that a shortened docstring leaves. */
  readsHelpFiles: boolean;
}

/** For a Python module that defines a function `tool_help`. `loadParserFor` must have resolved. */
export function findToolHelp(source: SourceText): ToolHelp | undefined {
  if (!isPythonPath(source.path) || !/\bdef\s+tool_help\b/.test(source.text)) return undefined;
  const definition = programOf(source, PYTHON).functions.find(({ name }) => name === "tool_help");
  if (!definition) return undefined;
  const tools = readTools(source, { read: () => undefined });
  return {
    isTool: tools.some(({ offset }) => offset === definition.offset),
    readsHelpFiles: namesMarkdown(parsePython(source.text).root, source),
  };
}

/** A docstring that mentions a README.md reads no file, so a string that is a statement by itself does not count. */
function namesMarkdown(node: SyntaxNode, source: SourceText): boolean {
  if (node.type === "expression_statement" && node.children[0]?.type === "string") return false;
  if (node.type === "string_content") return /\.md\b/.test(source.slice(node));
  return node.children.some((child) => namesMarkdown(child, source));
}
