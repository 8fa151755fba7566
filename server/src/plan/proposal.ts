import { closest } from "fastest-levenshtein";
import type { Step } from "../../../shared/src/plan";
import type { Change } from "../fixes/change";
import type { Reader } from "../inventory/readers/readers";
import type { Workspace } from "../project/workspace";
import type { SettingChange } from "../runtimes/rules/site";
import type { RuntimeSettings } from "../simulator/runtime/sizes";
import type { Session } from "./sessions";

/** A change that a lever would make. A draft measures and prices it. */
export interface Proposal extends Pick<Step, "id" | "kind" | "title" | "safe" | "loses" | "curve"> {
  items?: string[];
  /** To the team's text. */
  change?: Change;
  /** To the settings of `reader`. */
  edits?: SettingEdit[];
  reader?: Reader;
  /** How `reader` then treats its context. */
  replay?: RuntimeSettings;
  /** Of the tokens that it takes off, the share that a session is spared. By default, all. */
  shareIn?(session: Session): number;
  /** Those tokens go behind a link, which the agent may follow. */
  isLinked?: boolean;
  /** What the sessions show it to take off every call, where no file does. */
  recordedTokens?: number;
}

export type SettingEdit = SettingChange & { file: string };

/** A change to the team's text that a maintainer would make. */
export type TextProposal = Required<Pick<Proposal, "id" | "title" | "loses" | "change">> &
  Pick<Proposal, "shareIn" | "isLinked">;

/** Proposes changes to one file of instructions that is sent on every call. `name` is how a title refers to it. */
export type TextLever = (workspace: Workspace, file: InstructionsFile) => TextProposal[];

export interface InstructionsFile {
  path: string;
  name: string;
  /** Its importer, or itself. */
  checkedPath: string;
}

/** Fewer tokens off every call are not worth the author's minute. */
export const LEAST_SAVING = 100;

/** A sentence to follow an error on a mistyped id. */
export function nearestStep(id: string, steps: readonly { id: string }[]): string {
  const ids = steps.map((step) => step.id);
  return ids.length > 0 ? ` Did you mean ${closest(id, ids)}?` : "";
}
