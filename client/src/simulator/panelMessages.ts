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
}

export interface Status {
  progress?: Progress;
  notices: Notice[];
  /** The figures are not those of the present settings. */
  stale: boolean;
}

/** What there is to choose from. */
export interface Options {
  fields: SettingField[];
  targets: TargetChoice[];
  agents: AgentChoice[];
}

export type ToPage =
  /** `edits` counts those of this page that the state holds. One that lags would undo what is being typed. */
  | { type: "state"; state: PanelState; edits: number }
  | { type: "options"; options: Partial<Options> }
  | { type: "status"; status: Status }
  /** Each is a `ShownReport` as JSON. */
  | { type: "report"; report?: string; pinned?: string }
  | { type: "call"; call: OpenedCall };

export type Action =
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
  | { type: Action }
  | { type: "edit"; edit: Edit }
  | { type: "tune"; fit: number; target: TargetChoice }
  | { type: "copyAs"; target: TargetChoice }
  | ({ type: "openCall" | "compareRequests" } & CallAddress);

/** The page's way to the host. */
export interface Sender {
  send(message: ToHost): void;
  edit(edit: Edit): void;
}
