// What the panel's host and its page say to each other. The host owns the state; the page draws it and asks for changes.
import type { Settings } from "../../../shared/src/settingsTree";
import type {
  AgentChoice,
  CallAddress,
  OpenedCall,
  Progress,
  Scenario,
  SettingField,
} from "../../../shared/src/simulatorMessages";

/** What outlives a reload of the window. It holds no text of a recording. */
export interface PanelState {
  transcripts: string[];
  openedAt: number;
  policy: Settings;
  /** The policy's file, and what it held when last read. Where `policy` differs, the change is not saved yet. */
  file?: { path: string; settings: Settings };
  /** Where a policy without a file came from. */
  origin?: string;
  agent?: string;
  pinned?: Pick<Scenario, "policy" | "policyFolder">;
}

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

export type ToPage =
  | { type: "state"; state: PanelState }
  | { type: "fields"; fields: SettingField[] }
  | { type: "agents"; agents: AgentChoice[] }
  | { type: "status"; status: Status }
  /** Each is a `ShownReport` as JSON. */
  | { type: "report"; report?: string; pinned?: string }
  | { type: "call"; call: OpenedCall };

export type Action =
  | "ready"
  | "chooseTranscript"
  | "useExample"
  | "reload"
  | "replay"
  | "cancel"
  | "choosePolicy"
  | "showPolicyFile"
  | "revert"
  | "save"
  | "saveAs"
  | "copyPython"
  | "pin"
  | "unpin"
  | "restorePinned";

export type ToHost =
  | { type: Action }
  /** Without `value`, the setting is removed. */
  | { type: "set"; path: string[]; value?: unknown }
  | { type: "assumeAgent"; agent?: string }
  | { type: "tune"; fit: number }
  | ({ type: "openCall" | "compareRequests" } & CallAddress);
