import type { SourceText, Span } from "../text/sourceText";
import { entriesOf, type Origin, type Value } from "./source/values";

/** What the model receives for a tool. Its size is that of its compact JSON. */
export interface Descriptor {
  name: string;
  description?: string;
  parameters: Record<string, unknown>;
  strict?: true;
}

export const UNKNOWN_FRAMEWORK = "Unknown framework";

/** An MCP App's tool may be for its page alone, so that no model is sent it. */
export function isForAppAlone(options: ReadonlyMap<string, Value>): boolean {
  const ui = entriesOf(options.get("_meta") ?? options.get("meta")).get("ui");
  const readers = entriesOf(ui).get("visibility");
  if (readers?.kind !== "list" || readers.rest) return false;
  return readers.items.every((each) => each.kind === "text" && each.text === "app");
}

export interface Tool {
  name: string;
  /** As shown to the user: "LangChain", "MCP SDK". */
  framework: string;
  /** Which of its releases are assumed, where they differ: "before 3.2.4". */
  releases?: string;
  /** It hands work to another agent. */
  isAgent?: boolean;
  /** Served over MCP, so a host's cap on descriptions applies. */
  overMcp: boolean;
  /** The file that declares it. Every span is in this file. */
  source: SourceText;
  /** The whole declaration, decorators included. */
  span: Span;
  /** Where `def` starts or, in TypeScript, the declaring call or class. */
  offset: number;
  nameSpan: Span;
  docstring?: Docstring;
  descriptor: Descriptor;
  /** Its framework sends an empty schema in place of the one that it was given. */
  dropsArguments?: boolean;
  /** What the source does not tell, a phrase each. With any, the descriptor is partial and its size a lower bound. */
  unresolved: string[];
  /** The definitions and calls by which an agent's list may name it. */
  origins: Origin[];
  /** Where the server or agent that it is registered on was made, if the source shows one. */
  owner: Origin[];
  /** The file that makes a tool of the function, where that is not `source`. */
  registeredIn?: string;
  /** Where character `index` of the description stands in the source, if it stands there. */
  locateInDescription(index: number): number | undefined;
}

export interface Docstring {
  /** The literal, with its quotes. */
  span: Span;
  /** As Python's `ast.get_docstring` gives it. */
  text: string;
  lines: number;
  /** False where a description is given beside it, so that the model never sees its prose. */
  isSent: boolean;
  /** The lines that its framework drops, other than those on parameters, results and errors. */
  unsent?: { offset: number; lines: number };
  /** Why the framework raises an error on it when the module is imported. */
  rejection?: string;
}
