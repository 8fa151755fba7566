import type * as z from "zod";
import type { Tier } from "../../../../shared/src/tiers";
import type { Prices } from "../../prices/prices";
import type { Call } from "../../recordings/conversation";
import type { MessageEdit } from "../ledger";
import type { Measured } from "../measured";
import { withHistory, type Request } from "../request";
import type { AgentStrategies } from "../strategies";
import type { Dial, Extent } from "./dials";

/** One way of reducing a request. The policy's schema, the panel's controls, the reports and the tuner follow from it. */
export interface Stage<Shape extends z.ZodRawShape = z.ZodRawShape, Owner extends SettingsOwner = SettingsOwner> {
  /** As reports name it. */
  name: string;
  /** The heading of its controls. Stages may share one. */
  group: string;
  owner: Owner;
  /** The keys that it adds to a policy. */
  settings: Shape;
  /** Readies it for one agent's calls. Nothing, if these settings leave it idle. */
  open(settings: z.infer<z.ZodObject<Shape>>, scope: StageScope): Reducer | undefined;
  /** What `tune` may turn. */
  dials?: (extent: Extent) => Dial[];
}

/** An agent's settings govern it alone. The runtime's stand at the top level, and hold for every agent. */
export type SettingsOwner = "agent" | "runtime";

export interface StageScope {
  measured: Measured;
  agent: string;
  tier?: Tier;
  prices: Prices;
  strategies: AgentStrategies;
}

/** A stage at work. It gets one agent's calls in order. */
export interface Reducer {
  /** Gives `request` itself back if it changes nothing. */
  reduce(request: Request, occasion: Occasion): Request | Promise<Request>;
  /** What it will do to a tool's result that has only just come in. The guard counts those. */
  editResult?: MessageEdit;
  /** Asked after the last call, so that a setting which did nothing is never taken for a harmless one. */
  warnings?(): Iterable<string>;
}

export interface Occasion {
  call: Call;
  /** The tokens of the call's request as recorded. */
  recordedTokens: number;
  window: number | undefined;
  /** With the policy's counter. */
  count(request: Request): number | Promise<number>;
}

/** For a stage that changes a message in the same way in every request that holds it. */
export function editing(edit: MessageEdit): Reducer {
  return { editResult: edit, reduce: (request) => withHistory(request, request.history.edited(edit)) };
}
