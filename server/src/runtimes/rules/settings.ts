import type { LimitName, SettingChange, Site, Values } from "./site";

/** The runtime's own settings files: JSON, with or without comments, or TOML. Later ones beat earlier ones. */
export interface SettingsRules {
  /** Under the home folder. */
  userFiles: string[];
  /** From the project's root: the team's, and last the personal one. */
  files: string[];
  /** The one of `files` that is one person's, and stays out of git. */
  personalFile?: string;
  /** The lists that add up over the layers, by dotted name. Any other list replaces the one below it. */
  joins?: RegExp;
  /** Environment variables that beat every file, by name. */
  variables?: Record<string, Variable>;
  /** Variables that it reads from `env` in its settings, and else from the environment. */
  env?: string[];
  model?(values: Values): unknown;
  /** The window that it works with, where that is not the model's listed one. */
  window?(model: string, values: Values): unknown;
  limits?(values: Values): Partial<Record<LimitName, unknown>>;
  strict: Strictness;
}

export interface Variable {
  /** The setting that it stands for. */
  path: string[];
  /** Nothing where that text leaves the setting alone. */
  read(text: string): unknown;
}

/** What a runtime insists on in a settings file, besides that it parses. One breach voids all of it. */
export interface Strictness {
  isPlainJson?: boolean;
  /** Of the settings that we read, by dotted name. A last `*` stands for each key. */
  demands: Record<string, Demand>;
  /** Completes "…, or Codex …". */
  otherwise: string;
}

export interface Demand {
  /** Completes "… must be …". */
  words: string;
  holds: (value: unknown) => boolean;
}

/** A tool is one of the runtime's own. The others may be its own or the project's. */
export type HideableKind = "tool" | "skill" | "command" | "subagent" | "server";

/** How settings keep a thing from the model, by the name under which it is listed or configured. */
export interface HidingRules {
  /** Whether the settings do. A server has `McpRules.isOff`. */
  isHidden(kind: HideableKind, name: string, site: Site): boolean;
  /** The setting that would, and leaves the user the most. Nothing where there is none. */
  settingFor(kind: HideableKind, name: string, site: Site, file?: string): SettingChange | undefined;
}
