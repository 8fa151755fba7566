import { sumOf } from "../../../../shared/src/collections";
import type { Settings } from "../../../../shared/src/settingsTree";
import type { Message } from "../../recordings/message";
import type { CounterChoice } from "../counters/counter";
import type { Policy } from "../policy";
import type { Request } from "../request";
import type { CLEAR_DEFAULTS } from "../stages/clearToolResults";
import type { SUMMARIZE_DEFAULTS } from "../stages/summarize";

/** A library's defaults are not ours, so an export writes every setting of a block. */
export type FilledPolicy = Policy & {
  clear_tool_results?: typeof CLEAR_DEFAULTS | null;
  summarize?: typeof SUMMARIZE_DEFAULTS | null;
};

/** A library or a runtime that a policy can be tuned for and exported to. */
export interface Target {
  /** As `--to` and `--for` take it. */
  name: string;
  title: string;
  /** The keys of a policy that it can carry. */
  carries: Partial<Record<keyof Policy, Limits>>;
  /** Whether `tune` searches its stages together, and not one at a time. */
  tunedTogether?: boolean;
  /** The provider makes the edits itself, so they outdate no thinking. */
  editsOnServer?: true;
  /** The smallest size of request at which it can act. */
  leastSize?: number;
  counting: Counting;
  /** What else its user must know about this policy. */
  remarks?(policy: Policy): (string | false | null | undefined)[];
  /**
   * The policy in the library's own terms. `notes` are for a comment at the top, and hold none of the user's text.
   * Throws `InputError` for what the library would refuse.
   */
  write(policy: FilledPolicy, notes: readonly string[]): string;
}

export interface Limits {
  /** The only values that it has for some settings of a block. */
  only?: Settings;
  /** False: it has too little of the stage for a replay to speak for it, so `tune` leaves that out. */
  tuned?: false;
}

/** How the library counts a request, when it tests it against a size. */
export interface Counting {
  /** Completes "It counts…". */
  method: string;
  /** The settings that it tests with this count, as `trim.max_tokens`. */
  sizes: string[];
  /** The policy's counters that count as it does. */
  sameAs?: CounterChoice[];
  count?: (request: Request) => number;
  /** Whether it counts the system prompt and the tools, which `count` sees only if they were recorded. */
  countsPreamble?: true;
  /** Its count as a share of the provider's, on the recording that docs/exports.md names. */
  usualShare?: number;
}

/** For a library that counts the messages alone. A system prompt is passed beside them. */
export function sumOverMessages(tokensOf: (message: Message) => number): Counting["count"] {
  return ({ history }) => sumOf(history.messages(), (message) => (message.role === "system" ? 0 : tokensOf(message)));
}
