import type { ItemKind, ItemSummary, Load } from "../../../shared/src/items";
import type { Size } from "../text/size";
import type { SourceText, Span } from "../text/sourceText";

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
}

export function summaryOf({ kind, name, load, source, span, size, lines, partial }: Item): ItemSummary {
  return {
    kind,
    path: source.path,
    line: source.positionAt(span.start).line + 1,
    name,
    load,
    lines: lines === undefined ? size.lines : lines,
    tokens: size.tokens,
    ...(partial && { partial }),
  };
}

export function tokensIn(items: readonly Item[]): number {
  return items.reduce((sum, { size }) => sum + size.tokens, 0);
}
