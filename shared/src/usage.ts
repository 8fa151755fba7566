// What recorded sessions cost. These are the fields of `usage --format json`: numbers and names, and no message text.
import { sumOf } from "./collections";
import { formatDollars, quantity } from "./format";
import type { ItemKind } from "./items";
import { PROMPT_PARTS } from "./promptParts";
import type { SkippedFile, UsageTotals } from "./replay";

export interface Cost {
  /** Null if some of it went to a model with no price. */
  dollars: number | null;
  /** What went to models that have one. */
  priced_dollars: number;
}

export interface UsageReport extends Cost {
  version: 1;
  /** A subagent's file is part of its session. */
  sessions: number;
  calls: number;
  /** Those of `calls` that record no usage, and are in no other figure. */
  calls_without_usage: number;
  /** Those whose recorded output may be a placeholder. `parts` and `dollars` have an estimate of the rest; `usage` has not. */
  calls_with_output_in_doubt: number;
  usage: UsageTotals;
  unpriced: string[];
  /** Models with no list price, for which the sessions' own dollars were used. */
  priced_by_sessions: string[];
  /** The date of the bundled prices. */
  prices_date: string;
  /** Dearest first. They add up to `dollars`. */
  parts: UsagePart[];
  /** Dearest first. */
  cache_misses: CacheMiss[];
  /** Dearest first. They lie inside the parts. */
  items: UsedItem[];
  /** Listings and instruction files of the sessions' runtimes that none of them loaded, and that `items` lacks. */
  items_not_loaded: number;
  skipped: SkippedFile[];
  /** Each kind once, with the first file that gave it. */
  warnings: { path: string; message: string; files: number }[];
}

/** In `unpriced`, for calls that do not name theirs. */
export const UNNAMED_MODEL = "an unnamed model";

const PART_TITLES = {
  ...PROMPT_PARTS,
  tool_result: "Results of",
  output: "Output",
  estimated_output: "Output beyond the record, estimated",
  side_call: "Side calls:",
};

export interface UsagePart extends Cost {
  kind: keyof typeof PART_TITLES;
  /** A tool's, or a side call's purpose. */
  name: string | null;
  /** Over all the calls that were billed for it. */
  tokens: number;
}

export const MISS_CAUSES = {
  idle: "after an idle spell",
  model_changed: "after a change of model",
  compaction: "after a compaction",
  prefix_changed: "after the prompt, tools or history changed",
  unknown: "for no recorded reason",
};

export interface CacheMiss extends Cost {
  path: string;
  call: number;
  tokens: number;
  cause: keyof typeof MISS_CAUSES;
}

export interface UsedItem extends Cost {
  /** As in `report`. */
  id: string;
  kind: ItemKind | "mcp-server";
  name: string;
  /** Null for what only the sessions show: an MCP server, or a skill of a plugin or of the runtime itself. */
  path: string | null;
  /** Its file lies outside the project, as a personal skill's does, so other projects may use it. */
  shared: boolean;
  /** Null for a server that older recordings show only by its calls. Its dollars are then null too. */
  tokens: number | null;
  uses: number;
  /** How many sessions loaded it. */
  sessions: number;
}

/** The kinds that are sent on every call for the sake of being called upon. */
export const OPTIONAL_KINDS: Partial<Record<UsedItem["kind"], string>> = {
  "skill-listing": "skill",
  "command-listing": "command",
  "subagent-listing": "subagent",
  "mcp-server": "MCP server",
  tool: "tool",
};

export function titleOfPart({ kind, name }: UsagePart): string {
  return name === null ? PART_TITLES[kind] : `${PART_TITLES[kind]} ${name}`;
}

export function totalCost(costs: readonly Cost[]): Cost {
  const priced = sumOf(costs, (cost) => cost.priced_dollars);
  return { dollars: costs.some(({ dollars }) => dollars === null) ? null : priced, priced_dollars: priced };
}

/** "$1.20", "at least $1.20" or "no price". */
export function describeCost({ dollars, priced_dollars: priced }: Cost): string {
  if (dollars !== null) return formatDollars(dollars);
  return priced > 0 ? `at least ${formatDollars(priced)}` : "no price";
}

export function describeItemCost(item: UsedItem): string {
  return item.tokens === null ? "unknown" : describeCost(item);
}

/** "never used in 12 sessions · $0.41". */
export function describeUse(item: UsedItem): string {
  const sessions = quantity(item.sessions, "session");
  const uses = item.uses === 0 ? "never used" : quantity(item.uses, "use");
  return `${item.kind === "instructions" ? "sent" : uses} in ${sessions} · ${describeItemCost(item)}`;
}

/** A server command, with `{ days? }`: reads the project's sessions. Answers as `LAST_USAGE`, or null if cancelled. */
export const MEASURE_USAGE = "contextBudget.measureUsage";

/** Client to server: the `UsageReport` that was last measured, or null. Its items' paths are URIs. */
export const LAST_USAGE = "contextBudget/lastUsage";
