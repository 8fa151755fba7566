// YAML and JSON files that the source loads. Their strings keep their place, so a prompt is shown where it is written.
import { isAlias, isMap, isScalar, isSeq, type Scalar } from "yaml";
import { oncePerVersion, type SourceText } from "../../text/sourceText";
import { parseYaml, spanOfNode } from "../../text/yaml";
import { nameOf } from "../../files/paths";
import { entriesOf, recordOf, type Value } from "./values";

/** The data in a text that is the whole of a file. */
export function dataIn(text: Value | undefined): Value | undefined {
  if (text?.kind !== "text") return text?.kind === "unknown" ? text : undefined;
  const source = text.pieces[0]?.source;
  return source?.text === text.text ? dataOf(source) : undefined;
}

const dataOf = oncePerVersion((source): Value => {
  const { document, problem } = parseYaml(source.text);
  if (problem) return { kind: "unknown", written: `${nameOf(source.path)}, which does not parse` };
  // Aliases share a value, and one that leads to itself finds nothing.
  const values = new Map<unknown, Value>();
  const read = (written: unknown): Value => {
    const node = isAlias(written) ? written.resolve(document) : written;
    if (!values.has(node)) {
      values.set(node, { kind: "constant", value: null });
      if (isScalar(node)) values.set(node, scalarOf(node, source));
      if (isSeq(node)) values.set(node, { kind: "list", items: node.items.map(read) });
      if (isMap(node))
        values.set(node, merged(node.items.map(({ key, value }) => [isScalar(key) ? key.source! : "", read(value)])));
    }
    return values.get(node)!;
  };
  return read(document.contents);
});

/** A mapping, with what its `<<` keys bring in. */
function merged(own: [string, Value][]): Value {
  const inherited = own
    .flatMap(([key, value]) => (key !== "<<" ? [] : value.kind === "list" ? value.items.toReversed() : value))
    .flatMap((value) => [...entriesOf(value)]);
  return recordOf([...inherited, ...own.filter(([key]) => key !== "<<")]);
}

function scalarOf(node: Scalar, source: SourceText): Value {
  const { value } = node;
  if (typeof value === "number" || typeof value === "boolean" || value === null) return { kind: "constant", value };
  const [text, { start, end }] = [node.source ?? "", spanOfNode(node)];
  // Folding and escapes move the characters, so only the two ends are known.
  const runs = [
    { index: 0, offset: start },
    { index: text.length, offset: start + source.slice({ start, end }).trimEnd().length },
  ];
  return { kind: "text", text, pieces: [{ literal: { text, runs }, source }], isRewritten: true };
}
