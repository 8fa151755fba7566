import type { LostValue } from "../../../../shared/src/simulatorMessages";
import { firstIndexWhere } from "../../text/counting";
import type { PreparedCall } from "../pipeline";
import { fatesOf } from "../requestDiff";
import { holds } from "./lost";
import type { UsedValue } from "./usedValues";

/** A shorter start of a text may be in a message by chance. */
const LEAST_SEEN = 20;

/** Each lost value with the last place that held it, under the heading that the request's diff gives that place. */
export function placesOfLoss(lost: UsedValue[], { before, after }: PreparedCall): LostValue[] {
  if (lost.length === 0) return [];
  const fates = [...fatesOf(before, after)];
  return lost.map(({ text, quote }) => {
    const { heading, kept } = fates.findLast(({ original }) => original && holds(original, text)) ?? {};
    const seen = kept ? firstIndexWhere(text.length, (last) => !holds(kept, text.slice(0, last + 1))) : 0;
    return {
      text,
      quotedAs: quote,
      place: heading ?? "the system prompt or the tools",
      seen: seen < LEAST_SEEN ? 0 : seen,
    };
  });
}
