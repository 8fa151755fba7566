import { formatNumber, quantity } from "./format";

export type ItemKind = "skill-listing" | "skill-body" | "reference" | "tool" | "instructions";

export const LOADS = ["always", "on_activation", "on_intent", "lazy"] as const;
export type Load = (typeof LOADS)[number];

/** Completes "loads …". */
export const LOAD_PHRASES: Record<Load, string> = {
  always: "on every call",
  on_activation: "on activation",
  on_intent: "on intent",
  lazy: "on demand",
};

/** One thing that a model may be sent, as reports show it. */
export interface ItemSummary {
  kind: ItemKind;
  path: string;
  line: number;
  name: string;
  load: Load;
  /** A tool's are its docstring's; null in a language that has none. */
  lines: number | null;
  tokens: number;
  /** The source does not tell it all, so `tokens` is a lower bound. */
  partial?: true;
}

/** In the order in which they are shown. */
export const BILL_KINDS = ["runtime", "agent", "tools"] as const;

/** What one agent or runtime loads. */
export interface Bill {
  name: string;
  /** `tools` gathers the tools of a file that no agent owns. */
  kind: (typeof BILL_KINDS)[number];
  path: string;
  window: number;
  tokenizer: string;
  /** Largest first. */
  items: ItemSummary[];
  /** What the figures leave out. */
  notes: string[];
}

export interface Total {
  tokens: number;
  partial?: boolean;
}

export function totalOf(items: readonly Total[]): Total {
  return { tokens: items.reduce((sum, item) => sum + item.tokens, 0), partial: items.some((item) => item.partial) };
}

export interface LoadGroup {
  load: Load;
  /** "Loads on every call". */
  title: string;
  items: ItemSummary[];
  total: Total;
}

/** A bill's items by when they load, the soonest first. No group is empty. */
export function loadGroupsOf(bill: Bill): LoadGroup[] {
  return LOADS.flatMap((load) => {
    const items = bill.items.filter((item) => item.load === load);
    return items.length > 0 ? { load, title: `Loads ${LOAD_PHRASES[load]}`, items, total: totalOf(items) } : [];
  });
}

/** "1,200 tokens", or "at least 1,200 tokens". */
export function describeTotal({ tokens, partial }: Total): string {
  return `${partial ? "at least " : ""}${quantity(tokens, "token")}`;
}

/** "15.0% of 8,000". */
export function describeShare(tokens: number, window: number): string {
  const percent = (100 * tokens) / window;
  return `${percent > 0 && percent < 0.1 ? "under 0.1" : percent.toFixed(1)}% of ${formatNumber(window)}`;
}
