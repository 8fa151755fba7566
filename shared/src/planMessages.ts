import { formatDollars, quantity } from "./format";
import { describeSaves, type Plan, type Step } from "./plan";

/** Client to server: a `ProjectPlan` for each root, or null while the first are being worked out. */
export const PLANS = "contextBudget/plans";

/** To a client, `root` is a URI. */
export type ProjectPlan = MadePlan | { root: string; plan?: undefined; problem: string };

export interface MadePlan {
  root: string;
  plan: Plan;
  /** The names of the runtimes that gain, by step. */
  helped: Record<string, string[]>;
  hasReadSessions: boolean;
}

/** The server's commands. Each takes a `StepAddress`. */
export const PREVIEW_STEP = "contextBudget.plan.preview";
export const APPLY_STEP = "contextBudget.plan.apply";
export const UNDO_STEP = "contextBudget.plan.undo";

export interface StepAddress {
  root: string;
  id: string;
}

/** What the chart of one step's sizes shows. */
export interface CurvePage {
  step: Step;
  sessions: number;
  bill: number;
  /** What is left of the bill after the steps before this one. */
  without: number;
}

/** What a step saves, a sentence each. */
export function describeGains({ saves, tokens }: Step, bill: number): string[] {
  return [
    ...(saves ? [`Saves ${describeSaves(saves, bill)}, about ${formatDollars(saves.dollars)}.`] : []),
    ...(tokens > 0 ? [`Takes ${quantity(tokens, "token")} off every call.`] : []),
  ];
}

export function describeLoss({ loses, safe }: Step): string {
  return loses ?? (safe ? "The model still gets all that it used." : "No text is lost.");
}
