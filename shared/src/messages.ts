import type { Bill, Total } from "./items";

/** Sent by the client in `initialize`. */
export interface InitializationOptions {
  /** Whether workspace code may run. Only our extension says; without it, none does. */
  trusted?: boolean;
}

/** Client to server: the user has just trusted the workspace. */
export const TRUST_GRANTED = "contextBudget/trustGranted";

/** Server to client: figures may have changed, so ask again for what is on show. */
export const FIGURES_CHANGED = "contextBudget/figuresChanged";

/** Client to server, with `{ uri }`: a `FileStatus`, or null for a file that no model is sent. */
export const FILE_STATUS = "contextBudget/fileStatus";

export interface FileStatus {
  /** The fullest budget: "412 / 350 lines". */
  text: string;
  over: boolean;
  /** Plain text, a line for each item. */
  details: string[];
}

/** Client to server: a `BillHeading` for each runtime and agent of the workspace. */
export const BILL_HEADINGS = "contextBudget/billHeadings";

/** Paths in these messages are URIs. */
export interface BillHeading extends Omit<Bill, "items"> {
  id: string;
  always: Total;
}

/** Client to server, with `{ id }`: that `Bill`, or null if it is gone. */
export const BILL = "contextBudget/bill";
