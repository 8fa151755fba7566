import { parse } from "node:path";
import { quantity } from "../../../shared/src/format";
import type { Call, Conversation } from "./conversation";

/** A fork's file opens with a copy of its parent's calls, which were made and billed only once. */
export class Forks {
  private readonly firstSeenIn = new Map<string | undefined, string>();
  /** The ids that were first seen in a fork, whose parent may yet come. */
  private readonly inForks = new Set<string | undefined>();
  private readonly expected = new Map<string | undefined, string>();

  /** Claude Code names its files at random, so a fork may be read before its parent. */
  expect(path: string, name: string): void {
    this.expected.set(parse(path).name, name);
  }

  /** A fork or its parent without the calls that the other has counted, or nothing if it has no others. */
  ownPart(conversation: Conversation): Conversation | undefined {
    const { calls, path, isFork, compactions, warnings } = conversation;
    const homeOf = ({ id, copiedFrom }: Call): string =>
      this.expected.get(copiedFrom) ?? this.firstSeenIn.get(id) ?? path;
    const copied = calls.findLastIndex((call) => (isFork || this.inForks.has(call.id)) && homeOf(call) !== path) + 1;
    const own = calls.slice(copied);
    for (const { id } of own) {
      if (!id || this.firstSeenIn.has(id)) continue;
      this.firstSeenIn.set(id, path);
      if (isFork) this.inForks.add(id);
    }
    if (copied === 0) return conversation;
    if (own.length === 0) return undefined;
    const earlierRuns = own[0]!.run - 1;
    const shared = `${quantity(copied, "call")} of ${homeOf(calls[copied - 1]!)}`;
    return {
      ...conversation,
      calls: own.map((call) => ({ ...call, number: call.number - copied, run: call.run - earlierRuns })),
      turns: own.at(-1)!.run - earlierRuns,
      compactions: compactions.map((call) => call - copied).filter((call) => call > 0),
      warnings: [...warnings, `This ${isFork ? "fork" : "session"} opens with ${shared}, counted only there.`],
    };
  }
}
