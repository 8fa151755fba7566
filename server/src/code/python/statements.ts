import { childAt, childOfType, childrenAt, hasErrorNode, type SyntaxNode } from "../source/parser";
import {
  bind,
  bindAppended,
  bindGrown,
  innerScope,
  spanOf,
  type ClassDefinition,
  type Definition,
  type Expression,
  type FunctionDefinition,
  type Scope,
  type Variable,
} from "../source/program";
import { ExpressionReader } from "./expressions";

interface Place {
  scope: Scope;
  function?: FunctionDefinition;
  class?: ClassDefinition;
  /** In an `except` clause, whose names and results only stand in for what failed. */
  isFallback?: boolean;
}

const BRANCHES = /^((if|while)_statement|(elif|else|case)_clause)$/;
const HOLDS_STATEMENTS = /^(module|block|ERROR|(if|try|with|while|match)_statement|(elif|else|finally|case)_clause)$/;

/** Fills a program with the names, functions and classes of Python statements. */
export class StatementReader extends ExpressionReader {
  readStatement(node: SyntaxNode, place: Place = { scope: this.program.scope }): void {
    const { scope } = place;
    switch (node.type) {
      case "import_statement":
      case "import_from_statement":
        return this.readImport(node, place);
      case "decorated_definition":
      case "function_definition":
      case "class_definition":
        return this.readDefinition(node, place);
      case "expression_statement":
        return node.children.forEach((child) => this.readStatement(child, place));
      case "assignment":
      case "augmented_assignment":
        return void this.readAssignment(node, place);
      case "type_alias_statement": {
        const [name, type] = node.children;
        if (!type) return;
        const callee: Expression = { kind: "name", name: "TypeAliasType", ...spanOf(node) };
        const args = [stringAt(node, this.textOf(name)), this.read(type, scope)];
        return this.bind(place, this.textOf(name), { kind: "call", callee, args, keywords: [], ...spanOf(node) }, node);
      }
      case "return_statement": {
        const value = this.read(node.children[0] ?? node, scope);
        if (place.isFallback && place.function?.returns.length) return;
        return void place.function?.returns.push({ value, scope });
      }
      case "for_statement": {
        const [target, items, ...blocks] = node.children;
        if (!target || !items) return;
        const loop = innerScope("loop", scope, this.read(items, scope));
        this.bindTarget(target, { kind: "parameter", index: 0, ...spanOf(target) }, loop, node.start);
        for (const block of blocks) this.readStatement(block, { ...place, scope: loop });
        return bindGrown(loop, node);
      }
      case "except_clause":
        return node.children.forEach((child) => this.readStatement(child, { ...place, isFallback: true }));
      default: {
        if (BRANCHES.test(node.type))
          scope.branches.push(...node.children.filter(({ type }) => type === "block").map(spanOf));
        if (HOLDS_STATEMENTS.test(node.type)) return node.children.forEach((child) => this.readStatement(child, place));
        const expression = this.read(node, scope);
        if (expression.kind === "call") bindAppended(scope, expression, ["append", "extend"]);
      }
    }
  }

  private readImport(node: SyntaxNode, place: Place): void {
    const from = childAt(node, "module_name");
    const moduleNamed = (specifier: string): Expression => ({ kind: "import", specifier, ...spanOf(node) });
    if (childOfType(node, "wildcard_import")) this.program.wildcards.push(this.textOf(from));
    for (const imported of childrenAt(node, "name")) {
      const alias = this.textOf(childAt(imported, "alias"));
      const path = this.textOf(childAt(imported, "name") ?? imported);
      const name = alias ? path : path.split(".")[0]!;
      const value: Expression = from
        ? { kind: "member", object: moduleNamed(this.textOf(from)), name, ...spanOf(imported) }
        : moduleNamed(name);
      this.bind(place, alias || name, value, node);
    }
  }

  private readAssignment(node: SyntaxNode, place: Place): Expression | undefined {
    const { scope } = place;
    const [target, annotation, right] = ["left", "type", "right"].map((field) => childAt(node, field));
    if (!target) return undefined;
    let value = right?.type === "assignment" ? this.readAssignment(right, place) : right && this.read(right, scope);
    const operator = childAt(node, "operator")?.type.slice(0, -1);
    if (value && operator) {
      value = { kind: "binary", operator, left: this.read(target, scope), right: value, ...spanOf(node) };
    }
    const name = this.textOf(target);
    const last = this.program.calls.at(-1);
    if (last && last.call === value) last.holder = { name: name.replace(/^self\./, ""), span: spanOf(target) };
    if (place.class?.scope === scope) {
      if (/^(enum\.)?auto\(\)$/.test(this.textOf(right))) value = this.automaticValue(name, place.class, node);
      if (annotation) place.class.fields.push({ name, type: this.read(annotation, scope), value });
    }
    if (!value || (place.isFallback && scope.bindings.has(name))) return value;
    if (/^self\.\w+$/.test(name)) place.class?.assigned.set(name.slice("self.".length), { value, scope });
    else this.bindTarget(target, value, scope, node.end);
    return value;
  }

