import type { SourceText, Span } from "../text/sourceText";
import type { Origin } from "./source/values";

/** An agent, an MCP server, or one call to a model, as the source declares it. */
export interface CodeAgent {
  name: string;
  isServer: boolean;
  source: SourceText;
  /** What is called to make it. */
  span: Span;
  origins: Origin[];
  model?: string;
  isPrompted: boolean;
  /** Absent where none of its text is known. */
  prompt?: Prompt;
  /** The entries of its lists of tools. */
  tools: ToolUse[];
  takesToolsLater: boolean;
  /** The servers whose tools it serves as its own, each under a prefix to their names. */
  mounted: { origins: Origin[]; prefix: string }[];
  /** What else its options give the model, a phrase each. */
  unresolved: string[];
  /** What its framework sends of its own, as a phrase. */
  added?: string;
}

export interface Prompt {
  text: string;
  /** Where most of it is written. */
  source: SourceText;
  span: Span;
  /** What the source does not tell, a phrase each. With any, its size is a lower bound. */
  unresolved: string[];
  /** Where character `index` stands in `source`, if it stands there. */
  locate(index: number): number | undefined;
}

export interface ToolUse {
  /** As written, for when no tool is found. */
  label: string;
  origins: Origin[];
  /** Its name, where tools are listed by key. */
  key?: string;
}
