import type { Change } from "../fixes/change";
import type { Workspace } from "../project/workspace";

/** A change to the team's text that a maintainer would make. */
export interface TextProposal {
  /** The same from one run to the next. */
  id: string;
  /** In the imperative. */
  title: string;
  change: Change;
  /** What the user gives up. */
  loses: string | null;
}

/** Proposes changes to one file of instructions that is sent on every call. `name` is how a title refers to it. */
export type TextLever = (
  workspace: Workspace,
  file: { path: string; name: string; checkedPath: string },
) => TextProposal[];
