import { formatNumber, quantity } from "../../../shared/src/format";
import { listingsWith, type Listing, type ListingEntry } from "../inventory/listings";
import { caveatOf } from "../inventory/runtimeUse";
import { skillAt } from "../inventory/skills";
import { valueSpan, type Skill } from "../documents/skill";
import { countChars, offsetAfterChars } from "../text/counting";
import { amount, restOfLine } from "./excess";
import type { Report, Rule } from "./rule";

const MOST_FINDINGS = 5;

export const oversizedListing: Rule = {
  id: "oversized-listing",
  summary: "The skills that one runtime lists overflow its listing.",
  *check({ workspace, path, settings }) {
    const skill = skillAt(workspace, path);
    if (!skill || skill.isAgentFile) return;
    // A description that is too long on its own is oversized-description's to report.
    const fitsAlone = (skill.description?.chars ?? 0) <= settings.budgets.description.chars;
    for (const listing of listingsWith(workspace, path)) {
      const entry = listing.entries.get(workspace.realPath(path))!;
      yield* overflowOf(listing, entry, skill);
      if (fitsAlone) yield* cutOf(listing, entry, skill);
    }
  },
};

function* overflowOf(listing: Listing, entry: ListingEntry, skill: Skill): Generator<Report> {
  const { runtime, budget, size, entries } = listing;
  if (!budget || !isAmongLargest(listing, entry, size - budget.value)) return;
  const unit = runtime.skills.unit ?? "chars";
  yield {
    source: skill.source,
    span: skill.description?.span ?? skill.nameSpan,
    severity: "warning",
    excess: { unit, limit: budget.value, observed: size },
    message:
      `${runtime.title} lists ${quantity(entries.size, "skill")} in ${amount(size, unit)}, over its ` +
      `${formatNumber(budget.value)}, so ${runtime.skills.overflow}. This entry is among the largest, at ` +
      `${formatNumber(entry.size)}: shorten the description, or list fewer skills.${caveatOf(budget)}`,
  };
}

/** The few largest entries, and no more than it takes to cover the overflow. */
function isAmongLargest({ entries }: Listing, entry: ListingEntry, overflow: number): boolean {
  let rank = 0;
  for (const larger of entries.values()) {
    if (overflow <= 0 || rank++ >= Math.min(MOST_FINDINGS, Math.ceil(entries.size / 2))) break;
    if (larger === entry) return true;
    overflow -= larger.size;
  }
  return false;
}

function* cutOf({ runtime, descriptionLimit: limit }: Listing, entry: ListingEntry, skill: Skill): Generator<Report> {
  const { source, description, frontmatter } = skill;
  if (!limit || !description || entry.descriptionChars <= limit.value) return;
  // Counted back from the end of the value that is cut. Quotes and folding may shift it by a few characters.
  const isInDescription = description.chars > limit.value;
  const span = (!isInDescription && valueSpan(frontmatter, "when_to_use")) || description.span;
  const typed = source.slice(span);
  const kept = isInDescription ? limit.value : countChars(typed) - (entry.descriptionChars - limit.value);
  yield {
    source,
    span: restOfLine(source, span.start + offsetAfterChars(typed, kept)),
    severity: "warning",
    excess: { unit: "chars", limit: limit.value, observed: entry.descriptionChars },
    message:
      `This skill's listing has ${amount(entry.descriptionChars, "chars")} of description, and ${runtime.title} cuts ` +
      `it at ${formatNumber(limit.value)}. Shorten it, or put the trigger words first.${caveatOf(limit)}`,
  };
}
