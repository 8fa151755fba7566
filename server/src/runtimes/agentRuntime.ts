import type { ContextMode } from "../documents/skill";

/** A runtime that runs the project's own agents. Each of those is an account, where a `Runtime` is one itself. */
export interface AgentRuntime {
  title: string;
  /** The hidden folder that holds its files. */
  folder?: string;
  /** Its limit on a skill's body. */
  bodyLines?: number;
  /** Whether it runs the skill at this path, whose body is then a system prompt. */
  runs?(path: string): boolean;
  /** For a skill that it runs and that sets no `static_context_mode`. */
  defaultMode?(tier: string): ContextMode;
  agentFolder?: AgentFolder;
}

/** The names of the files and folders in an agent's folder. */
export interface AgentFolder {
  prompt: string;
  code: string;
  tools: string;
  skills: string;
  servers: string;
  /** For a folder that has the prompt and the code. */
  isAgent(folder: string, has: (name: string) => boolean): boolean;
  skips(name: string): boolean;
}
