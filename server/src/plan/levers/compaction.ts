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
      (size, { before, after }) => ({
        title: `Have ${title} compact at ${formatNumber(size)} tokens`,
        loses: `${quantity(after.compactions, "compaction")} in place of ${formatNumber(before.compactions)}. Each swaps detail for a summary.`,
      }),
    );
  }
};
