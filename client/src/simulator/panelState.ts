// All that the panel knows, and what each of the author's edits makes of it.
import { isObject } from "../../../shared/src/objects";
import { mergeSettings, sameSettings, settingAt, withSetting, type Settings } from "../../../shared/src/settingsTree";
import type { Scenario } from "../../../shared/src/simulatorMessages";
import type { Selection } from "../../webview/views/selection";

/** The workspace keeps it, so it outlives the page, the tab and the window. It holds no text of a recording. */
export interface PanelState extends Choices {
  recordings: string[];
  openedAt: number;
  policy: Settings;
  source: PolicySource;
  /** By path: what a switch took out of the policy, for when it is switched back on. */
  setAside: Record<string, Settings>;
  /** The policy that Tune or the pin has just replaced. */
  replaced?: Settings;
  pinned?: Pick<Scenario, "policy" | "policyFolder">;
}

/** Each is a name or a path, never a position in a list. */
export interface Choices {
  /** The file of the agent whose prompt and tools to assume. */
  assumedAgent?: string;
  /** The key under `agents` that the controls edit. Without one they edit the top level. */
  editedAgent?: string;
  target?: string;
  fit?: number;
  selection: Selection;
}

export interface PolicySource {
  file?: string;
  /** Where a policy without a file came from. */
  origin?: string;
  /** What it held when last read. */
  settings: Settings;
  isMissing?: boolean;
}

export const EMPTY_STATE: PanelState = {
  recordings: [],
  openedAt: 0,
  policy: {},
  source: { settings: {} },
  setAside: {},
  selection: {},
};

export type Edit =
  /** Without `value`, the setting goes, and so does each block below `within` that this leaves empty. */
  | { type: "set"; path: string[]; value?: unknown; within: string[] }
  /** Switching a block off sets it aside. On, it comes back, or else becomes `first`. */
  | { type: "switch"; path: string[]; on: boolean; first: Settings; within: string[] }
  /** An exempt agent's entry is null. Ending that brings back just what it replaced. */
  | { type: "exempt"; path: string[]; on: boolean }
  | { type: "choose"; choice: keyof Choices; value?: Choices[keyof Choices] }
  | { type: "revert" | "undo" | "unpin" | "restorePinned" };

export function edited(state: PanelState, edit: Edit): PanelState {
  switch (edit.type) {
    case "set":
      return withPolicy(state, set(state.policy, edit.path, edit.value, edit.within));
    case "switch":
    case "exempt":
      return switched(state, edit);
    case "choose":
      return { ...state, [edit.choice]: edit.value };
    case "revert":
      return withReplacedPolicy(state, state.source.settings);
    case "undo":
      return withPolicy(state, state.replaced ?? state.policy);
    case "unpin":
      return { ...state, pinned: undefined };
    case "restorePinned":
      return withReplacedPolicy(state, state.pinned?.policy ?? state.policy);
  }
}

export function isUnsaved({ policy, source }: PanelState): boolean {
  return source.isMissing === true || !sameSettings(source.settings, policy);
}

/** With another policy as a whole, and a way back. */
export function withReplacedPolicy(state: PanelState, policy: Settings): PanelState {
  return sameSettings(policy, state.policy) ? state : { ...state, policy, replaced: state.policy };
}

export function withSource(state: PanelState, source: PolicySource): PanelState {
  return { ...withPolicy(state, source.settings), source, setAside: {}, editedAgent: undefined };
}

/** Takes in what the author changed in the file, and keeps the panel's other changes. Undefined is a file that is gone. */
export function withFileSettings(state: PanelState, settings: Settings | undefined): PanelState {
  const { source } = state;
  if (!settings) return { ...state, source: { ...source, isMissing: true } };
  const read = { ...state, source: { file: source.file, settings } };
  if (sameSettings(source.settings, settings)) return read;
  return withPolicy(read, mergeSettings(source.settings, settings, state.policy) as Settings);
}

export function withRecordings(state: PanelState, recordings: string[], now: number): PanelState {
  const selection = sameSettings(recordings, state.recordings) ? state.selection : {};
  return { ...state, recordings, openedAt: now, selection };
}

function withPolicy(state: PanelState, policy: Settings): PanelState {
  return { ...state, policy, replaced: undefined };
}

function set(policy: Settings, path: string[], value: unknown, within: string[]): Settings {
  const changed = withSetting(policy, path, value);
  const parent = path.slice(0, -1);
  const isLeftEmpty = parent.length > within.length && sameSettings(settingAt(changed, parent), {});
  return isLeftEmpty ? set(changed, parent, undefined, within) : changed;
}

function switched(state: PanelState, edit: Extract<Edit, { on: boolean }>): PanelState {
  const { path, on } = edit;
  const [off, exempt] = [JSON.stringify(path), `exempt ${JSON.stringify(path)}`];
  const present = settingAt(state.policy, path);
  const { [exempt]: replaced, ...setAside } = state.setAside;
  if (isObject(present)) setAside[edit.type === "exempt" ? exempt : off] = present;
  const policy =
    edit.type === "exempt"
      ? set(state.policy, path, on ? null : replaced, [])
      : set(state.policy, path, on ? (replaced ?? setAside[off] ?? edit.first) : undefined, edit.within);
  return { ...withPolicy(state, policy), setAside };
}
