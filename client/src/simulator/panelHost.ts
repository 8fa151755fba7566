import type { Settings } from "../../../shared/src/settingsTree";
import type { ParamsOf, ResultOf, Scenario, SimulatorMethod } from "../../../shared/src/simulatorMessages";
import type { PageData } from "./panelMessages";
import type { PanelState } from "./panelState";

/** All that the panel needs of the editor, so that its logic runs without one. */
export interface PanelHost {
  ask: Ask;
  post(news: Partial<PageData>): void;
  keep(state: PanelState): void;
  /** Where a policy without a file is taken to be. */
  homeFolder(): string;
  /** Unsaved text counts. Nothing, if the file is gone. Rejects if it is no valid policy. */
  readPolicy(file: string): Promise<Settings | undefined>;
  /** Gives the way to stop watching. */
  watchPolicy(file: string, onChange: () => void): () => void;
  /** Saves into `file` if it can, and otherwise asks where. Gives the file that holds the policy, unless the author cancels. */
  savePolicy(draft: Draft, file: string | undefined, elsewhere: boolean): Promise<string | undefined>;
  askAboutUnsaved(): Promise<"save" | "discard" | undefined>;
  pickRecordings(): Promise<Opening | undefined>;
  pickPolicyFile(): Promise<string | undefined>;
  showFile(file: string): Promise<unknown>;
  showDiff(call: number, diff: string): Promise<unknown>;
  copy(text: string): Promise<unknown>;
}

export type Ask = <Method extends SimulatorMethod>(
  method: Method,
  params: ParamsOf<Method>,
  signal?: AbortSignal,
) => Promise<ResultOf<Method>>;

export type Draft = Pick<Scenario, "policy" | "policyFolder">;

/** What to change in the panel. What is left out stays as it is. */
export interface Opening {
  recordings?: string[];
  policyFile?: string;
  policy?: Settings;
  origin?: string;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
