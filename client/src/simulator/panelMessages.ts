// What the panel's host and its page say to each other. The host owns the state; the page draws it and asks for changes.
import type {
  AgentChoice,
  CallAddress,
  OpenedCall,
  Progress,
  SettingField,
  TargetChoice,
} from "../../../shared/src/simulatorMessages";
import type { Edit, PanelState } from "./panelState";

export interface Notice {
  severity: "error" | "warning" | "info";
  text: string;
  /** What an error kept from being done, such as "saved". */
  undone?: string;
}

export interface Status {
  progress?: Progress;
  notices: Notice[];
  /** The figures are not those of the present settings. */
  stale: boolean;
  /** How many of the chosen recordings the figures leave out. */
  unread: number;
}

/** All that the page draws. The host sends the parts that have changed. */
export interface PageData {
  state: PanelState;
  /** Sent with the state: how many of this page's edits it holds. */
  edits: number;
  status: Status;
  fields: SettingField[];
  targets: TargetChoice[];
  agents: AgentChoice[];
  /** Each report is a `ShownReport` as JSON. */
  replay: { id: number; report: string; pinned?: string } | null;
  opened: (OpenedCall & { address: ShownAddress }) | null;
}

/** A call of one replay. A question about it means nothing once another is shown. */
export interface ShownAddress extends CallAddress {
  replay: number;
}

export type ActionName =
  | "ready"
  | "chooseRecording"
  | "useExample"
  | "reload"
  | "replay"
  | "cancel"
  | "choosePolicy"
  | "showPolicyFile"
  | "save"
  | "saveAs"
  | "pin";

export type ToHost =
  | { type: ActionName }
  | { type: "edit"; edit: Edit }
  | { type: "tune"; fit: number; target: TargetChoice }
  | { type: "copyAs"; target: TargetChoice }
  | { type: "openCall" | "compareRequests"; address: ShownAddress };
