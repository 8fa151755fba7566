import { InputError } from "../errors";
import type { Workspace } from "../project/workspace";
import type { Finding } from "../rules/rule";
import type { Change, HeldBack } from "./change";

/** What is offered for a finding or a place. Nothing is worked out until `plan`. */
export interface Fix {
  /** The same for every finding that it mends, and when the same place is asked about again. */
  id: string;
  kind: FixKind;
  /** What it would do, for where it is held back. */
  purpose: string;
  /** `fix` makes those of one batch as one change, since each change has the file read again. Gives that one's title. */
  batch?: (count: number) => string;
  /** Throws `InputError`, with the reason, where it cannot be made safely. */
  plan(options: FixOptions): Change;
}

/** In the order of an editor's menu. A `usual` fix is the preferred one, and an `allowance` raises a budget. */
export const FIX_KINDS = ["usual", "alternative", "allowance", "move", "rewrite"] as const;
export type FixKind = (typeof FIX_KINDS)[number];

export interface FixOptions {
  /** What to do where nothing serves a shortened docstring's help file. `assume` that something does. */
  toolHelp: "require" | "create" | "assume";
  /** Move whatever it takes, and not only examples and reference matter. */
  unsafe: boolean;
}

/** The fixes for one rule's findings. */
export interface RuleFixes {
  /** Those that `fix` makes. Listing them must be cheap. */
  automatic?(workspace: Workspace, finding: Finding): Iterable<Fix>;
  /** Those that only an author may choose. */
  byChoice?(workspace: Workspace, finding: Finding): Iterable<Fix>;
}

/** Any error but an `InputError` is ours, and is not caught. `objectionTo` may hold back a change that was planned. */
export function changeOf(
  fix: Pick<Fix, "plan">,
  options: FixOptions = { toolHelp: "require", unsafe: false },
  objectionTo?: (change: Change) => string | undefined,
): Change | HeldBack {
  try {
    const change = fix.plan(options);
    const objection = objectionTo?.(change);
    return objection ? { heldBack: objection } : change;
  } catch (error) {
    if (error instanceof InputError) return { heldBack: error.message };
    throw error;
  }
}
