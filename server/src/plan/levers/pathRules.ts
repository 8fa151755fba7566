import { listOf } from "../../../../shared/src/format";
import type { Section } from "../../documents/markdown/sections";
import { isHeldBack } from "../../fixes/change";
import { changeOf } from "../../fixes/fix";
import { slugOf } from "../../fixes/move/fileNames";
import { pathRuleFix } from "../../fixes/move/loadOnDemand";
import { originAt } from "../../fixes/move/origin";
import { globsOf, isAboutCertainPaths } from "../../fixes/move/scope";
import { isPersonal } from "../../fixes/move/slimInstructions";
import type { TextLever, TextProposal } from "../proposal";

/** The outermost sections that say which paths they are about. */
export const pathRules: TextLever = (workspace, { path, name }) => {
  const origin = originAt(workspace, path);
  if (!origin || isPersonal(path)) return [];
  const proposalsIn = (section: Section): TextProposal[] => {
    const change = isAboutCertainPaths(origin, section) && changeOf(pathRuleFix(origin, section));
    if (!change || isHeldBack(change)) return section.children.flatMap(proposalsIn);
    const id = `text/${name}/rule/${slugOf(section.title.replace(/(?<=\S) \(.*\)$/, ""))}`;
    const loses = `The agent has that section only once it works on ${listOf(globsOf(origin, section))}.`;
    return [{ id, title: `${change.title} (from ${name})`, change, loses }];
  };
  return proposalsIn(origin.outline.sections[0]!);
};
