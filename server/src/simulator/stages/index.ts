import { clearToolResults } from "./clearToolResults";
import { memory } from "./memory";
import { outdatedThinking } from "./outdatedThinking";
import { recentTurns } from "./recentTurns";
import { requestTransform } from "./requestTransform";
import { runtimeSettings } from "./runtimeSettings";
import type { Stage } from "./stage";
import { summarize } from "./summarize";
import { toolLimits } from "./toolLimits";
import { toolResultChars } from "./toolResultChars";
import { toolSelection } from "./toolSelection";
import { trim } from "./trim";

const IN_ORDER = [
  toolLimits,
  memory,
  recentTurns,
  toolResultChars,
  summarize,
  clearToolResults,
  trim,
  outdatedThinking,
  requestTransform,
  toolSelection,
  runtimeSettings,
] as const;

/** Each gets the request as the one before left it. */
export const STAGES: readonly Stage[] = IN_ORDER;

type Listed = (typeof IN_ORDER)[number];
type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** The keys that the stages of one owner add to a policy. */
export function stageSettings<Owner extends Listed["owner"]>(
  owner: Owner,
): Merged<Extract<Listed, { owner: Owner }>["settings"]> {
  const entries = STAGES.flatMap((stage) => (stage.owner === owner ? Object.entries(stage.settings) : []));
  return Object.fromEntries(entries) as never;
}
