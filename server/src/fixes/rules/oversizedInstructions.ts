import { instructionsAt, isInstructionsPath, itemsOf } from "../../inventory/instructions/instructions";
import type { Excess } from "../../rules/rule";
import type { Workspace } from "../../project/workspace";
import type { RuleFixes } from "../fix";
import type { Amount } from "../move/candidates";
import { slimFix } from "../move/slimInstructions";

/** Tokens are not spread evenly over bytes. */
const MARGIN = 1.1;

export const oversizedInstructions: RuleFixes = {
  *automatic(workspace, { source: { path }, excess }) {
    if (!excess) return;
    const imported = instructionsAt(workspace, path).flatMap((each) => itemsOf(each).slice(1));
    // Any other file that it imports is also a page for people.
    const own = imported.map(({ source }) => source.path).filter((each) => isInstructionsPath(workspace, each));
    for (const each of own) yield slimFix(workspace, each);
    yield slimFix(workspace, path, amountOf(workspace, path, excess));
  },
};

function amountOf(workspace: Workspace, path: string, { unit, observed, limit }: Excess): Amount {
  const size = instructionsAt(workspace, path)[0]?.item.size;
  const over = observed - limit;
  if (unit === "lines" || !size) return { lines: over, tokens: 0 };
  const length = unit === "bytes" ? Buffer.byteLength(size.text) : size.text.length;
  return { lines: 0, tokens: unit === "tokens" ? over : Math.ceil((MARGIN * over * size.tokens) / length) };
}
