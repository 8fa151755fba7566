import { frontmatterOf } from "../../documents/frontmatter";
import { valueSpan } from "../../documents/skill";
import { settingsFor } from "../../project/settings";
import type { Workspace } from "../../project/workspace";
import { remembered } from "../../remembered";
import { cutBy } from "../../runtimes/kit/cut";
import type { Cut } from "../../runtimes/runtime";
import { countChars, offsetAfterChars } from "../../text/counting";
import { descriptionCut, listedAs, refusalOf, type Listed, type Listing } from "../listings/listings";
import { shelvedBody } from "../listings/shelvedFiles";
import { shelvedAs } from "../listings/shelves";
import { declaredReferences } from "../skills/references";
import { bodyOf, skillAt } from "../skills/skills";
import { cutMeasures, measureOf, restOfLine, sizeMeasures, type Measure, type Place } from "./measure";

export function bodyMeasures(workspace: Workspace, path: string): Measure[] {
  const item = bodyOf(workspace, path);
  if (item?.kind !== "skill-body") return [];
  return sizeMeasures({ subject: "body", item, budget: "skill_body" }, settingsFor(workspace, path).budgets.skill_body);
}

/** Where runtimes cut a skill or a command once it is used. */
export function bodyCutMeasures(workspace: Workspace, path: string): Measure[] {
  return shelvedAs(workspace, path).flatMap((shelved) => {
    const { reader, shelf } = shelved;
    const item = shelf.limits && !refusalOf(workspace, shelved) && shelvedBody(workspace, path);
    if (!item) return [];
    return shelf.limits!(reader).flatMap((name) => {
      const start = reader.limit(name)?.ofBody ? item.span.start : 0;
      const cut = cutBy(reader, name, item.source.text.slice(start));
      return cutMeasures({ subject: "body", item, reader }, cut, ({ offset }) =>
        restOfLine(item.source, start + offset),
      );
    });
  });
}

/** Each is placed in the reference's own file. */
export function referenceMeasures(workspace: Workspace, path: string): Measure[] {
  return declaredReferences(workspace, path).flatMap(({ item }) => {
    if (item?.load !== "always" && item?.load !== "on_intent") return [];
    const about = { subject: `reference ${item.name}`, item, budget: `${item.load}_reference` } as const;
    return sizeMeasures(about, settingsFor(workspace, path).budgets[about.budget]);
  });
}

export function descriptionMeasures(workspace: Workspace, path: string): Measure[] {
  const skill = skillAt(workspace, path);
  if (!skill?.description || skill.isAgentFile) return [];
  const { source, description } = skill;
  const about = { subject: "description", item: bodyOf(workspace, path)!, budget: "description" } as const;
  const limit = settingsFor(workspace, path).budgets.description.chars;
  return [measureOf(about, "chars", description.chars, limit, () => ({ source, span: description.span }))];
}

/** A file's line in each listing: the whole listing where this is among its largest, and the cut of its description. */
export function listingMeasures(workspace: Workspace, path: string): Measure[] {
  // A description that is too long on its own is not reported again for each runtime.
  const isTooLong = descriptionMeasures(workspace, path).some(({ isOver }) => isOver);
  return listedAs(workspace, path).flatMap(({ listing, entry, item }) => {
    const { reader, overflow } = listing;
    // The listing may reach the file through a link.
    const source = workspace.read(path)!;
    const cut = isTooLong ? undefined : descriptionCut(reader, entry);
    const place = { source, span: item.span };
    const own = cutMeasures({ subject: "description", item, reader }, cut, (each) => placeOfCut(place, each));
    if (!overflow || !largestOf(listing).some((each) => each.entry === entry)) return own;
    const about = { subject: "listing", account: reader.id, item, reader };
    return [measureOf(about, overflow.unit, overflow.size, overflow.budget.value, () => place), ...own];
  });
}

const MOST_BLAMED = 5;

/** The few largest entries, and no more than it takes to cover the overflow. */
const largestOf = remembered(({ listed, overflow }: Listing): Listed[] => {
  let over = overflow!.size - overflow!.budget.value;
  return [...listed.values()]
    .sort((a, b) => b.wanted - a.wanted)
    .slice(0, Math.min(MOST_BLAMED, Math.ceil(listed.size / 2)))
    .filter(({ wanted }) => (over -= wanted) + wanted > 0);
});

/** Counted back from the end of the value that is cut. Quotes and folding may shift it by a few characters. */
function placeOfCut({ source, span: description }: Place, { observed, cap }: Cut): Place {
  const lost = observed - cap.value;
  const last = valueSpan(frontmatterOf(source), "when_to_use");
  const isInLast = last && last.end - last.start >= lost;
  const span = isInLast ? last : description;
  const typed = source.slice(span);
  return restOfLine(source, span.start + offsetAfterChars(typed, isInLast ? countChars(typed) - lost : cap.value));
}
