import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isScalar, Lexer, stringify, type Node, type Pair, type YAMLMap } from "yaml";
import { isObject } from "../../../shared/src/objects";
import type { Settings } from "../../../shared/src/settingsTree";
import { InputError } from "../errors";
import { insertion, nestedIn } from "../fixes/yamlEdit";
import type { SourceText, Span, TextEdit } from "./sourceText";
import { parseYaml, spanOfNode } from "./yaml";

/**
 * The YAML or JSON file changed to hold `wanted`. Only the values that differ are touched, and every comment stays.
 * A `yaml` Document would reformat the whole file, and drop the comments of a key that it removes.
 */
export function rewriteYaml(source: SourceText, wanted: Settings): SourceText {
  const json = /\.json$/i.test(source.path) || /^\s*\{\s*"/.test(source.text);
  const before = parseYaml(source.text);
  if (before.problem) throw new InputError(`${source.path} does not parse: ${before.problem.message}`);

  let rewritten = source;
  for (const change of differences(before.value ?? {}, wanted)) {
    rewritten = rewritten.withEdits(new Rewriter(rewritten, json).editsFor(change));
  }
  const after = parseYaml(rewritten.text);
  if (after.problem || !isDeepStrictEqual(after.value ?? {}, wanted)) {
    throw new InputError(
      `${source.path} cannot take this change without others, as when an anchor shares the value. Make it in the file.`,
    );
  }
  return rewritten;
}

interface Change {
  path: string[];
  /** Undefined removes the key. */
  value: unknown;
}

/** Additions come first, so that no block mapping is ever left empty, which YAML reads as null. */
function* differences(from: unknown, to: unknown, path: string[] = []): Generator<Change> {
  if (isDeepStrictEqual(from, to)) return;
  if (isObject(from) && isObject(to) && (path.length === 0 || Object.keys(to).length > 0)) {
    for (const key of Object.keys({ ...to, ...from })) yield* differences(from[key], to[key], [...path, key]);
  } else {
    yield { path, value: to };
  }
}

class Rewriter {
  constructor(
    private readonly source: SourceText,
    private readonly json: boolean,
  ) {}

  editsFor({ path, value }: Change): TextEdit[] {
    let node: unknown = parseYaml(this.source.text).document.contents;
    for (const [depth, key] of path.entries()) {
      if (!isMap(node)) return depth === 0 ? [this.fillEmptyFile(nestedIn(path, value))] : [];
      const pair = node.items.find((item) => isScalar(item.key) && String(item.key.value) === key);
      if (!pair) return value === undefined ? [] : [this.add(node, key, nestedIn(path.slice(depth + 1), value))];
      if (depth === path.length - 1) return value === undefined ? this.remove(node, pair) : this.replace(pair, value);
      node = pair.value;
    }
    return [];
  }

  private fillEmptyFile(value: unknown): TextEdit {
    const { text } = this.source;
    const body = this.json ? `${JSON.stringify(value, null, 2)}\n` : stringify(value);
    return { start: text.length, end: text.length, text: (text === "" || text.endsWith("\n") ? "" : "\n") + body };
  }

  private add(map: YAMLMap, key: string, value: unknown): TextEdit {
    const last = map.items.at(-1);
    const entry = `${this.inline(key)}: ${this.inline(value)}`;
    if (!last) return insertion(spanOfNode(map).start + 1, entry);
    const { start, end } = this.spanOf(last);
    const indent = " ".repeat(this.source.positionAt(start).character);
    if (map.flow) return insertion(end, this.before(start).trim() === "" ? `,\n${indent}${entry}` : `, ${entry}`);
    const lines = stringify({ [key]: value }).trimEnd();
    return insertion(this.source.lineAround(end).end, `\n${lines}`.replaceAll("\n", `\n${indent}`));
  }

  private replace(pair: Pair, value: unknown): TextEdit[] {
    const whole = this.spanOf(pair);
    const old = { start: spanOfNode(pair.key as Node).end, end: whole.end };
    const gap = /^\s*: +(?=[^\s#])/.exec(this.source.slice(old))?.[0] ?? ": ";
    // A key with no value ends at its colon.
    if (old.start === old.end && this.source.text[old.end] === ":") old.end++;
    return [...this.commentsMovedAbove(whole), { ...old, text: gap + this.inline(value) }];
  }

  private remove(map: YAMLMap, pair: Pair): TextEdit[] {
    const span = this.spanOf(pair);
    if (map.flow) {
      const index = map.items.indexOf(pair);
      const [previous, next] = [map.items[index - 1], map.items[index + 1]];
      if (next) span.end = this.spanOf(next).start;
      else if (previous) span.start = this.spanOf(previous).end;
      return [...this.commentsMovedAbove(span), { ...span, text: "" }];
    }
    const lines = { start: this.source.lineAround(span.start).start, end: this.source.lineAround(span.end).end };
    // A comment means little without its setting, so the two stay together, switched off.
    if (this.commentsIn({ start: span.start, end: lines.end }).length > 0) {
      const indent = this.before(span.start);
      return [{ ...lines, text: this.source.slice(lines).replace(new RegExp(`^(?:${indent})?`, "gm"), `${indent}# `) }];
    }
    return [{ start: lines.start, end: Math.min(lines.end + 1, this.source.text.length), text: "" }];
  }

  private commentsMovedAbove(span: Span): TextEdit[] {
    const indent = /^ */.exec(this.before(span.start))![0];
    const lineStart = this.source.lineAround(span.start).start;
    return this.commentsIn(span).map((comment) => insertion(lineStart, `${indent}${comment}\n`));
  }

  private commentsIn({ start, end }: Span): string[] {
    const comments: string[] = [];
    let offset = 0;
    for (const token of new Lexer().lex(this.source.text)) {
      // The lexer also yields control characters that are not in the text.
      if (!this.source.text.startsWith(token, offset)) continue;
      if (token.startsWith("#") && offset >= start && offset < end) comments.push(token);
      offset += token.length;
    }
    return comments;
  }

  /** From a pair's key to the last character of its value, without the comments that follow. */
  private spanOf({ key, value }: Pair): Span {
    const keySpan = spanOfNode(key as Node);
    return { start: keySpan.start, end: this.endOf(value) ?? keySpan.end };
  }

  private endOf(node: unknown): number | undefined {
    if (!isNode(node)) return undefined;
    const last: unknown = "items" in node && !node.flow ? node.items.at(-1) : undefined;
    if (last) return isNode(last) ? this.endOf(last) : this.spanOf(last as Pair).end;
    const span = spanOfNode(node);
    return span.start === span.end ? undefined : span.start + this.source.slice(span).trimEnd().length;
  }

  private before(offset: number): string {
    return this.source.slice({ start: this.source.lineAround(offset).start, end: offset });
  }

  /** Written as an item of a flow sequence, so that it is quoted enough for any place. */
  private inline(value: unknown): string {
    if (this.json) return JSON.stringify(value);
    return stringify([value], { collectionStyle: "flow", lineWidth: 0, doubleQuotedAsJSON: true }).slice(1, -2).trim();
  }
}
