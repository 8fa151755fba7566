import { sumOf } from "../../../shared/src/collections";
import type { ItemKind, ItemSummary, Load } from "../../../shared/src/items";
import { relative } from "../files/paths";
import { rootOf } from "../project/search";
import { query, type Workspace } from "../project/workspace";
import type { Cut, Framing, Tokens } from "../runtimes/runtime";
import { Size } from "../text/size";
import { SourceText, type Span } from "../text/sourceText";
import { tokenizerFor, type Tokenizer, type TokenizerName } from "../text/tokenizers";

export type Unit = "lines" | "tokens" | "chars" | "bytes" | "percent";

/** One thing that a model may be sent. */
export interface Item {
  kind: ItemKind;
  name: string;
  load: Load;
  /** The file that holds its text, and where in it. */
  source: SourceText;
  span: Span;
  size: Size;
  /** Where they are not those of the text sent: a tool's lines are its docstring's. */
  lines?: number | null;
  partial?: boolean;
  /** For a tool or a prompt in code: what the source does not tell, a phrase each. */
  unresolved?: string[];
  /** Where an offset in the text sent stands in the file, if parts of `span` are not sent. */
  offsetInFile?: (offset: number) => number;
  /** The file whose check answers for it, if not `source`'s: an import's importer. Reading it depends on no text. */
  broughtBy?: string;
  /** For a captured text: the runtime's limit on it. `size` is of what is left. */
  cut?: Cut;
}

export function summaryOf(workspace: Workspace, item: Item): ItemSummary {
  const { kind, name, load, source, span, size, lines, partial } = item;
  return {
    id: itemId(workspace, item),
    kind,
    path: source.path,
    line: source.lineNumberAt(span.start),
    name,
    load,
    lines: lines === undefined ? size.lines : lines,
    tokens: size.tokens,
    tokenizer: size.tokenizer.name,
    ...(partial && { partial }),
    ...(size.tokenizer.approximate && { approximate: true }),
  };
}

export function itemId(workspace: Workspace, { kind, source, name }: Item): string {
  return `${kind}:${portablePath(workspace, source.path)}#${name}`;
}

/** A path for an id: from the first root, so that it is the same in every checkout. */
export function portablePath(workspace: Workspace, path: string): string {
  return relative(workspace.options.roots[0] ?? rootOf(workspace, path), path) || ".";
}

export function tokensIn(items: readonly Item[]): number {
  return sumOf(items, ({ size }) => size.tokens);
}

/** Inside a query, a text that several readers share, or that outlives an edit, is counted once. */
export function sharedSize(workspace: Workspace, text: string, tokenizer: Tokenizer): Size {
  return sizeAt(workspace, `${tokenizer.name}\0${tokenizer.approximate ? "~" : ""}\0${text}`);
}

const sizeAt = query((_, key): Size => {
  const [name, approximate] = key.split("\0", 2) as [TokenizerName, string];
  return new Size(key.slice(name.length + approximate.length + 2), tokenizerFor(name, approximate !== ""));
});

/** The same item, in another tokenizer's tokens. */
export function recounted(workspace: Workspace, item: Item, tokenizer: Tokenizer): Item {
  return item.size.tokenizer === tokenizer ? item : { ...item, size: sharedSize(workspace, item.size.text, tokenizer) };
}

/** Nothing where it comes to no text at all. */
export function framingItem(root: string, tokenizer: Tokenizer, { name, text = "", fixed }: Framing): Item[] {
  const extra = fixedTokens(fixed, tokenizer);
  if (!text && !extra) return [];
  const [source, size] = [new SourceText(root, ""), new Size(text, tokenizer, extra)];
  return [{ kind: "framing", name, load: "always", source, span: { start: 0, end: 0 }, size, lines: null }];
}

/** Those of a text whose words we do not hold. A tokenizer that it was not measured in borrows a figure. */
export function fixedTokens(fixed: Tokens | undefined, tokenizer: Tokenizer): number {
  return fixed ? (measuredIn(fixed, tokenizer) ?? fixed.o200k_base) : 0;
}

export function measuredIn(tokens: Tokens, { name }: Tokenizer): number | undefined {
  return tokens[name as TokenizerName];
}
