import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  parseDocument,
  Parser,
  visit,
  type Document,
  type Node,
  type YAMLError,
} from "yaml";
import { isFirstSight } from "../../../shared/src/collections";
import { causeOf } from "../errors";
import type { Span } from "./sourceText";

const MAX_YAML_CHARS = 1024 * 1024;
const DEEPEST_NESTING = 200;
const TOO_DEEP = "The YAML is nested too deeply";

export interface Problem {
  message: string;
  span: Span;
  /** The message already says what to do. */
  hasAdvice?: boolean;
}

export interface ParsedYaml {
  document: Document.Parsed;
  /** What could be read, even past a problem. */
  value: unknown;
  problem?: Problem;
}

/** Never throws: broken syntax, alias bombs and runaway nesting all come back as `problem`. */
export function parseYaml(text: string): ParsedYaml {
  const unusable = (message: string): ParsedYaml => ({
    document: parseDocument(""),
    value: undefined,
    problem: { message, span: { start: 0, end: 0 } },
  });
  if (text.length > MAX_YAML_CHARS) return unusable("The YAML is larger than the limit of 1 MiB");
  if (nestsTooDeeply(text)) return unusable(TOO_DEEP);
  try {
    // The parser's own test for repeated keys takes quadratic time.
    const document = parseDocument(text, { prettyErrors: false, logLevel: "error", merge: true, uniqueKeys: false });
    const [error] = document.errors;
    if (error?.code === "RESOURCE_EXHAUSTION") return unusable(TOO_DEEP);
    const problem = error ? explained(error) : repeatedKey(document);
    const stray = text.includes("*") ? strayAlias(document) : undefined;
    // What follows a stray alias is misread, so an error there is only its symptom.
    const first = stray && problem && problem.span.start < stray.span.start ? problem : stray;
    if (first) return { document, value: undefined, problem: first };
    return { document, value: document.toJS({ maxAliasCount: 1000 }), problem };
  } catch (error) {
    return unusable(error instanceof RangeError ? TOO_DEEP : causeOf(error));
  }
}

/** The parser recurses, and a stack that overflows inside a regular expression ends the process. */
function nestsTooDeeply(text: string): boolean {
  // Each level takes one of these, so most texts need no second parse.
  if (text.split(/[-?:]\s|[[{]/, DEEPEST_NESTING).length < DEEPEST_NESTING) return false;
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > DEEPEST_NESTING) return true;
  }
  return false;
}

function repeatedKey(document: Document): Problem | undefined {
  let problem: Problem | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      const repeat = items.find(({ key }) => isScalar(key) && !isFirstSight(seen, key.value));
      const message = "This key is already set above, and keys must be unique: remove one of the two";
      if (repeat) problem ??= { message, span: spanOfNode(repeat.key as Node), hasAdvice: true };
    },
  });
  return problem;
}

/** Common slips, by the parser's words for them. */
const YAML_SLIPS: [cause: RegExp, advice: string][] = [
  [
    /^Source contains multiple documents/,
    'A second "---" starts another YAML document, which is not read: remove that line',
  ],
  [/^Tabs are not allowed/, "YAML allows no tab in an indent: use spaces"],
  [
    /^Implicit (?:map )?keys need/,
    'This line is neither "key: value" nor indented: put a space after the colon, or indent it to continue the line above',
  ],
];

function explained({ message, pos: [start, end] }: YAMLError): Problem {
  const advice = YAML_SLIPS.find(([cause]) => cause.test(message))?.[1];
  return { message: advice ?? message, span: { start, end }, hasAdvice: advice !== undefined };
}

/** An unquoted glob or `**bold**` is an alias of an anchor that is not there. */
function strayAlias(document: Document): Problem | undefined {
  const message = "An unquoted * starts an alias, so put this text in quotes";
  const anchors = new Set<string | undefined>();
  let problem: Problem | undefined;
  visit(document, {
    Node(_, node) {
      if (!isAlias(node)) anchors.add(node.anchor);
      else if (!anchors.has(node.source)) problem ??= { message, span: spanOfNode(node), hasAdvice: true };
    },
  });
  return problem;
}

/** The key and value nodes at `path`, or at as much of it as the document has. */
export function nodesAt(document: Document, path: readonly PropertyKey[]): { key?: Node; value?: Node } {
  let found: { key?: unknown; value?: unknown } = { value: document.contents };
  for (const step of path) {
    const parent = isAlias(found.value) ? found.value.resolve(document) : found.value;
    const next = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === step)
      : isSeq(parent) && { value: parent.items[Number(step)] };
    if (!next) break;
    found = next;
  }
  return { key: isNode(found.key) ? found.key : undefined, value: isNode(found.value) ? found.value : undefined };
}

export function spanOfNode(node: Node | undefined): Span {
  const [start, end] = node?.range ?? [0, 0];
  return { start, end };
}

export interface KeyPath {
  /** The keys and indexes that lead to the scalar, ending in its own key. */
  path: PropertyKey[];
  isKey: boolean;
  /** The keys of the mapping that holds it. */
  siblings: string[];
}

/** Where the scalar at an offset stands in the document. */
export function keyPathAt(text: string, offset: number): KeyPath | undefined {
  const holdsOffset = (node: unknown): boolean =>
    isScalar(node) && !!node.range && node.range[0] <= offset && offset <= node.range[1];
  const search = (node: unknown, path: PropertyKey[], siblings: string[]): KeyPath | undefined => {
    if (holdsOffset(node)) return { path, isKey: false, siblings };
    if (isSeq(node)) return node.items.map((item, index) => search(item, [...path, index], [])).find(Boolean);
    if (!isMap(node)) return undefined;
    const keys = node.items.map(({ key }) => (isScalar(key) ? String(key.value) : ""));
    return node.items
      .map(({ key, value }, index) => {
        const inner = [...path, keys[index]!];
        return holdsOffset(key) ? { path: inner, isKey: true, siblings: keys } : search(value, inner, []);
      })
      .find(Boolean);
  };
  return search(parseYaml(text).document.contents, [], []);
}
