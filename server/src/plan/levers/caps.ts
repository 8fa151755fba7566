import { formatNumber, quantity } from "../../../../shared/src/format";
import type { Lever } from "../draft";
import { tuned } from "./dials";

export const caps: Lever = function* (draft) {
  for (const reader of draft.readers) {
    for (const cap of reader.runtime.context?.caps ?? []) {
      yield* tuned(
        draft,
        reader,
        cap,
        (most) => ({ caps: [{ ...cap, most }] }),
        (size, { before, after }) => ({
          title: `Cap ${reader.runtime.title}'s ${cap.noun} at ${formatNumber(size)} ${cap.unit}`,
          loses: `Of ${quantity(after.cutResults - before.cutResults, "more result")}, the model gets ${cap.leaves}.`,
        }),
      );
    }
  }
};
