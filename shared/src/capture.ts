/** How long a command or a server is given, unless the user says otherwise. */
export const CAPTURE_SECONDS = 60;

/** Client to server: a `ServerChoice` for each MCP server that the workspace configures. */
export const CAPTURE_SERVERS = "contextBudget/capture/servers";

export interface ServerChoice {
  name: string;
  /** The project's root. */
  folder: string;
  state: "not counted" | "out of date" | "captured";
  /** "Runs: npx tickets". */
  launch: string;
}

/** Client to server, with a `CaptureTarget`: the `Announcement` of what it would start. Nothing starts. */
export const PLAN_CAPTURE = "contextBudget/capture/plan";

/** A server by its name, or a line for the shell. */
export type CaptureTarget = { folder: string } & ({ server: string } | { command: string; name?: string });

export interface Announcement {
  id: number;
  lines: string[];
}

/** Client to server, with the `{ id }` of the last announcement: its `CaptureResult`. It may be cancelled. */
export const RUN_CAPTURE = "contextBudget/capture/run";

export interface CaptureResult {
  /** The file that was written. */
  path: string;
  /** What it costs each reader, a line each. */
  costs: string[];
  /** What else the user should know, a sentence each. */
  remarks: string[];
}
