import { listOf } from "../../../../shared/src/format";
import { relative } from "../../files/paths";
import { combined, isHeldBack, type Change } from "../../fixes/change";
import { changeOf } from "../../fixes/fix";
import { ownFixOf } from "../../fixes/ownFix";
import { rootOf } from "../../project/search";
import { findingsFrom } from "../../rules/findings";
import type { TextLever } from "../proposal";

/** Only exact copies: to merge two near ones takes the author's judgement. */
export const duplicates: TextLever = (workspace, { path, name, checkedPath }) => {
  const copies = findingsFrom(workspace, checkedPath).filter(
    ({ rule, source, fix }) => rule === "duplicate-context" && source.path === path && fix?.edits,
  );
  const removals = copies
    .flatMap((finding) => ownFixOf(workspace, finding))
    .map((fix) => changeOf(fix))
    .filter((change): change is Change => !isHeldBack(change));
  if (removals.length === 0) return [];
  const root = rootOf(workspace, path);
  const firsts = new Set(copies.map(({ owner }) => (owner === path ? "itself" : relative(root, owner!))));
  const title = `Remove what ${name} repeats of ${listOf([...firsts], 2)}`;
  return [{ id: `text/${name}/repeats`, title, change: combined(removals, title) ?? removals[0]!, loses: null }];
};
