import { formatNumber, quantity } from "../../../shared/src/format";
import { listedAs } from "../inventory/listings/listings";
import { listingMeasures } from "../inventory/measures/skillMeasures";
import { caveatOf } from "../inventory/readers/runtimeUse";
import { amount, pastCut } from "./excess";
import type { Rule } from "./rule";

export const oversizedListing: Rule = {
  id: "oversized-listing",
  summary: "The skills that one runtime lists overflow its listing.",
  measures: listingMeasures,
  explain(measure, { workspace, path }) {
    const { item, reader, cut, observed, unit, limit } = measure;
    const { entry, wanted, listing } = listedAs(workspace, path).find((each) => each.item === item)!;
    const message = cut
      ? `The description in this ${entry.kind}'s listing has ${pastCut(measure)}. Shorten it, or put the trigger words first.`
      : `${reader!.runtime.title} lists ${quantity(listing.listed.size, "entry", "entries")} in ${amount(observed, unit)}, over its ` +
        `${formatNumber(limit)}, so ${listing.overflow!.outcome}. This entry is among the largest, at ` +
        `${formatNumber(wanted)}: shorten the description, or list fewer skills.${caveatOf(listing.overflow!.budget)}`;
    return { severity: "warning", message };
  },
};
