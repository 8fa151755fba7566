import { childAt, childOfType, childrenAt, type SyntaxNode } from "../source/parser";
import {
  bind,
  innerScope,
  spanOf,
  type CallExpression,
  type Entry,
  type Expression,
  type FunctionDefinition,
  type Program,
  type Scope,
} from "../source/program";
import { decodePythonString } from "./strings";

/** Reads Python expressions, and lists each call in the program. */
export class ExpressionReader {
  constructor(protected readonly program: Program) {}

  protected textOf(node: SyntaxNode | undefined): string {
    return node ? this.program.source.slice(node) : "";
  }

  read(node: SyntaxNode, scope: Scope): Expression {
    const span = spanOf(node);
    const unknown: Expression = { kind: "unknown", ...span };
    const read = (inner: SyntaxNode | undefined): Expression => (inner ? this.read(inner, scope) : unknown);
    const [first, second, third] = node.children;
    switch (node.type) {
      case "identifier":
      case "ellipsis":
        return { kind: "name", name: this.textOf(node), ...span };
      case "true":
      case "false":
        return { kind: "constant", value: node.type === "true", ...span };
      case "none":
        return { kind: "constant", value: null, ...span };
      case "integer":
      case "float":
      case "unary_operator": {
        const value = Number(this.textOf(node).replaceAll("_", ""));
        if (Number.isFinite(value)) return { kind: "constant", value, ...span };
        if (first?.type !== "-") return unknown;
        const zero: Expression = { kind: "constant", value: 0, ...span };
        return { kind: "binary", operator: "-", left: zero, right: read(second), ...span };
      }
      case "string":
        return this.string(node, scope);
      case "concatenated_string":
        return { kind: "template", parts: node.children.map(read), ...span };
      case "type":
      case "await":
      case "parenthesized_expression":
        return read(first);
      case "attribute":
      case "member_type":
        return { kind: "member", object: read(first), name: this.textOf(node.children.at(-1)), ...span };
      case "subscript":
        return { kind: "index", object: read(first), items: childrenAt(node, "subscript").map(read), ...span };
      case "generic_type":
        return { kind: "index", object: read(first), items: second?.children.map(read) ?? [], ...span };
      case "union_type":
        return { kind: "binary", operator: "|", left: read(first), right: read(second), ...span };
      case "binary_operator":
        return { kind: "binary", operator: second?.type ?? "", left: read(first), right: read(third), ...span };
      case "boolean_operator":
      case "conditional_expression": {
        const [left, , right] = node.children.map(read);
        if (!left || !right || second?.type === "and") return unknown;
        return { kind: "binary", operator: second?.type === "or" ? "||" : "?:", left, right, ...span };
      }
      case "as_pattern": {
        const value = read(first);
        if (second?.children[0]) this.bindTarget(second.children[0], value, scope, node.end);
        return value;
      }
      case "list":
      case "tuple":
      case "set":
      case "expression_list":
        return { kind: "list", items: node.children.map(read), ...span };
      case "list_splat":
      case "splat_type":
        return { kind: "spread", of: read(first), ...span };
      case "dictionary": {
        const entries = node.children.map((child) => this.entry(child, scope));
        const record: Expression = { kind: "record", entries, ...span };
        this.program.records.push({ record, scope });
        return record;
      }
      case "list_comprehension":
      case "generator_expression":
        return this.comprehension(node, scope);
      case "call":
        return this.call(node, scope);
      default:
        node.children.forEach(read);
        return unknown;
    }
  }

  /** The arguments of a call, or the bases of a class. */
  protected arguments(list: SyntaxNode | undefined, scope: Scope): Pick<CallExpression, "args" | "keywords"> {
    const nodes = list?.type === "generator_expression" ? [list] : (list?.children ?? []);
    const isKeyword = ({ type }: SyntaxNode): boolean => type === "keyword_argument" || type === "dictionary_splat";
    return {
      args: nodes.filter((node) => !isKeyword(node)).map((node) => this.read(node, scope)),
      keywords: nodes.filter(isKeyword).map((node) => this.entry(node, scope)),
    };
  }

