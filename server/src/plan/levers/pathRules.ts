import { listOf } from "../../../../shared/src/format";
import type { Section } from "../../documents/markdown/sections";
import { isHeldBack } from "../../fixes/change";
import { changeOf } from "../../fixes/fix";
import { slugOf } from "../../fixes/move/fileNames";
import { pathRuleFix } from "../../fixes/move/loadOnDemand";
import { originAt } from "../../fixes/move/origin";
import { globsOf, isAboutCertainPaths } from "../../fixes/move/scope";
import { isPersonal } from "../../fixes/move/slimInstructions";
import { canonicalPath } from "../../files/paths";
import { globMatcher } from "../../text/globs";
import type { TextLever, TextProposal } from "../proposal";
import { mainCalls, type Session } from "../sessions";

/** The outermost sections that say which paths they are about. */
export const pathRules: TextLever = (workspace, { path, name }) => {
  const origin = originAt(workspace, path);
  if (!origin || isPersonal(path)) return [];
  const proposalsIn = (section: Section): TextProposal[] => {
    const change = isAboutCertainPaths(origin, section) && changeOf(pathRuleFix(origin, section));
    if (!change || isHeldBack(change)) return section.children.flatMap(proposalsIn);
    const id = `text/${name}/rule/${slugOf(section.title.replace(/(?<=\S) \(.*\)$/, ""))}`;
    const globs = globsOf(origin, section);
    const loses = `The agent has that section only once it works on ${listOf(globs)}.`;
    return [{ id, title: `${change.title} (from ${name})`, change, loses, shareIn: shareBefore(globs) }];
  };
  return proposalsIn(origin.outline.sections[0]!);
};

/** A rule is sent from when a file of its paths is opened. The session may have run in another checkout. */
function shareBefore(globs: readonly string[]): (session: Session) => number {
  const matches = globMatcher(globs.map((glob) => `**/${glob}`));
  return (session) => {
    const [, calls = Infinity] = session.shown.opened.find(([path]) => matches(canonicalPath(path))) ?? [];
    return Math.min(1, calls / mainCalls(session).length);
  };
}
