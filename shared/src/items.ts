import { sumOf } from "./collections";
import { formatNumber, formatPercent, quantity } from "./format";

export type ItemKind =
  | "skill-listing"
  | "skill-body"
  | "reference"
  | "tool"
  | "instructions"
  | "subagent-listing"
  | "command-listing"
  | "command-body"
  | "prompt"
  | "framing";

/** The soonest first. */
export const LOADS = ["always", "deferred", "on_activation", "on_intent", "lazy"] as const;
export type Load = (typeof LOADS)[number];

/** Completes "loads …". */
export const LOAD_PHRASES: Record<Load, string> = {
  always: "on every call",
  deferred: "once a search finds it",
  on_activation: "on activation",
  on_intent: "on intent",
  lazy: "on demand",
};

export interface Total {
  tokens: number;
  /** The source does not tell it all, so `tokens` is a lower bound. */
  partial?: boolean;
  /** We lack the tokenizer of the model that reads it. */
  approximate?: boolean;
}

/** One thing that a model may be sent, as reports show it. */
export interface ItemSummary extends Total {
  /** The same through edits, and wherever the project lies. Unique in an account. */
  id: string;
  kind: ItemKind;
  /** For `framing`, the project's folder. */
  path: string;
  line: number;
  name: string;
  load: Load;
  /** A tool's are its docstring's; null in a language that has none. */
  lines: number | null;
  tokenizer: string;
}

export interface BasePartSummary {
  kind: "prompt" | "tool" | "skill" | "subagent";
  name: string;
  tokens: number;
  /** The runtime's setting that hides it, unless any task may need it. */
  setting?: string;
}

/** In the order in which they are shown. `tools` gathers the tools of a file that no agent owns. */
export const ACCOUNT_KINDS = ["runtime", "plugin", "capture", "server", "agent", "tools"] as const;
export type AccountKind = (typeof ACCOUNT_KINDS)[number];

/** All that one reader is sent. */
export interface AccountSummary {
  /** A runtime's own id; else the kind and a path. */
  id: string;
  kind: AccountKind;
  name: string;
  path: string;
  window: number;
  model: string | null;
  tokenizer: string;
  approximate?: boolean;
  partial?: boolean;
  /** It is counted from a capture whose source has changed since. */
  outdated?: boolean;
  /** The runtime's own prompt and tools, under the settings that apply. Null if unknown. */
  base: number | null;
  /** What that is made of, largest first. */
  base_parts?: BasePartSummary[];
  /** The release of the runtime whose real requests the figures are held to. Null if none was measured. */
  measured_version: string | null;
  totals: Record<Load, number>;
  /** Largest first. */
  items: ItemSummary[];
  /** What the figures leave out. */
  notes: string[];
}

/** A change that would take tokens off every call. */
export interface SavingSummary {
  /** That of the plan's step which makes it. */
  id: string;
  /** In the imperative. */
  title: string;
  /** The largest of `by_account`. */
  tokens: number;
  /** By account's id. Negative where it adds. */
  by_account: Record<string, number>;
  path: string;
  line: number;
  /** The project's folder, where the plan has that step. */
  root: string;
  /** The names of those that it would help. */
  accounts: string[];
}

export function totalOf(items: readonly Total[]): Total {
  return {
    tokens: sumOf(items, (item) => item.tokens),
    partial: items.some((item) => item.partial),
    approximate: items.some((item) => item.approximate),
  };
}

export interface LoadGroup {
  load: Load;
  /** "Loads on every call". */
  title: string;
  items: ItemSummary[];
  total: Total;
}

/** An account's items by when they load, the soonest first. No group is empty. */
export function loadGroupsOf(account: Pick<AccountSummary, "items">): LoadGroup[] {
  return LOADS.flatMap((load) => {
    const items = account.items.filter((item) => item.load === load);
    return items.length > 0 ? { load, title: `Loads ${LOAD_PHRASES[load]}`, items, total: totalOf(items) } : [];
  });
}

/** "at least ", "about " or nothing. */
export function hedgeOf({ partial, approximate }: Omit<Total, "tokens">): string {
  return partial ? "at least " : approximate ? "about " : "";
}

/** "1,200 tokens", or "at least 1,200 tokens". */
export function describeTotal(total: Total): string {
  return hedgeOf(total) + quantity(total.tokens, "token");
}

/** "15.0% of 8,000". */
export function describeShare(tokens: number, window: number): string {
  return `${formatPercent(tokens, window)} of ${formatNumber(window)}`;
}

/** "Workflow tool", or the name of a section of the prompt. */
export function labelOfPart({ kind, name }: BasePartSummary): string {
  return kind === "prompt" ? name : `${name} ${kind}`;
}

/** What a runtime sends before the project adds anything. Nothing for any other account. */
export function describeBase({
  kind,
  base,
  model,
  measured_version: version,
}: Omit<AccountSummary, "items" | "totals">): string | undefined {
  if (kind !== "runtime") return undefined;
  if (!version)
    return "Not measured: these figures follow its documentation, and its own prompt and tools are unknown.";
  if (base === null)
    return `Its own prompt and tools come on top, and were not measured for ${model} in this tokenizer.`;
  return `${quantity(base, "token")} of its own prompt and tools come on top (version ${version}, ${model}).`;
}
