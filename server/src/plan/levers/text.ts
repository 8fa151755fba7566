import { unlessUnreadable } from "../../errors";
import { isWithin, relative } from "../../files/paths";
import { otherOwnerOf } from "../../fixes/foreignFiles";
import { standingOf } from "../../inventory/accounts/standing";
import { objectionTo } from "../../saving/checks";
import type { Draft, Lever } from "../draft";
import { LEAST_SAVING, type InstructionsFile, type TextLever, type TextProposal } from "../proposal";
import { duplicates } from "./duplicates";
import { pathRules } from "./pathRules";
import { referenceMatter } from "./referenceMatter";
import { toldLists } from "./toldLists";

const TEXT_LEVERS: readonly TextLever[] = [duplicates, pathRules, referenceMatter, toldLists];

/** Instructions may import these, but they are written for people. */
const FOR_PEOPLE = /\/(?:readme|contributing|changelog|security|licen[cs]e)[^/]*$/i;

/** Changes to the project's instructions that are sent on every call. Each is worked out on the text that the last left. */
export const text: Lever = function* (draft) {
  const { workspace } = draft;
  const isAllowed = ({ change }: TextProposal): boolean =>
    !otherOwnerOf(workspace, change.source) && !objectionTo(workspace, change, [change.source.path]);
  for (const file of instructionsOf(draft)) {
    for (const lever of TEXT_LEVERS) {
      const seen = new Set<string>();
      const next = (): TextProposal | undefined =>
        unlessUnreadable(() => lever(workspace, file))?.find((each) => !seen.has(each.id) && isAllowed(each));
      for (let proposal; (proposal = draft.ask(next)); seen.add(proposal.id))
        yield { ...proposal, kind: "text", safe: false };
    }
  }
};

function instructionsOf({ workspace, readers }: Draft): InstructionsFile[] {
  const files = new Map<string, InstructionsFile>();
  for (const reader of readers) {
    for (const {
      kind,
      source: { path },
      broughtBy,
      size,
    } of standingOf(workspace, reader)) {
      const isWanted = kind === "instructions" && isWithin(reader.root, path) && !FOR_PEOPLE.test(path);
      // One file under two names, such as a CLAUDE.md that links to AGENTS.md, is one change.
      if (!isWanted || size.tokens < LEAST_SAVING || files.has(workspace.realPath(path))) continue;
      files.set(workspace.realPath(path), { path, name: relative(reader.root, path), checkedPath: broughtBy ?? path });
    }
  }
  return [...files.values()];
}
