import { standingOf } from "../inventory/accounts/standing";
import { checkersOf } from "../inventory/measures/fileItems";
import { largestWritten } from "../inventory/measures/overheadMeasures";
import { readersFor } from "../inventory/readers/readers";
import type { Workspace } from "../project/workspace";
import { findingsOf } from "../rules/findings";
import { newOrWorse } from "../rules/forgiving";
import type { Finding } from "../rules/rule";

/** The budgets that one edit broke, or took further past their limit. `before` is absent for a new file. */
export function brokenByEdit(workspace: Workspace, path: string, before: string | undefined): Promise<Finding[]> {
  const excesses = (): Finding[] => {
    // A finding about a whole account sits on its largest file.
    const largest = readersFor(workspace, path).flatMap(
      (reader) => largestWritten(standingOf(workspace, reader)) ?? [],
    );
    const paths = [...checkersOf(workspace, path), ...largest.map(({ broughtBy, source }) => broughtBy ?? source.path)];
    const present = paths.filter((each) => workspace.exists(each));
    return findingsOf(workspace, present).filter(({ excess }) => excess?.observed);
  };
  return workspace.settle(() => {
    const now = excesses();
    return now.length > 0 ? newOrWorse(now, workspace.supposing([{ path, after: before }], excesses), new Map()) : [];
  });
}
