import { importersOf, isAlwaysLoaded, isInstructionsPath } from "../../inventory/instructions";
import { filesUnder, rootOf } from "../../workspace/search";
import type { RuleFixes } from "../fix";
import { slimFix } from "../move/slimInstructions";

export const oversizedOverhead: RuleFixes = {
  rule: "oversized-overhead",
  /** A runtime's finding is on its largest item. Where that is instructions, all that it always loads can help. */
  *automatic(workspace, { source: { path } }) {
    if (!isInstructionsPath(workspace, path) && importersOf(workspace, path).length === 0) return;
    for (const file of filesUnder(workspace, rootOf(workspace, path))) {
      if (isInstructionsPath(workspace, file) && isAlwaysLoaded(workspace, file)) yield slimFix(workspace, file);
    }
  },
};
