import { childAt, childOfType, type SyntaxNode } from "../source/parser";
import { bind, spanOf, type Expression, type Program } from "../source/program";

export function readImport(node: SyntaxNode, program: Program): void {
  const module = sourceOf(node, program);
  if (!module) return;
  for (const clause of childOfType(node, "import_clause")?.children ?? []) {
    if (clause.type === "named_imports") bindSpecifiers(clause, module, program);
    else if (clause.type === "namespace_import") bindNode(clause.children[0], module, program);
    else bindNode(clause, { kind: "member", object: module, name: "default", ...spanOf(clause) }, program);
  }
}

/** Every name of a module can be imported here, so only a new name for something needs reading. */
export function readExport(node: SyntaxNode, program: Program, read: (node: SyntaxNode) => Expression): void {
  const module = sourceOf(node, program);
  const [clause, namespace] = [childOfType(node, "export_clause"), childOfType(node, "namespace_export")];
  const inner = childAt(node, "value") ?? childAt(node, "declaration");
  if (clause) bindSpecifiers(clause, module, program);
  else if (module && namespace) bindNode(namespace.children[0], module, program);
  else if (module?.kind === "import") program.wildcards.push(module.specifier);
  else if (inner) {
    const value = read(inner);
    const isDefault = /\bdefault\s*$/.test(program.source.text.slice(node.start, inner.start));
    if (isDefault) bind(program.scope, "default", value, node.end);
  }
}

function sourceOf(node: SyntaxNode, { source }: Program): Expression | undefined {
  const specifier = childAt(node, "source");
  return specifier && { kind: "import", specifier: source.slice(specifier).slice(1, -1), ...spanOf(specifier) };
}

function bindSpecifiers(list: SyntaxNode, module: Expression | undefined, program: Program): void {
  for (const specifier of list.children) {
    const [original, alias] = [childAt(specifier, "name"), childAt(specifier, "alias")];
    if (!original || (!module && !alias)) continue;
    const named = { name: program.source.slice(original), ...spanOf(original) };
    const value: Expression = module ? { kind: "member", object: module, ...named } : { kind: "name", ...named };
    bindNode(alias ?? original, value, program);
  }
}

function bindNode(name: SyntaxNode | undefined, value: Expression, { scope, source }: Program): void {
  if (name) bind(scope, source.slice(name), value, 0);
}
