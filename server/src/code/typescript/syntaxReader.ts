import { childAt, childOfType, type SyntaxNode } from "../source/parser";
import {
  bind,
  bindAppended,
  bindGrown,
  innerScope,
  spanOf,
  type CallExpression,
  type ClassDefinition,
  type Definition,
  type Entry,
  type Expression,
  type FunctionDefinition,
  type Named,
  type Program,
  type Scope,
} from "../source/program";
import { commonEscape, decodeString, type Escapes } from "../source/stringLiteral";
import { readExport, readImport } from "./moduleSyntax";

interface Place {
  scope: Scope;
  holder?: Named;
  function?: FunctionDefinition;
  class?: ClassDefinition;
  /** In a `catch` clause, whose assignments and result only stand in for what failed. */
  isFallback?: boolean;
}

const TRANSPARENT =
  /^((parenthesized|as|satisfies|non_null|await)_expression|type_annotation|generic_type|computed_property_name)$/;
const NAME = /^(identifier|type_identifier|shorthand_property_identifier|meta_property|super)$/;
const BRANCHES = /^((if|while|for)_statement|switch_body)$/;
const FUNCTION = /^(arrow_function|method_definition|(generator_)?function(_declaration|_expression)?)$/;
const ESCAPES: Escapes = {
  pattern: /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|u\{[\da-fA-F]+\}|[^])/g,
  resolve: (escape) => commonEscape(escape) ?? escape.slice(1),
};

/** Fills a program from TypeScript or JavaScript. A block has no scope of its own here: later names hide earlier ones. */
export class SyntaxReader {
  constructor(private readonly program: Program) {}

  read(node: SyntaxNode, place: Place = { scope: this.program.scope }): Expression {
    const span = spanOf(node);
    const unknown: Expression = { kind: "unknown", ...span };
    const read = (inner: SyntaxNode | undefined): Expression => (inner ? this.read(inner, place) : unknown);
    const [first] = node.children;
    if (TRANSPARENT.test(node.type)) return read(first);
    if (NAME.test(node.type)) return { kind: "name", name: this.textOf(node), ...span };
    if (FUNCTION.test(node.type)) return this.function(node, place);
    switch (node.type) {
      case "true":
      case "false":
        return { kind: "constant", value: node.type === "true", ...span };
      case "null":
      case "undefined":
        return { kind: "constant", value: node.type === "null" ? null : undefined, ...span };
      case "number":
      case "unary_expression": {
        const value = Number(this.textOf(node).replaceAll("_", ""));
        return Number.isFinite(value) ? { kind: "constant", value, ...span } : unknown;
      }
      case "string":
      case "template_string":
        return this.string(node, place, false);
      case "property_identifier":
        return { kind: "string", literal: decodeString(this.program.source.text, node, ESCAPES), ...span };
      case "regex":
        return { kind: "regex", pattern: this.textOf(first), ...span };
      case "this":
        return place.class ? { kind: "self", definition: place.class, ...span } : unknown;
      case "member_expression":
      case "nested_type_identifier":
        return { kind: "member", object: read(first), name: this.textOf(node.children.at(-1)), ...span };
      case "subscript_expression":
        return { kind: "index", object: read(first), items: [read(childAt(node, "index"))], ...span };
      case "binary_expression": {
        const operator = childAt(node, "operator")?.type ?? "";
        return { kind: "binary", operator, left: read(first), right: read(childAt(node, "right")), ...span };
      }
      case "ternary_expression": {
        const [, left = unknown, right = unknown] = node.children.map(read);
        return { kind: "binary", operator: "?:", left, right, ...span };
      }
      case "array":
        return { kind: "list", items: node.children.map(read), ...span };
      case "spread_element":
        return { kind: "spread", of: read(first), ...span };
      case "object": {
        const entries = node.children.map((child) => this.entry(child, place));
        const record: Expression = { kind: "record", entries, ...span };
        this.program.records.push({ record, scope: place.scope, holder: place.holder });
        return record;
      }
      case "call_expression":
      case "new_expression":
        return this.call(node, place);
      case "class":
      case "class_declaration":
      case "abstract_class_declaration":
        return this.class(node, place);
      default:
        this.statement(node, place);
        return unknown;
    }
  }

