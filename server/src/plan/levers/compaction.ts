import { formatNumber, quantity } from "../../../../shared/src/format";
import type { Lever } from "../draft";
import { tuned } from "./dials";

export const compaction: Lever = function* (draft) {
  for (const reader of draft.readers) {
    const { context, title } = reader.runtime;
    if (!context) continue;
    yield* tuned(
      draft,
      reader,
      context.compaction,
      (compactAt) => ({ compactAt }),
      (size, { before, after }) => {
        const value = context.compaction.valueFor(size, reader);
        const setting = typeof value === "number" && value > size ? `, by a window of ${formatNumber(value)}` : "";
        return {
          title: `Have ${title} compact at ${formatNumber(size)} tokens${setting}`,
          loses: `${quantity(after.compactions, "compaction")} in place of ${formatNumber(before.compactions)}. Each swaps detail for a summary.`,
        };
      },
    );
  }
};
