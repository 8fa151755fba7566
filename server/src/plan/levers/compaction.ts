import { formatNumber, quantity } from "../../../../shared/src/format";
import { sameSettings } from "../../../../shared/src/settingsTree";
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
        const valueIn = (window: number): unknown => context.compaction.valueFor(size, { ...reader, window });
        const value = valueIn(reader.window);
        const loses = [
          `${quantity(after.compactions, "compaction")} in place of ${formatNumber(before.compactions)}. Each swaps detail for a summary.`,
          typeof value === "number" && value !== size && `The setting for that size is ${value}.`,
          !sameSettings(value, valueIn(2 * reader.window)) &&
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
