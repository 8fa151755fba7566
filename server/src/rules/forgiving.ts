import { groupBy } from "../../../shared/src/collections";
import { isAbsolute } from "../files/paths";
import type { Finding } from "./rule";

/** The findings that are new or worse. `renames` leads from a file's path now to its path then. */
export function newOrWorse(
  now: readonly Finding[],
  earlier: readonly Finding[],
  renames: Map<string, string>,
): Finding[] {
  const smallestFirst = earlier.toSorted((a, b) => sizeOf(a) - sizeOf(b));
  const unmatched = groupBy(smallestFirst, idOfFinding);
  return now.filter((finding) => {
    const alike: Finding[] = unmatched.get(idOfFinding(finding, (path) => renames.get(path) ?? path)) ?? [];
    const match = alike.findIndex((each) => sizeOf(each) >= sizeOf(finding));
    return match < 0 || alike.splice(match, 1).length === 0;
  });
}

/** Lines move, and figures and words change, so none is part of it. */
export function idOfFinding({ rule, owner, checkedPath, subject }: Finding, nameOf = (path: string) => path): string {
  const place = owner ?? checkedPath;
  return `${rule}:${isAbsolute(place) ? nameOf(place) : place}${subject ? `#${subject}` : ""}`;
}

function sizeOf({ excess, amount }: Finding): number {
  return excess?.observed ?? amount ?? 0;
}
