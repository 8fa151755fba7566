import { quantity } from "../../../shared/src/format";
import type { Conversation } from "./conversation";

/** A forked session's file repeats its parent's calls, which a summary over both would count twice. */
export class RepeatedCalls {
  /** By the provider's id for the response. */
  private readonly firstSeenIn = new Map<string, string>();

  warningsOn({ calls, path }: Conversation): string[] {
    const origins = calls.flatMap(({ id }) => (id && this.firstSeenIn.get(id)) || []);
    for (const { id } of calls) if (id && !this.firstSeenIn.has(id)) this.firstSeenIn.set(id, path);
    if (origins.length === 0) return [];
    return [`${quantity(origins.length, "call is", "calls are")} also in ${origins[0]}, so the summary counts both.`];
  }
}
