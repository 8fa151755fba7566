import type { SourceReader } from "../../text/sourceText";
import type { Framework } from "../agents/form";
import type { Gaps, Schema } from "../source/gaps";
import type { Text, Value } from "../source/values";
import type { Field } from "./fields";
import type { PydanticSchemas } from "./pydantic";

/** How one Python framework differs from the others. */
export interface PythonFramework extends Framework {
  /** Calls whose `tools` list takes plain functions, each with that argument's position if it can have one. */
  toolLists?: Record<string, number | undefined>;
  /** It takes a Pydantic model wherever it takes a function. */
  takesModels?: boolean;
  /** The calls that make a tool of an agent, and the keyword of a list of agents that each become one. */
  agentTools?: { declarers: string[]; list?: string };
  /** Known from its source but never compared with its output, so every descriptor is partial. */
  isUnverified?: boolean;
  /** How a new function becomes one of its tools. */
  helpTool: HelpToolRecipe;
  /** False for a file in which it would not look for tools. */
  readsFile?(path: string, reader: SourceReader): boolean;
  describe(declaration: Declaration): Description;
}

export interface HelpToolRecipe {
  /** Absent where the decorator belongs to the user's server or agent. */
  decorator?: { module: string; name: string };
  /** What the user still has to do, as a sentence. */
  registration: string;
  /** Where the help files go, if the framework will not have a folder `tool_help` beside its tools. */
  folder?: string;
  /** The framework refuses a parameter that the docstring does not describe. */
  needsArgs?: boolean;
}

/** For a framework that has a decorator of its own, and whose agents take a list of tools. */
export function decoratedAndListed(module: string, name: string): HelpToolRecipe {
  return { decorator: { module, name }, registration: "Add `tool_help` to your agent's `tools` list." };
}

/** What the source says as it makes a tool. */
export interface DeclaringCall {
  /** The last name of the decorator, call or base class. */
  declarer: string;
  /** Arguments other than the function. */
  args: Value[];
  options: Map<string, Value>;
  /** The keyword arguments of the server or agent whose method declares it. */
  ownerOptions?: Map<string, Value>;
  /** Where an agent is given in place of a function, its keyword arguments. They include its name. */
  agent?: Map<string, Value>;
}

/** That, and the function. */
export interface Declaration extends DeclaringCall {
  functionName: string;
  /** The function's `__doc__`, as Python 3.12 keeps it. */
  docstring?: Text;
  /** Without `self`. */
  parameters: Field[];
  /** An option, given by keyword or by position. */
  textOf: (keyword: string, position?: number) => Text | undefined;
  /** Likewise, or else the function's name. */
  nameBy: (keyword: string, position?: number) => string;
  schemas: PydanticSchemas;
  gaps: Gaps;
  /** The file of the declaration. */
  path: string;
  reader: SourceReader;
  /** Whether the project has that release of a package, or a later one. Unknown where it does not list the package. */
  reaches: (name: string, release: string) => boolean | undefined;
}

export interface Description {
  name: string;
  /** A string is made from the docstring. A `Text` is given in its place. */
  description?: Text | string;
  parameters: Schema;
  strict?: true;
  /** Which of its releases send this, where they differ: "before 3.2.4". */
  releases?: string;
  /** Why the framework raises an error on this docstring. */
  rejection?: string;
}
