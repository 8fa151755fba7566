import { isMap, isNode, isPair, isScalar, isSeq, stringify, type Document, type YAMLMap, type YAMLSeq } from "yaml";
import type { SourceText, TextEdit } from "../text/sourceText";
import { spanOfNode } from "../text/yaml";

/** Keys, and indexes of lists. An index past the end appends. */
export type YamlPath = readonly (string | number)[];

/**
 * The one edit that puts a value at a path, creating what is missing on the way. No other character changes.
 * The document's ranges are offsets in `source`. Nothing where an alias or a value of another kind is in the way.
 */
export function setInYaml(
  source: SourceText,
  document: Document,
  path: YamlPath,
  value: unknown,
): TextEdit | undefined {
  let node: unknown = document.contents;
  for (const [depth, step] of path.entries()) {
    if (!(isMap(node) && typeof step === "string") && !(isSeq(node) && typeof step === "number")) return undefined;
    const item = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && key.value === step)
      : node.items[Number(step)];
    if (item === undefined) return append(source, node, nestedIn(path.slice(depth), value));
    const isFlow = node.flow === true;
    node = isPair(item) ? item.value : item;
    if (!isScalar(node) || (depth < path.length - 1 && node.value !== null)) continue;

    const [span, wanted] = [spanOfNode(node), nestedIn(path.slice(depth + 1), value)];
    if (span.start < span.end) {
      const quote = /^["']/.exec(source.slice(span))?.[0];
      return { ...span, text: quote && typeof wanted === "string" ? quote + wanted + quote : inline(wanted) };
    }
    const key = spanOfNode(isPair(item) && isNode(item.key) ? item.key : node);
    if (isFlow || typeof wanted !== "object")
      return insertion(source.text.indexOf(":", key.end) + 1, ` ${inline(wanted)}`);
    return linesAfter(source, key.end, source.positionAt(key.start).character + 2, wanted);
  }
  return undefined;
}

/** Mappings and lists that hold only `value`, at `path`. */
export function nestedIn(path: YamlPath, value: unknown): unknown {
  return path.reduceRight((inner, step) => (typeof step === "number" ? [inner] : { [step]: inner }), value);
}

/** `entry` is a mapping or list of one item. */
function append(source: SourceText, collection: YAMLMap | YAMLSeq, entry: unknown): TextEdit {
  const { start } = spanOfNode(collection);
  const end = endOf(source, collection.items.at(-1));
  if (!collection.flow) return linesAfter(source, end!, source.positionAt(start).character, entry);
  const text = inline(entry).slice(1, -1).trim();
  return end === undefined ? insertion(start + 1, text) : insertion(end, `, ${text}`);
}

/** After the last character of a value, before any comment or blank line that follows it. */
function endOf(source: SourceText, node: unknown): number | undefined {
  if (isPair(node)) return endOf(source, node.value) ?? endOf(source, node.key);
  if ((isMap(node) || isSeq(node)) && !node.flow) return endOf(source, node.items.at(-1));
  if (!isNode(node)) return undefined;
  const span = spanOfNode(node);
  return span.start + source.slice(span).trimEnd().length;
}

function linesAfter(source: SourceText, offset: number, indent: number, value: unknown): TextEdit {
  const lines = `\n${stringify(value, { lineWidth: 0 }).trimEnd()}`;
  return insertion(source.lineAround(offset).end, lines.replaceAll("\n", `\n${" ".repeat(indent)}`));
}

function inline(value: unknown): string {
  return stringify([value], { collectionStyle: "flow", lineWidth: 0 }).slice(1, -2).trim();
}

export function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}