  private statement(node: SyntaxNode, place: Place): void {
    const { scope } = place;
    const [first = node] = node.children;
    switch (node.type) {
      case "import_statement":
        return readImport(node, this.program);
      case "export_statement":
        return readExport(node, this.program, (inner) => this.read(inner, place));
      case "variable_declarator":
      case "public_field_definition":
      case "assignment_expression":
      case "augmented_assignment_expression":
        return this.assignment(node, place);
      case "enum_declaration":
        return bind(scope, this.textOf(first), this.enum(node, place), node.end);
      case "catch_clause":
        return node.children.forEach((child) => this.read(child, { ...place, isFallback: true }));
      case "return_statement":
        if (place.isFallback && place.function?.returns.length) return void this.read({ ...node, type: "" }, place);
        return void place.function?.returns.push({
          value: this.read(first === node ? { ...node, type: "undefined" } : first, place),
          scope,
        });
      case "for_in_statement": {
        const [target, items, body] = ["left", "right", "body"].map((field) => childAt(node, field));
        if (!target || !items || !body) return;
        const loop = innerScope("loop", scope, this.read(items, place));
        this.bindPattern(target, { kind: "parameter", index: 0, ...spanOf(target) }, loop, node.start);
        this.read(body, { ...place, scope: loop });
        return bindGrown(loop, node);
      }
      default:
        if (BRANCHES.test(node.type))
          scope.branches.push(...node.children.filter(({ field }) => field !== "condition").map(spanOf));
        for (const child of node.children) this.read(child, place);
    }
  }

  private assignment(node: SyntaxNode, place: Place): void {
    const target = childAt(node, "name") ?? childAt(node, "left");
    const right = childAt(node, "value") ?? childAt(node, "right");
    if (!target) return;
    if (place.isFallback && right && node.type === "assignment_expression") return void this.read(right, place);
    const name = childAt(target, "property") ?? target;
    const type = childAt(node, "type");
    let value: Expression = right
      ? this.read(right, { ...place, holder: this.named(name) })
      : { kind: "parameter", index: -1, type: type && this.read(type, place), ...spanOf(target) };
    const operator = childAt(node, "operator")?.type.slice(0, -1);
    if (operator) value = { kind: "binary", operator, left: this.read(target, place), right: value, ...spanOf(node) };
    if (childAt(target, "object")?.type === "this")
      place.class?.assigned.set(this.textOf(name), { value, scope: place.scope });
    else if (right || node.type === "variable_declarator") this.bindPattern(target, value, place.scope, node.end);
  }

  private bindPattern(pattern: SyntaxNode, value: Expression, scope: Scope, from: number): void {
    if (/^(property_)?identifier$/.test(pattern.type)) return bind(scope, this.textOf(pattern), value, from);
    pattern.children.forEach((child, index) => {
      const part = childAt(child, "left") ?? child;
      const span = spanOf(part);
      if (pattern.type === "array_pattern") {
        const items: Expression[] = [{ kind: "constant", value: index, ...span }];
        this.bindPattern(part, { kind: "index", object: value, items, ...span }, scope, from);
      } else if (pattern.type === "object_pattern") {
        const name = this.textOf(childAt(part, "key") ?? part);
        const member: Expression = { kind: "member", object: value, name, ...span };
        this.bindPattern(childAt(part, "value") ?? { ...part, type: "identifier" }, member, scope, from);
      }
    });
  }

  private entry(node: SyntaxNode, place: Place): Entry {
    const key = childAt(node, "key") ?? childAt(node, "name");
    if (key) {
      const value = this.read(childAt(node, "value") ?? node, { ...place, holder: this.named(key) });
      return { key: this.read(key, place), value };
    }
    const value = this.read(node, place);
    if (value.kind === "spread") return { value: value.of };
    return { key: value.kind === "name" ? this.read({ ...node, type: "property_identifier" }, place) : value, value };
  }

  private enum(node: SyntaxNode, place: Place): Expression {
    let next = 0;
    const entries = (childAt(node, "body")?.children ?? []).map((member): Entry => {
      const written = childAt(member, "value");
      const value: Expression = written
        ? this.read(written, place)
        : { kind: "constant", value: next, ...spanOf(member) };
      if (value.kind === "constant") next = Number(value.value) + 1;
      return { key: this.read(childAt(member, "name") ?? member, place), value };
    });
    return { kind: "record", entries, ...spanOf(node) };
  }

