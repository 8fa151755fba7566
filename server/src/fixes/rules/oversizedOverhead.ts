import { standingOf } from "../../inventory/accounts/standing";
import { isInstructionsPath } from "../../inventory/instructions/instructions";
import { readersFor } from "../../inventory/readers/readers";
import type { RuleFixes } from "../fix";
import { hasReferenceMatter, slimFix } from "../move/slimInstructions";

export const oversizedOverhead: RuleFixes = {
  /** A runtime's finding is on its largest item, and any of its instructions can help. */
  automatic(workspace, { checkedPath, owner }) {
    const reader = readersFor(workspace, checkedPath).find((each) => each.id === owner);
    const files = (reader ? standingOf(workspace, reader) : [])
      .filter(({ kind, source }) => kind === "instructions" && isInstructionsPath(workspace, source.path))
      .map(({ source }) => source.path);
    // The finding's own file says why it is held back. The others speak only if they have something to give.
    return [...new Set(files)]
      .filter((path) => path === checkedPath || hasReferenceMatter(workspace, path))
      .map((path) => slimFix(workspace, path));
  },
};
