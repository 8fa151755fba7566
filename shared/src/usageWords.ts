// The sentences of a usage report that the command line and the editor share.
import { groupBy } from "./collections";
import { formatNumber, listed, quantity } from "./format";
import {
  describeCost,
  OPTIONAL_KINDS,
  totalCost,
  type CacheMiss,
  type Cost,
  type UsageReport,
  type UsedItem,
} from "./usage";

/** With fewer sessions than this, "never used" says little. */
const ENOUGH_SESSIONS = 10;

const MISS_REMEDIES: Record<CacheMiss["cause"], string> = {
  idle: "compact or start afresh before a break; Claude also has a one-hour cache",
  model_changed: "each model has its own cache, so switch at the start of a session",
  compaction: "the summary is a new prompt, so compact less often",
  prefix_changed: "change tools, servers and instructions between sessions",
  unknown: "look for restarts, and for a system prompt that changes between turns",
};

export interface Unused {
  /** "9 skills were never used in 214 sessions, and cost $4.10." */
  verdict: string;
  /** What to do about it. */
  remedy: string;
  noun: string;
  items: UsedItem[];
}

/** What the user could hide, by kind, the dearest first. */
export function unusedIn({ items }: UsageReport): Unused[] {
  const isOwn = ({ kind, path }: UsedItem): boolean => path !== null || kind === "mcp-server";
  return Object.entries(OPTIONAL_KINDS)
    .map(([kind, noun]) => ({
      noun,
      unused: items.filter((item) => item.kind === kind && item.uses === 0 && isOwn(item)),
    }))
    .filter(({ unused }) => unused.length > 0)
    .sort((a, b) => totalCost(b.unused).priced_dollars - totalCost(a.unused).priced_dollars)
    .map(({ noun, unused }) => {
      const counts = unused.map(({ sessions }) => sessions);
      const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
      const sessions = `${fewest < most ? `${formatNumber(fewest)} to ` : ""}${quantity(most, "session")}`;
      const cost = totalCost(unused);
      const price = cost.priced_dollars > 0 ? `, and cost ${describeCost(cost)}` : "";
      const subject = quantity(unused.length, `${noun} was`, `${noun}s were`);
      return {
        verdict: `${subject} never used in ${sessions}${price}.`,
        remedy: remedyFor(unused),
        noun,
        items: unused,
      };
    });
}

function remedyFor(unused: readonly UsedItem[]): string {
  return unused.some(({ sessions }) => sessions >= ENOUGH_SESSIONS)
    ? "To hide what can be hidden, run context-budget plan."
    : "That is too few sessions to be sure.";
}

/** The dearest cause first. */
export function missesByCause({
  cache_misses: misses,
}: UsageReport): { cause: CacheMiss["cause"]; count: number; cost: Cost; remedy: string }[] {
  return [...groupBy(misses, ({ cause }) => cause)]
    .map(([cause, alike]) => ({ cause, count: alike.length, cost: totalCost(alike), remedy: MISS_REMEDIES[cause] }))
    .sort((a, b) => b.cost.priced_dollars - a.cost.priced_dollars);
}

/** "214 sessions and 4,120 calls cost $30.33 at API list prices." */
export function describeBill(report: UsageReport): string {
  const subject = `${quantity(report.sessions, "session")} and ${quantity(report.calls, "call")}`;
  const isEstimate = report.parts.some(({ kind }) => kind === "estimated_output");
  if (report.priced_dollars > 0 || report.dollars === 0)
    return `${subject} cost ${isEstimate && report.dollars !== null ? "about " : ""}${describeCost(report)} at API list prices.`;
  return `${subject}, ${report.unpriced.length > 0 ? "with no price" : "with no recorded usage"}.`;
}

/** What the dollars are, and what they leave out. The missing prices come last, where the lines to add can follow. */
export function caveatsOf(report: UsageReport): string[] {
  const { prices_date: date, unpriced, priced_by_sessions: own, skipped } = report;
  const { calls_without_usage: unknown, calls_with_output_in_doubt: inDoubt, items_not_loaded: unseen } = report;
  return [
    `Prices are those of ${date}. A subscription does not charge them.`,
    own.length > 0 && `There is no list price for ${listed(own)}, so the sessions' own dollars are used.`,
    unknown > 0 &&
      `${quantity(unknown, "call records", "calls record")} no usage, and ${unknown === 1 ? "is" : "are"} not in the dollars.`,
    inDoubt > 0 &&
      `${quantity(inDoubt, "call")} may record less output than was billed. The rest is from a running total, or estimated from the text.`,
    unseen > 0 &&
      `There is no verdict on ${quantity(unseen, "item")} that these sessions did not list, or that ${unseen === 1 ? "is" : "are"} newer than they are.`,
    skipped.length > 0 &&
      `${quantity(skipped.length, "file")} could not be read, first ${skipped[0]!.path}: ${skipped[0]!.reason}.`,
    unpriced.length > 0 && `There is no price for ${listed(unpriced)}. Give one under prices in context-budget.yaml.`,
  ].filter((caveat) => typeof caveat === "string");
}