  private call(node: SyntaxNode, place: Place): Expression {
    const [target, list] = [node.children[0], childAt(node, "arguments")];
    if (!target) return { kind: "unknown", ...spanOf(node) };
    if (list?.type === "template_string" && this.textOf(target) === "String.raw") return this.string(list, place, true);
    const callee = this.read(target, place);
    const nodes = list?.type === "template_string" ? [list] : (list?.children ?? []);
    const args = nodes.map((each) => this.read(each, place));
    const [first] = args;
    if (first?.kind === "string" && /^(require|import)$/.test(callee.kind === "name" ? callee.name : target.type)) {
      return { kind: "import", specifier: first.literal.text, ...spanOf(node) };
    }
    if (callee.kind === "member" && /^(forEach|map)$/.test(callee.name) && first?.kind === "function") {
      first.definition.scope.iterable = callee.object;
    }
    const call: CallExpression = { kind: "call", callee, args, keywords: [], ...spanOf(node) };
    this.program.calls.push({ call, scope: place.scope, holder: place.holder });
    bindAppended(place.scope, call, ["push"]);
    return call;
  }

  private string(node: SyntaxNode, place: Place, isRaw: boolean): Expression {
    const parts: Expression[] = [];
    let start = node.start + 1;
    const addText = (end: number): void => {
      const literal = decodeString(this.program.source.text, { start, end }, isRaw ? undefined : ESCAPES);
      parts.push({ kind: "string", literal, ...spanOf(node) });
    };
    for (const child of node.children.filter(({ type }) => type === "template_substitution")) {
      addText(child.start);
      parts.push(this.read(child.children[0] ?? child, place));
      start = child.end;
    }
    addText(node.end - 1);
    return parts.length === 1 ? parts[0]! : { kind: "template", parts, ...spanOf(node) };
  }

  private function(node: SyntaxNode, place: Place): Expression {
    const definition: FunctionDefinition = { ...this.definition(node, "function", place), parameters: [], returns: [] };
    const { scope, name, nameSpan } = definition;
    const parameters =
      childAt(node, "parameters")?.children ?? node.children.filter(({ field }) => field === "parameter");
    parameters.forEach((parameter, index) => {
      const [type, fallback] = ["type", "value"]
        .map((field) => childAt(parameter, field))
        .map((each) => each && this.read(each, place));
      const pattern = childAt(parameter, "pattern") ?? parameter;
      const value: Expression = { kind: "parameter", index, type, fallback, ...spanOf(pattern) };
      this.bindPattern(pattern, value, scope, node.start);
      if (name === "constructor") place.class?.assigned.set(this.textOf(pattern), { value, scope });
    });
    const expression: Expression = { kind: "function", definition, ...spanOf(node) };
    if (node.type.endsWith("_declaration")) bind(place.scope, name, expression, node.end);
    if (node.type === "method_definition" && place.scope.kind === "class") {
      const isGetter = /\bget\s+$/.test(this.program.source.text.slice(node.start, nameSpan.start));
      const called: Expression = { kind: "call", callee: expression, args: [], keywords: [], ...spanOf(node) };
      bind(place.scope, name, isGetter ? called : expression, node.end);
    }
    const body = childAt(node, "body");
    const holder = name ? { name, span: nameSpan } : place.holder;
    if (holder) this.program.functions.push({ ...definition, name: holder.name });
    const value = body && this.read(body, { scope, holder, function: definition, class: place.class });
    if (value && body.type !== "statement_block") definition.returns.push({ value, scope });
    return expression;
  }

  private class(node: SyntaxNode, place: Place): Expression {
    const base = childAt(childOfType(childOfType(node, "class_heritage"), "extends_clause"), "value");
    const bases = base ? [this.read(base, place)] : [];
    const common = this.definition(node, "class", place);
    const definition: ClassDefinition = { ...common, bases, keywords: [], fields: [], assigned: new Map() };
    this.program.classes.push(definition);
    const expression: Expression = { kind: "class", definition, ...spanOf(node) };
    if (definition.name) bind(place.scope, definition.name, expression, node.end);
    for (const member of childAt(node, "body")?.children ?? [])
      this.read(member, { scope: definition.scope, class: definition });
    return expression;
  }

  private definition(node: SyntaxNode, kind: "function" | "class", { scope: outer }: Place): Definition {
    const name = childAt(node, "name");
    const place = { span: spanOf(node), offset: node.start, outer, scope: innerScope(kind, outer) };
    return { name: this.textOf(name), nameSpan: spanOf(name ?? node), decorators: [], ...place };
  }

  private named(node: SyntaxNode): Named | undefined {
    const name = this.textOf(node).replace(/^["']|["']$/g, "");
    return /^[\p{L}\p{N}_$.-]+$/u.test(name) ? { name, span: spanOf(node) } : undefined;
  }

  private textOf(node: SyntaxNode | undefined): string {
    return node ? this.program.source.slice(node) : "";
  }
}
