import type { Evaluator } from "../source/evaluator";
import type { CallValue, Value } from "../source/values";

/** How a framework makes an agent or an MCP server, in either language. */
export interface AgentForm {
  /** The last names of its calls that do so, each with the names of its positional arguments. */
  makers: Record<string, string[]>;
  /** The options whose texts make up the prompt, in order. `messages` gives its system messages. */
  prompt: string[];
  isServer?: boolean;
  /** Tools are registered on it after it is made, perhaps in other files. That holds for every server. */
  takesToolsLater?: boolean;
  /** Matches what it fills in at run time. Global. */
  placeholders?: RegExp;
  /** What it sends of its own, as a phrase, for every maker or by maker. */
  adds?: string | Record<string, string>;
  /** The options that it takes from elsewhere than the call. Those of the call win. */
  defaultsOf?(call: CallValue, evaluator: Evaluator): Iterable<[string, Value]>;
}

/** What one call gives an agent, and how to read it. */
export interface AgentOptions {
  form: AgentForm;
  options: Map<string, Value>;
}

/** What a framework of either language states. */
export interface Framework {
  name: string;
  /** Matches the start of a dotted name from its modules or packages. */
  modules: RegExp;
  /** The last names of the decorators, calls and constructors that declare a tool. */
  declarers: string[];
  /** Its classes that a tool may extend. */
  baseClasses?: string[];
  agents?: AgentForm;
  overMcp?: boolean;
}
