import { createHash } from "node:crypto";
import { quantity } from "../../../shared/src/format";
import type { ConversationReport } from "../../../shared/src/replay";
import type { Call, Conversation } from "./conversation";
import { textOf } from "./message";

/** A fork repeats its parent's calls, and a log of one call those before it. A summary over both counts them twice. */
export class RepeatedCalls {
  private readonly firstSeenIn = new Map<string, string>();

  /** `report`, with a warning if its conversation repeats calls of one that came here earlier. */
  flag(report: ConversationReport, { calls, path }: Conversation): ConversationReport {
    // Two trials may open alike. Without an id, a repeat is a call that had usage when it was new, and now has none.
    const repeats = this.firstSeenIn.size > 0 ? calls.filter(({ id, usage }) => id || !usage) : [];
    const origins = repeats.flatMap((call) => this.firstSeenIn.get(keyOf(call)) ?? []);
    const fresh = calls.filter((call) => call.id || (call.usage && call === calls.at(-1)));
    for (const key of fresh.map(keyOf)) if (!this.firstSeenIn.has(key)) this.firstSeenIn.set(key, path);
    if (origins.length === 0) return report;
    const where = origins[0] === path ? "an earlier conversation of this file" : origins[0];
    const warning = `${quantity(origins.length, "call is", "calls are")} also in ${where}, so the summary counts both.`;
    return { ...report, warnings: [...report.warnings, warning] };
  }
}

/** The response's id, else its place, the message that it answers and what it says. */
function keyOf({ id, context, response, toolCalls }: Call): string {
  if (id) return id;
  const texts = [...(context ? [context.message] : []), ...response].map((message) => textOf(message).trim());
  const facts = [context?.length, ...toolCalls.map((call) => call.id), ...texts];
  return createHash("sha1").update(facts.join("\n")).digest("base64");
}
