import { findNodeAtLocation, parseTree, type JSONPath } from "jsonc-parser";
import { oncePerVersion, type SourceText, type Span } from "./sourceText";

const FILE_START: Span = { start: 0, end: 0 };

/** Where a JSON or TOML file sets `path` or, if it does not, what should hold it. */
export function spanAt(source: SourceText, path: JSONPath): Span {
  return source.path.endsWith(".toml") ? tomlKeyAt(source, path) : jsonValueAt(source, path);
}

const treeOf = oncePerVersion(({ text }) => parseTree(text));

function jsonValueAt(source: SourceText, path: JSONPath): Span {
  const tree = treeOf(source);
  const node = tree && findNodeAtLocation(tree, path);
  if (node) return { start: node.offset, end: node.offset + node.length };
  return path.length > 0 ? jsonValueAt(source, path.slice(0, -1)) : FILE_START;
}

/** Goes by the words outside comments, as the TOML parser keeps no positions. */
function tomlKeyAt({ text }: SourceText, path: JSONPath): Span {
  let span = FILE_START;
  let depth = 0;
  for (const { 0: word, index } of text.matchAll(/#.*|[\w-]+(?=["']?\s*[=.\]])/g)) {
    if (word !== path[depth]) continue;
    span = { start: index, end: index + word.length };
    depth++;
  }
  return span;
}
