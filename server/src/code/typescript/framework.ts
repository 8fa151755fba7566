import type { Framework } from "../agents/form";
import type { Gaps, Schema } from "../source/gaps";
import type { Value } from "../source/values";
import type { InputSchemas } from "./inputSchemas";

/** How one TypeScript or JavaScript framework differs from the others. */
export interface ScriptFramework extends Framework {
  /** A tool has no name of its own, and goes by its key in the object that lists it. */
  isNamedByKey?: boolean;
  /** An object with a `name` and an `inputSchema`, in a file that imports the framework, is a tool. */
  listsPlainObjects?: boolean;
  /** Whether a call of unknown origin can only be its own. */
  recognises?(declarer: string, args: Value[]): boolean;
  describe(declaration: Declaration): Description;
}

/** What the source says as it makes a tool. */
export interface DeclaringCall {
  /** The last name of what is called or extended. Empty for a plain object. */
  declarer: string;
  /** Where that comes from, as `modules` matches it. */
  path?: string;
  /** A class's attributes are passed as one object. */
  args: Value[];
}

export interface Declaration extends DeclaringCall {
  /** The entries of the object that is argument `index`. */
  optionsAt: (index: number) => Map<string, Value>;
  schemas: InputSchemas;
  gaps: Gaps;
}

export interface Description {
  name?: Value;
  description?: Value;
  parameters: Schema;
  dropsArguments?: boolean;
}
