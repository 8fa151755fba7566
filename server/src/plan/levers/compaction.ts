import { formatNumber, quantity } from "../../../../shared/src/format";
import { dependsOnWindow } from "../../runtimes/kit/dials";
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
        const loses = [
          `${quantity(after.compactions, "compaction")} in place of ${formatNumber(before.compactions)}. Each swaps detail for a summary.`,
          typeof value === "number" && value !== size && `The setting for that size is ${value}.`,
          dependsOnWindow(context.compaction, size, reader) &&
            `It is wrong for any model whose window is not ${formatNumber(reader.window)}.`,
        ];
        return {
          title: `Have ${title} compact at ${formatNumber(size)} tokens`,
          loses: loses.filter(Boolean).join(" "),
        };
      },
    );
  }
};
