import { appendTo, sumOf } from "../../../shared/src/collections";
import { modelKey } from "../prices/tariff";
import type { Conversation, SideCall, Usage } from "../recordings/conversation";

const FIGURES = ["input", "cacheRead", "cacheWrite", "cacheWriteHour", "output"] as const;

interface Session {
  total?: Conversation["runningTotal"];
  isFork?: boolean;
  counted: Map<string, Usage>;
}

/** What a runtime's running total has beyond the calls that it recorded: its own small calls, and output that it left out. */
export class Remainders {
  private readonly sessions = new Map<string, Session>();

  noteTotal(session: string, { runningTotal: total, isFork }: Pick<Conversation, "runningTotal" | "isFork">): void {
    if (total) this.sessions.set(session, { total, isFork, counted: new Map() });
  }

  hasTotal(session: string): boolean {
    return this.sessions.has(session);
  }

  noteCounted(session: string, model: string | undefined, usage: Usage): void {
    const counted = this.sessions.get(session)?.counted;
    if (counted) addUsage(counted, modelKey(model), usage);
  }

  /** For the counts that began after `since`. A fork goes on with its parent's, so the two are taken together. */
  *all(since: number): Generator<SideCall & { total: Conversation["runningTotal"] }> {
    const families = new Map<number, Session[]>();
    for (const session of this.sessions.values()) {
      const start = session.total!.since;
      if (start >= since) appendTo(families, start, session);
    }
    for (const [time, family] of families) {
      const { total } = family.reduce((a, b) => (inputOf(b) > inputOf(a) ? b : a));
      const counted = new Map<string, Usage>();
      for (const session of family) for (const [model, usage] of session.counted) addUsage(counted, model, usage);
      const totals = new Map<string, Usage>();
      for (const [model, usage] of total!.byModel) addUsage(totals, modelKey(model), usage);
      // Without the parent's file, or with a model under two names, the difference would be calls that are counted elsewhere.
      if (family.every(({ isFork }) => isFork) || [...counted.keys()].some((model) => !totals.has(model))) continue;
      for (const [model, whole] of totals) {
        const usage = difference(whole, counted.get(model) ?? { input: 0 });
        if (usage.input + usage.output! > 0)
          yield { purpose: "only in the running total", model, time: time || undefined, usage, total };
      }
    }
  }
}

function inputOf({ total }: Session): number {
  return sumOf(total!.byModel, ([, { input }]) => input);
}

function addUsage(sums: Map<string, Usage>, model: string, usage: Usage): void {
  const sum = sums.get(model) ?? { input: 0 };
  for (const figure of FIGURES) sum[figure] = (sum[figure] ?? 0) + (usage[figure] ?? 0);
  sums.set(model, sum);
}

function difference(whole: Usage, part: Usage): Usage {
  const uncached = ({ input, cacheRead = 0, cacheWrite = 0 }: Usage): number => input - cacheRead - cacheWrite;
  const left = (figure: (typeof FIGURES)[number]): number => Math.max(0, (whole[figure] ?? 0) - (part[figure] ?? 0));
  const [cacheRead, cacheWrite] = [left("cacheRead"), left("cacheWrite")];
  const input = Math.max(0, uncached(whole) - uncached(part)) + cacheRead + cacheWrite;
  return {
    input,
    cacheRead,
    cacheWrite,
    cacheWriteHour: Math.min(cacheWrite, left("cacheWriteHour")),
    output: left("output"),
  };
}
