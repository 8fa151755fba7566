// YAML and JSON files that the source loads. Their strings keep their place, so a prompt is shown where it is written.
import { isAlias, isMap, isScalar, isSeq, type Document, type Scalar } from "yaml";
import { oncePerVersion, type SourceText } from "../../text/sourceText";
import { parseYaml, spanOfNode } from "../../text/yaml";
import { nameOf } from "../../files/paths";
import { recordOf, type Value } from "./values";

/** The data in a text that is the whole of a file. */
export function dataIn(text: Value | undefined): Value | undefined {
  if (text?.kind !== "text") return text?.kind === "unknown" ? text : undefined;
  const source = text.pieces[0]?.source;
  return source?.text === text.text ? dataOf(source) : undefined;
}

const dataOf = oncePerVersion((source): Value => {
  const { document, problem } = parseYaml(source.text);
  if (problem) return { kind: "unknown", written: `${nameOf(source.path)}, which does not parse` };
  return new NodeReader(document, source).read(document.contents);
});

class NodeReader {
  /** Aliases share a value, and one that leads to itself finds nothing. */
  private readonly values = new Map<unknown, Value>();

  constructor(
    private readonly document: Document,
    private readonly source: SourceText,
  ) {}

  read(written: unknown): Value {
    const node = isAlias(written) ? written.resolve(this.document) : written;
    if (!this.values.has(node)) {
      this.values.set(node, { kind: "constant", value: null });
      if (isScalar(node)) this.values.set(node, this.scalar(node));
      if (isSeq(node)) this.values.set(node, { kind: "list", items: node.items.map((item) => this.read(item)) });
      if (isMap(node)) this.values.set(node, this.record(node.items));
    }
    return this.values.get(node)!;
  }

  private record(pairs: { key: unknown; value: unknown }[]): Value {
    const own = pairs.map(({ key, value }) => [isScalar(key) ? key.source! : "", this.read(value)] as [string, Value]);
    const merged = own
      .flatMap(([key, value]) => (key !== "<<" ? [] : value.kind === "list" ? value.items.toReversed() : value))
      .flatMap((value) => (value.kind === "record" ? [...value.entries] : []));
    return recordOf([...merged, ...own.filter(([key]) => key !== "<<")]);
  }

  private scalar(node: Scalar): Value {
    const { value } = node;
    if (typeof value === "number" || typeof value === "boolean" || value === null) return { kind: "constant", value };
    const [text, { start, end }] = [node.source ?? "", spanOfNode(node)];
    // Folding and escapes move the characters, so only the two ends are known.
    const runs = [
      { index: 0, offset: start },
      { index: text.length, offset: start + this.source.slice({ start, end }).trimEnd().length },
    ];
    return { kind: "text", text, pieces: [{ literal: { text, runs }, source: this.source }], isRewritten: true };
  }
}
