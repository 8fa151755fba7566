import type { UsageReport } from "../../../shared/src/usage";
import { relative } from "../files/paths";
import type { Control } from "../pace";
import type { ConfiguredPrices } from "../prices/configured";
import { Prices } from "../prices/prices";
import { DigestCache } from "./digestCache";
import { readSessions, type SessionChoice } from "./sessions";
import type { ProjectSubject } from "./subjects";
import { Tally } from "./tally";

export interface SessionQuestion extends SessionChoice {
  prices: ConfiguredPrices;
}

/** All that a report depends on, as plain data. */
export interface UsageQuestion extends SessionQuestion {
  subjects: ProjectSubject[];
}

export function measureUsage(question: UsageQuestion, control?: Control): Promise<UsageReport> {
  const { folder, since, prices, subjects } = question;
  return new DigestCache(question.cache).withCounts(folder, async (counts) => {
    const tally = new Tally(new Prices(prices), subjects, counts);
    const skipped = await readSessions(question, (recorded) => tally.add(recorded), control);
    const { items, ...report } = tally.report(since);
    return {
      ...report,
      items: items.map((item) => ({ ...item, path: item.path && relative(folder, item.path) })),
      skipped,
    };
  });
}
