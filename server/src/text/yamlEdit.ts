import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isPair, isScalar, isSeq, Lexer, stringify } from "yaml";
import type { Node, Pair, YAMLMap, YAMLSeq } from "yaml";
import { isObject } from "../../../shared/src/objects";
import { InputError } from "../errors";
import { insertion, type SourceText, type Span, type TextEdit } from "./sourceText";
import { parseYaml, spanOfNode } from "./yaml";
import { asJson } from "../../../shared/src/format";

/**
 * The YAML or JSON file changed to hold `wanted`. Only the values that differ are touched, and no comment is
 * lost. A `yaml` Document would reformat the whole file. Throws `InputError` where other values would change too.
 */
export function rewriteYaml(source: SourceText, wanted: object): SourceText {
  const json = /\.json$/i.test(source.path) || /^\s*\{\s*"/.test(source.text);
  const before = parseYaml(source.text);
  if (before.problem) throw new InputError(`${source.path} does not parse: ${before.problem.message}`);

  let rewritten = source;
  for (const difference of differences(before.value ?? {}, wanted)) {
    rewritten = rewritten.withEdits(new Rewriter(rewritten, json).editsFor(difference));
  }
  const after = parseYaml(rewritten.text);
  if (after.problem || !isDeepStrictEqual(after.value ?? {}, wanted)) {
    throw new InputError(
      `${source.path} cannot take this change without others, as when an anchor or alias shares the value. Make it in the file.`,
    );
  }
  return rewritten;
}

interface Difference {
  /** Keys, and indexes of lists. */
  path: (string | number)[];
  /** Undefined removes the key. */
  value: unknown;
}

/** Additions come first, so that no block mapping is ever left empty, which YAML reads as null. */
function* differences(from: unknown, to: unknown, path: Difference["path"] = []): Generator<Difference> {
  if (isDeepStrictEqual(from, to)) return;
  if (isFilled(to) && isObject(from)) {
    for (const key of Object.keys({ ...to, ...from })) yield* differences(from[key], to[key], [...path, key]);
  } else if (Array.isArray(from) && Array.isArray(to) && keepsItsItems(from, to)) {
    for (const [index, item] of to.entries()) yield* differences(from[index], item, [...path, index]);
  } else if (path.length > 0) {
    yield { path, value: to };
  } else {
    for (const key of Object.keys(from as object)) yield { path: [key], value: undefined };
  }
}

function isFilled(value: unknown): value is Record<string, unknown> {
  return isObject(value) && Object.keys(value).length > 0;
}

/** Otherwise the list is written anew, so that no comment comes to stand beside another item. */
function keepsItsItems(from: unknown[], to: unknown[]): boolean {
  return from.every((item, index) => isDeepStrictEqual(item, to[index]) || (isObject(item) && isFilled(to[index])));
}

class Rewriter {
  constructor(
    private readonly source: SourceText,
    private readonly json: boolean,
  ) {}

  editsFor({ path, value }: Difference): TextEdit[] {
    let node: unknown = parseYaml(this.source.text).document.contents;
    for (const [depth, step] of path.entries()) {
      if (!isMap(node) && !isSeq(node)) return depth === 0 ? [this.fillEmptyFile({ [step]: value })] : [];
      const item = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
        : node.items[Number(step)];
      if (!item) return value === undefined ? [] : [this.add(node, isMap(node) ? { [step]: value } : [value])];
      if (depth === path.length - 1 && isMap(node) && isPair(item)) {
        return value === undefined ? this.remove(node, item) : this.replace(node, item, value);
      }
      node = isPair(item) ? item.value : item;
    }
    return [];
  }

  private fillEmptyFile(value: unknown): TextEdit {
    const { text } = this.source;
    const body = this.json ? asJson(value) : stringify(value, { lineWidth: 0 });
    return insertion(text.length, (text === "" || text.endsWith("\n") ? "" : "\n") + body);
  }

  /** `entry` is a mapping or a list of one item. */
  private add(collection: YAMLMap | YAMLSeq, entry: object): TextEdit {
    const [[key, value]] = Object.entries(entry) as [[string, unknown]];
    const text = (isMap(collection) ? `${this.inline(key)}: ` : "") + this.inline(value);
    const last: unknown = collection.items.at(-1);
    if (!last) return insertion(spanOfNode(collection).start + 1, text);
    const end = this.endOf(last) ?? spanOfNode(last as Node).end;
    const { start } = isPair(last) ? this.spanOf(last) : spanOfNode(collection.flow ? (last as Node) : collection);
    const indent = " ".repeat(this.source.positionAt(start).character);
    if (!collection.flow) return this.linesAfter(end, indent, entry);
    return insertion(end, this.before(start).trim() === "" ? `,\n${indent}${text}` : `, ${text}`);
  }

  private linesAfter(offset: number, indent: string, value: unknown): TextEdit {
    const lines = `\n${stringify(value, { lineWidth: 0 }).trimEnd()}`;
    return insertion(this.source.lineAround(offset).end, lines.replaceAll("\n", `\n${indent}`));
  }

  private replace(map: YAMLMap, pair: Pair, value: unknown): TextEdit[] {
    const whole = this.spanOf(pair);
    const isBlock = !map.flow && (isFilled(value) || (Array.isArray(value) && value.length > 0));
    if (isBlock && this.endOf(pair.value) === undefined) {
      return [this.linesAfter(whole.end, " ".repeat(this.before(whole.start).length + 2), value)];
    }
    const old = { start: spanOfNode(pair.key as Node).end, end: whole.end };
    const gap = /^\s*: +(?=[^\s#])/.exec(this.source.slice(old))?.[0] ?? ": ";
    // A key with no value ends at its colon.
    if (old.start === old.end && this.source.text[old.end] === ":") old.end++;
    const quote = /^\s*:\s+(["'])/.exec(this.source.slice(old))?.[1];
    const text =
      quote && typeof value === "string" && /^[\w ./-]*$/.test(value) ? quote + value + quote : this.inline(value);
    return [...this.commentsMovedAbove(whole), { ...old, text: gap + text }];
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
    if (this.isExplainedAbove(lines.start) || this.commentsIn({ start: span.start, end: lines.end }).length > 0) {
      const indent = this.before(span.start);
      return [{ ...lines, text: this.source.slice(lines).replace(new RegExp(`^(?:${indent})?`, "gm"), `${indent}# `) }];
    }
    return [{ start: lines.start, end: Math.min(lines.end + 1, this.source.text.length), text: "" }];
  }

  /** A setting that is switched off explains nothing. */
  private isExplainedAbove(lineStart: number): boolean {
    const above = lineStart > 0 ? this.source.slice(this.source.lineAround(lineStart - 1)) : "";
    return /^ *#(?! *(?:[a-z][\w*-]*|".*"):)/.test(above);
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
    if (isPair(node)) return this.spanOf(node).end;
    if (!isNode(node)) return undefined;
    const last: unknown = "items" in node && !node.flow ? node.items.at(-1) : undefined;
    if (last) return this.endOf(last);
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
