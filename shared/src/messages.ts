import type { AccountSummary, Total } from "./items";

/** Sent by the client in `initialize`. */
export interface InitializationOptions {
  /** Whether workspace code may run. Only our extension says; without it, none does. */
  trusted?: boolean;
}

/** Client to server: the user has just trusted the workspace. */
export const TRUST_GRANTED = "contextBudget/trustGranted";

/** Server to client: figures may have changed, so ask again for what is on show. */
export const FIGURES_CHANGED = "contextBudget/figuresChanged";

/** Client to server, with the active file's `{ uri }` if there is one: a `FileStatus`, or null where there is nothing to say. */
export const FILE_STATUS = "contextBudget/fileStatus";

export interface FileStatus {
  /** The fullest budget: "412 / 350 lines". */
  text: string;
  over: boolean;
  /** Plain text, a line for each item. */
  details: string[];
}

/** Client to server: an `AccountHeading` for each account of the workspace, in the order to show them. */
export const ACCOUNT_HEADINGS = "contextBudget/accountHeadings";

/** Paths in these messages are URIs. */
export interface AccountHeading extends Omit<AccountSummary, "items" | "totals"> {
  always: Total;
  isPlainSkill: boolean;
  /** Where it is over its budget: "2,243 / 2,000 tokens". */
  excess?: string;
}

/** Client to server, with `{ id }`: that `AccountSummary`, or null if it is gone. */
export const ACCOUNT = "contextBudget/account";

/** Client to server: a `Notice` for each thing that keeps the figures from being what the user set. */
export const NOTICES = "contextBudget/notices";

export interface Notice {
  message: string;
  place?: { uri: string; line: number };
  /** For one of the editor's own settings: its keys after `contextBudget`, and the URI of the root that has it. */
  setting?: { path: string[]; root?: string };
}
