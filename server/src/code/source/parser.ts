import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import { getOrMake } from "../../../../shared/src/collections";
import { packageFile } from "../../packageFiles";
import type { Span } from "../../text/sourceText";

export type Grammar = "python" | "typescript" | "tsx";

/** A copy of a tree-sitter node. The tree itself lives in WASM memory, and is freed as soon as it is copied. */
export interface SyntaxNode extends Span {
  type: string;
  /** Its role in its parent, such as `name` or `body`. */
  field: string | null;
  /** Without comments, and without punctuation or keywords that have no field. */
  children: SyntaxNode[];
}

export interface SyntaxTree {
  root: SyntaxNode;
  hasError: boolean;
}

/** Everything above this layer recurses over the tree, so deeper nodes are left out and their parent is an `ERROR`. */
const MAX_DEPTH = 250;

const parsers = new Map<Grammar, TreeSitter.Parser>();
const loading = new Map<Grammar, Promise<void>>();
let runtime: Promise<typeof TreeSitter> | undefined;

export function loadGrammar(grammar: Grammar): Promise<void> {
  return getOrMake(loading, grammar, () => createParser(grammar));
}

/** `shift` is added to every offset, for text that is a part of a file. */
export function parse(grammar: Grammar, text: string, shift = 0): SyntaxTree {
  const tree = parsers.get(grammar)?.parse(text);
  if (!tree) throw new Error(`The ${grammar} grammar is not loaded`);
  const cursor = tree.walk();
  try {
    return { root: copyTree(cursor, shift), hasError: tree.rootNode.hasError };
  } finally {
    cursor.delete();
    tree.delete();
  }
}

export function childAt(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.field === field);
}

export function childrenAt(node: SyntaxNode | undefined, field: string): SyntaxNode[] {
  return node?.children.filter((child) => child.field === field) ?? [];
}

export function childOfType(node: SyntaxNode | undefined, type: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.type === type);
}

export function hasErrorNode(node: SyntaxNode): boolean {
  return node.type === "ERROR" || node.children.some(hasErrorNode);
}

async function createParser(grammar: Grammar): Promise<void> {
  const { Language, Parser } = await (runtime ??= startRuntime());
  const language = await Language.load(packageFile(`dist/tree-sitter-${grammar}.wasm`));
  parsers.set(grammar, new Parser().setLanguage(language));
}

async function startRuntime(): Promise<typeof TreeSitter> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Node's `import()` finds no names in a UMD module.
  const treeSitter = require("@vscode/tree-sitter-wasm") as typeof TreeSitter;
  await treeSitter.Parser.init({ locateFile: (file) => packageFile(`dist/${file}`) });
  return treeSitter;
}

function copyTree(cursor: TreeSitter.TreeCursor, shift: number): SyntaxNode {
  const copyNode = (field: string | null): SyntaxNode => ({
    type: cursor.nodeType,
    field,
    start: cursor.startIndex + shift,
    end: cursor.endIndex + shift,
    children: [],
  });
  const copyChildren = (parent: SyntaxNode, depth: number): SyntaxNode => {
    if (depth === MAX_DEPTH) return { ...parent, type: "ERROR" };
    if (!cursor.gotoFirstChild()) return parent;
    do {
      const field = cursor.currentFieldName;
      if (field === null && !cursor.nodeIsNamed) continue;
      const node = copyNode(field);
      if (node.type !== "comment" && node.type !== "line_continuation") {
        parent.children.push(copyChildren(node, depth + 1));
      }
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return parent;
  };
  return copyChildren(copyNode(null), 0);
}
