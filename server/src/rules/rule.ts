import type { AccountChange } from "../../../shared/src/changes";
import type { Severity } from "../../../shared/src/rules";
import type { Item } from "../inventory/item";
import type { Measure, Place } from "../inventory/measures/measure";
import type { Settings } from "../project/settings";
import type { Workspace } from "../project/workspace";
import type { SourceText, TextEdit } from "../text/sourceText";

export interface Rule {
  id: string;
  /** One sentence, for SARIF and other indexes. docs/rules.md has the rest. */
  summary: string;
  /** The measures of a file that it holds to their limits. */
  measures?(workspace: Workspace, path: string): Measure[];
  /** What to say of one that is over. */
  explain?(measure: Measure, file: CheckedFile): Pick<Report, "severity" | "message"> & Partial<Report>;
  /** For what is no matter of size. */
  check?(file: CheckedFile): Iterable<Report>;
  /** For a rule about what changed since a commit. */
  compare?(comparison: Comparison): Iterable<Report>;
}

export interface Comparison {
  workspace: Workspace;
  /** The files at `ref`. */
  earlierFiles: Workspace;
  changes: AccountChange[];
  ref: string;
  maxGrowth: number;
}

export interface CheckedFile {
  workspace: Workspace;
  path: string;
  settings: Settings;
}

export type Excess = Pick<Measure, "unit" | "limit" | "observed" | "budget"> & { item?: Item };

/** What a rule says. It may sit in another file than the one checked, such as an import. */
export interface Report extends Place {
  severity: Severity;
  message: string;
  excess?: Excess;
  /** Which of the rule's findings in this file it is, with no line or figure. Needless where there can be only one. */
  subject?: string;
  /** The account or the other file that it is about, where it may move from one file to another between commits. */
  owner?: string;
  /** How bad it is, where it has no budget to exceed. */
  amount?: number;
  /** Another place that explains it. */
  related?: Place & { message: string };
  /** The same fault as seen from another file. An editor shows it there too, with this message. */
  echo?: Place & { message: string };
  fix?: OwnFix;
}

/** A fix that is plain data. It becomes the preferred quick fix, with no code in fixes/ that knows the rule. */
export interface OwnFix {
  /** In the imperative: "Put the description in quotes". */
  title: string;
  /** To the finding's `source`. */
  edits?: TextEdit[];
  /** No edit can do this, since offsets start after the BOM. */
  dropsBom?: boolean;
  /** A new path for that file, which must be free. Its relative links are mended. */
  moveTo?: string;
  /** The file that keeps a copy of what the edits remove. They are made only while the disk holds that version. */
  keptIn?: SourceText;
  /** `fix` makes it too. Only for a change that any author would merge unread. */
  isAutomatic?: boolean;
  /** Why it cannot be made here. */
  heldBack?: string;
}

export interface Finding extends Report {
  rule: string;
  /** The file whose check found it, and whose settings apply. */
  checkedPath: string;
}