  /** Gives the names of an assignment's or a loop's target their parts of `value`. */
  protected bindTarget(target: SyntaxNode, value: Expression, scope: Scope, from: number): void {
    if (target.type === "identifier") bind(scope, this.textOf(target), value, from);
    if (!/^(pattern_list|tuple_pattern|list_pattern)$/.test(target.type)) return;
    target.children.forEach((part, index) => {
      const items: Expression[] = [{ kind: "constant", value: index, ...spanOf(part) }];
      this.bindTarget(part, { kind: "index", object: value, items, ...spanOf(part) }, scope, from);
    });
  }

  private call(node: SyntaxNode, scope: Scope): Expression {
    const callee = this.read(node.children[0]!, scope);
    const passed = this.arguments(childAt(node, "arguments"), scope);
    if (callee.kind === "name" && callee.name === "dict" && passed.args.length === 0) {
      return { kind: "record", entries: passed.keywords, ...spanOf(node) };
    }
    const call: CallExpression = { kind: "call", callee, ...passed, ...spanOf(node) };
    this.program.calls.push({ call, scope });
    return call;
  }

  private entry(node: SyntaxNode, scope: Scope): Entry {
    const [first = node, value] = node.children;
    if (!value) return { value: first === node ? { kind: "unknown", ...spanOf(node) } : this.read(first, scope) };
    const key: Expression =
      node.type === "keyword_argument"
        ? { kind: "string", literal: decodePythonString(this.program.source.text, first, "r"), ...spanOf(first) }
        : this.read(first, scope);
    return { key, value: this.read(value, scope) };
  }

  private string(node: SyntaxNode, scope: Scope): Expression {
    const opening = this.textOf(childOfType(node, "string_start"));
    const closing = this.textOf(childOfType(node, "string_end")).length;
    // The grammar counts the backslashes that end a raw string as part of its closing quotes.
    const end = node.end - Math.min(closing, opening.replace(/^\w+/, "").length);
    const parts: Expression[] = [];
    let start = node.start + opening.length;
    const addText = (until: number): void => {
      const literal = decodePythonString(this.program.source.text, { start, end: until }, opening);
      parts.push({ kind: "string", literal, ...spanOf(node) });
    };
    for (const child of node.children.filter(({ type }) => type === "interpolation")) {
      addText(child.start);
      parts.push(child.children[0] ? this.read(child.children[0], scope) : { kind: "unknown", ...spanOf(child) });
      start = child.end;
    }
    addText(end);
    return parts.length === 1 ? parts[0]! : { kind: "template", parts, ...spanOf(node) };
  }

  /** `[f(x) for x in items]` is read as `[...items].map(x => f(x))`. */
  private comprehension(node: SyntaxNode, outer: Scope): Expression {
    const span = spanOf(node);
    const [body, clause, ...conditions] = node.children;
    const [target, items] = [childAt(clause, "left"), childAt(clause, "right")];
    if (!body || !target || !items) return { kind: "unknown", ...span };
    const iterable = this.read(items, outer);
    const scope = innerScope("loop", outer, iterable);
    this.bindTarget(target, { kind: "parameter", index: 0, ...spanOf(target) }, scope, node.start);
    const returns = [{ value: this.read(body, scope), scope }];
    if (conditions.length > 0) return { kind: "unknown", ...span };
    const place = { name: "", nameSpan: span, span, offset: node.start, outer, scope };
    const definition: FunctionDefinition = { ...place, decorators: [], parameters: [], returns };
    const object: Expression = { kind: "list", items: [{ kind: "spread", of: iterable, ...span }], ...span };
    const callee: Expression = { kind: "member", object, name: "map", ...span };
    return { kind: "call", callee, args: [{ kind: "function", definition, ...span }], keywords: [], ...span };
  }
}
