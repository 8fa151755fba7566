// The requests that the simulator panel sends to the language server. Paths are the file system's own.
// Bad input is answered with an error whose message is for the user.
import type { Share, SkippedFile } from "./replay";
import type { Settings } from "./settingsTree";

export const SIMULATE_COMMAND = "contextBudget.simulate";

/** What a lens passes to `SIMULATE_COMMAND`. */
export type LensArgument = { policyFile: string } | { policy: Settings; origin: string };

export interface SimulatorRequests {
  "contextBudget/simulator/fields": { params: object; result: SettingField[] };
  "contextBudget/simulator/agents": { params: object; result: AgentChoice[] };
  /** `candidates` are the workspace's JSON files. */
  "contextBudget/simulator/recordings": { params: { candidates: string[] }; result: Recordings };
  "contextBudget/simulator/readPolicy": { params: PolicyText; result: Settings };
  /** Answers with the text of `into`, changed to hold `policy`. */
  "contextBudget/simulator/writePolicy": { params: WritePolicyParams; result: string };
  /** Answers with an error unless the policy is valid. */
  "contextBudget/simulator/check": { params: { policy: Settings }; result: null };
  "contextBudget/simulator/targets": { params: object; result: TargetChoice[] };
  /** With recordings, the sizes are converted as measured on them. */
  "contextBudget/simulator/export": { params: Scenario & { target: string }; result: Exported };
  "contextBudget/simulator/replay": { params: Scenario; result: Replayed };
  "contextBudget/simulator/call": { params: Scenario & CallAddress; result: OpenedCall };
  /** Answers with all the text of the call's request as a unified diff, which marks what the reductions changed. */
  "contextBudget/simulator/diff": { params: Scenario & CallAddress; result: string };
  "contextBudget/simulator/tune": { params: Scenario & { fit: number; target?: string }; result: Settings };
  /** The panel has closed: the loaded conversations may go. */
  "contextBudget/simulator/release": { params: object; result: null };
}

export type SimulatorMethod = keyof SimulatorRequests;
export type ParamsOf<Method extends SimulatorMethod> = SimulatorRequests[Method]["params"];
export type ResultOf<Method extends SimulatorMethod> = SimulatorRequests[Method]["result"];

/** The server sends this notification, with a `Progress`, while a request on a scenario runs. */
export const SIMULATOR_PROGRESS = "contextBudget/simulator/progress";

export interface Progress {
  task: string;
  /** From 0 to 1, where it is known. */
  fraction?: number;
}

/** All that a replay depends on. */
export interface Scenario {
  /** Files or folders. */
  recordings: string[];
  /** They are read once for each value of this, so that one which is still growing holds still. */
  openedAt: number;
  policy: Settings;
  /** What the policy's `strategies` are relative to. */
  policyFolder: string;
  /** The agent whose prompt and tools to assume. */
  agent?: string;
}

export interface Replayed {
  /** A `ShownReport` as JSON. It can be megabytes, so only the worker and the page spend time on it. */
  report: string;
  /** The policy names a strategy module, which did not run because the workspace is not trusted. */
  strategiesLeftOut: boolean;
  /** The names of the files that the figures cover. */
  files: string[];
  /** Those of the scenario's own paths that could not be replayed. */
  unread: SkippedFile[];
}

export interface CallAddress {
  /** An index into the report's conversations. */
  conversation: number;
  call: number;
}

export interface OpenedCall {
  composition: Share[];
  lost: LostValue[];
}

/** Text that a call used, and that the policy had removed from its request. */
export interface LostValue {
  text: string;
  /** For a long text, the tool and the argument that quote it. */
  quotedAs?: string;
  /** The last message that held it, and what became of that. */
  place: string;
  /** How much of its start that message still holds, in characters. */
  seen: number;
}

export interface PolicyText {
  path: string;
  text: string;
}

export interface WritePolicyParams extends Pick<Scenario, "policy" | "policyFolder"> {
  into: PolicyText;
}

export interface TargetChoice {
  name: string;
  title: string;
}

export interface Exported {
  text: string;
  /** What the target cannot carry, or does otherwise than the replay. */
  warnings: string[];
}

export interface AgentChoice {
  name: string;
  path: string;
}

/** One setting of a policy. A `*` in its path stands for any name. */
export interface SettingField extends ControlHints {
  path: string[];
  /** An `object` is a block that is `switched`, and its settings follow it. */
  type: "boolean" | "integer" | "number" | "string" | "array" | "object";
  /** The heading that it stands under. */
  group?: string;
  description: string;
  choices?: string[];
  minimum?: number;
  maximum?: number;
}

export interface ControlHints {
  byDefault?: number | boolean;
  /** The stops of a slider, for a setting that is tuned by feel. Past the last is no limit. */
  stops?: number[];
  placeholder?: string;
  /** It is a request's size, so a first value for it depends on the recording. */
  requestSize?: boolean;
  /** A block that does nothing unless its key is there. */
  switched?: boolean;
  onWhenNull?: boolean;
}

export interface Recordings {
  workspace: Recording[];
  recent: Recording[];
  example: { recordings: string[]; policyFile: string };
}

export interface Recording {
  path: string;
  /** In milliseconds since 1970. */
  modified: number;
  bytes: number;
  /** The program from whose own folder it comes. */
  recordedBy?: string;
}
