import { formatNumber, quantity } from "../../../shared/src/format";
import { frontmatterOf } from "../documents/frontmatter";
import { valueSpan } from "../documents/skill";
import { listedAs, type Listed, type Listing } from "../inventory/listings/listings";
import { caveatOf } from "../inventory/readers/runtimeUse";
import { skillAt } from "../inventory/skills/skills";
import { remembered } from "../remembered";
import { countChars, offsetAfterChars } from "../text/counting";
import type { SourceText } from "../text/sourceText";
import { amount, restOfLine } from "./excess";
import type { Report, Rule } from "./rule";

const MOST_FINDINGS = 5;

export const oversizedListing: Rule = {
  id: "oversized-listing",
  summary: "The skills that one runtime lists overflow its listing.",
  *check({ workspace, path, settings }) {
    for (const listed of listedAs(workspace, path)) {
      const source = workspace.read(path)!;
      yield* overflowOf(listed.listing, listed, source);
      // A description that is too long on its own is oversized-description's to report.
      const fitsAlone = (skillAt(workspace, path)?.description?.chars ?? 0) <= settings.budgets.description.chars;
      if (fitsAlone) yield* cutOf(listed.listing, listed, source);
    }
  },
};

function* overflowOf(listing: Listing, { entry, wanted, item }: Listed, source: SourceText): Generator<Report> {
  const { reader, overflow, listed } = listing;
  if (!overflow || !largestOf(listing).some((each) => each.entry === entry)) return;
  const { size, budget, unit, outcome } = overflow;
  yield {
    source,
    span: item.span,
    severity: "warning",
    excess: { unit, limit: budget.value, observed: size },
    message:
      `${reader.runtime.title} lists ${quantity(listed.size, "entry", "entries")} in ${amount(size, unit)}, over its ` +
      `${formatNumber(budget.value)}, so ${outcome}. This entry is among the largest, at ` +
      `${formatNumber(wanted)}: shorten the description, or list fewer skills.${caveatOf(budget)}`,
  };
}

/** The few largest entries, and no more than it takes to cover the overflow. */
const largestOf = remembered(({ listed, overflow }: Listing): Listed[] => {
  let over = overflow!.size - overflow!.budget.value;
  return [...listed.values()]
    .sort((a, b) => b.wanted - a.wanted)
    .slice(0, Math.min(MOST_FINDINGS, Math.ceil(listed.size / 2)))
    .filter(({ wanted }) => (over -= wanted) + wanted > 0);
});

function* cutOf({ reader }: Listing, { entry, item }: Listed, source: SourceText): Generator<Report> {
  const [limit, observed] = [reader.limit("listing_description_chars"), countChars(entry.description)];
  if (!limit || entry.kind === "subagent" || observed <= limit.value) return;
  // Counted back from the end of the value that is cut. Quotes and folding may shift it by a few characters.
  const lost = observed - limit.value;
  const last = valueSpan(frontmatterOf(source), "when_to_use");
  const isInLast = last && last.end - last.start >= lost;
  const span = isInLast ? last : item.span;
  const typed = source.slice(span);
  yield {
    source,
    span: restOfLine(source, span.start + offsetAfterChars(typed, isInLast ? countChars(typed) - lost : limit.value)),
    severity: "warning",
    excess: { unit: "chars", limit: limit.value, observed },
    message:
      `This ${entry.kind}'s listing has ${amount(observed, "chars")} of description, and ${reader.runtime.title} cuts ` +
      `it at ${formatNumber(limit.value)}. Shorten it, or put the trigger words first.${caveatOf(limit)}`,
  };
}