  /** What `auto()` gives a member of an enum. */
  private automaticValue(name: string, { bases, scope }: ClassDefinition, node: SyntaxNode): Expression {
    const written = bases.map((base) => this.program.source.slice(base));
    const position = scope.bindings.size + 1;
    if (written.some((base) => base.endsWith("StrEnum"))) return stringAt(node, name.toLowerCase());
    if (written.includes("str")) return stringAt(node, String(position));
    return { kind: "constant", value: position, ...spanOf(node) };
  }

  private readDefinition(whole: SyntaxNode, place: Place): void {
    const node = childAt(whole, "definition") ?? whole;
    const [name, body] = [childAt(node, "name"), childAt(node, "body")];
    if (!name) return;
    const isClass = node.type === "class_definition";
    const decorators = whole.children.filter(({ type }) => type === "decorator").flatMap(({ children }) => children);
    const common: Definition = {
      name: this.textOf(name),
      nameSpan: spanOf(name),
      span: spanOf(whole),
      offset: node.start,
      decorators: decorators.map((decorator) => this.read(decorator, place.scope)),
      docstring: this.docstringOf(body, place.scope),
      outer: place.scope,
      scope: innerScope(isClass ? "class" : "function", place.scope),
    };
    if (isClass) {
      const { args: bases, keywords } = this.arguments(childAt(node, "superclasses"), place.scope);
      const definition: ClassDefinition = { ...common, bases, keywords, fields: [], assigned: new Map() };
      this.program.classes.push(definition);
      this.bind(place, common.name, { kind: "class", definition, ...spanOf(whole) }, whole);
      if (body) this.readStatement(body, { scope: common.scope, class: definition });
    } else {
      const definition = this.functionOf(node, common, place);
      this.program.functions.push(definition);
      this.bind(place, common.name, { kind: "function", definition, ...spanOf(whole) }, whole);
      if (body) this.readStatement(body, { scope: common.scope, function: definition, class: place.class });
    }
  }

  private functionOf(node: SyntaxNode, common: Definition, place: Place): FunctionDefinition {
    const list = childAt(node, "parameters");
    const nodes = list?.children.filter(({ type }) => /^identifier$|_parameter$|_splat_pattern$/.test(type)) ?? [];
    const parameters = nodes.map((each) => this.parameterOf(each, place.scope));
    const isStatic = common.decorators.some((each) => each.kind === "name" && each.name === "staticmethod");
    const owner = place.class?.scope === place.scope && !isStatic ? place.class : undefined;
    const takesSelf = owner !== undefined || parameters[0]?.name === "self";
    parameters.forEach(({ name, type, value: fallback, gathers }, position) => {
      const span = spanOf(nodes[position]!);
      const index = position - Number(takesSelf);
      const besides = gathers === "record" ? parameters.map((each) => each.name) : undefined;
      const passed: Expression = gathers
        ? { kind: "gathered", index, besides, ...span }
        : { kind: "parameter", index, name, type, fallback, ...span };
      const isSelf = owner && position === 0;
      bind(common.scope, name, isSelf ? { kind: "self", definition: owner, ...span } : passed, node.start);
    });
    return { ...common, parameters, returns: [], takesSelf, isBroken: !list || hasErrorNode(list) };
  }

  private parameterOf(node: SyntaxNode, scope: Scope): Variable {
    const written = this.textOf(node.type.endsWith("_parameter") ? node.children[0] : node);
    const [type, value] = [childAt(node, "type"), childAt(node, "value")];
    return {
      name: written.replace(/^\*+/, ""),
      type: type && this.read(type, scope),
      value: value && this.read(value, scope),
      gathers: written.startsWith("**") ? "record" : written.startsWith("*") ? "list" : undefined,
    };
  }

  /** A formatted string or bytes in a docstring's place is not one. */
  private docstringOf(body: SyntaxNode | undefined, scope: Scope): Expression | undefined {
    const statement = body?.children[0];
    let node =
      statement?.type === "expression_statement" && statement.children.length === 1 ? statement.children[0] : undefined;
    while (node?.type === "parenthesized_expression") node = node.children[0];
    const strings = node?.type === "concatenated_string" ? node.children : [node];
    const isPlain = strings.every(
      (each) => each?.type === "string" && /^[ru]?["']/i.test(this.textOf(each.children[0])),
    );
    return node && isPlain ? this.read(node, scope) : undefined;
  }

  private bind({ scope, isFallback }: Place, name: string, value: Expression, statement: SyntaxNode): void {
    if (!isFallback || !scope.bindings.has(name)) bind(scope, name, value, statement.end);
  }
}

function stringAt(node: SyntaxNode, text: string): Expression {
  return { kind: "string", literal: { text, runs: [{ index: 0, offset: node.start }] }, ...spanOf(node) };
}
