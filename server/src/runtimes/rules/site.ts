import type { Card } from "../../documents/card";
import type { Entry } from "../../files/disk";
import type { TokenizerName } from "../../text/tokenizers";

/** The size of a runtime's own words, as measured. They are the vendor's, so only the count is kept. */
export type Tokens = Partial<Record<TokenizerName, number>> & { o200k_base: number };

/** Text that a runtime adds around what the author wrote. */
export interface Framing {
  name: string;
  text?: string;
  /** Below zero where the project pushes out some of the runtime's own text. */
  fixed?: Tokens;
  hiddenBy?: SettingChange;
}

/** The limits that rules know. A runtime has those that apply to it, and the configuration may replace them. */
export type LimitName =
  | `instructions_${"advice_lines" | "advice_chars" | "file_bytes" | "chain_bytes"}`
  | `memory_${"lines" | "bytes"}`
  | `listing_${"window_percent" | "chars" | "description_chars"}`
  | `skill_${"chars" | "bytes" | "lines" | "compacted_chars"}`
  | `mcp_${"description" | "instructions"}_chars`
  | "plugin_skill_bytes"
  | "import_hops";

export interface Limit {
  value: number;
  meaning: string;
  source: string;
  /** Known from a report or a copy, not from a request or the vendor's own documentation or code. */
  secondHand?: boolean;
  /** The frontmatter does not count towards it. */
  ofBody?: boolean;
  /** When it cuts, if not as soon as the file is used. */
  occasion?: string;
}

/** A text against one of a runtime's limits. */
export interface Cut {
  name: LimitName;
  cap: Limit;
  unit: "lines" | "chars" | "bytes";
  observed: number;
  /** How much of `observed` other text accounts for. */
  spent: number;
  /** What passing the limit does. A refusal drops the whole text. */
  effect: "advice" | "cut" | "refusal";
  /** Where in the text the limit is reached. */
  offset: number;
  /** What the model gets of it. */
  kept: string;
}

export type Values = Record<string, unknown>;

/** Whose a settings file is: the user's for every project, the team's, or one person's for this project. */
export type SettingsScope = "user" | "team" | "personal";

/** One source of a runtime's settings. */
export interface Layer {
  scope: SettingsScope | "environment";
  /** A file's path, or a variable's name. */
  name: string;
  values: Values;
}

/** One project or plugin, as one runtime sees it. */
export interface Site {
  root: string;
  /** The name of the plugin, if it is one. */
  plugin?: string;
  /** The layers, joined as the runtime joins them. */
  settings: Values;
  /** The weakest first. A file that is absent or void has no values. */
  layers: Layer[];
  model?: string;
  /** As we are configured, which may be less than the runtime assumes. */
  window: number;
  limit(name: LimitName): Limit | undefined;
  /** Where a path from the home folder leads. Nothing where the user's own files are left out. */
  inHome(path: string): string | undefined;
  exists(path: string): boolean;
  /** A JSON, TOML or YAML file. It is empty if it is absent or broken. */
  valuesIn(path: string): Values;
  textOf(path: string): string | undefined;
  /** Of each Markdown file below a folder. */
  cardsIn(folder: string): Card[];
  entriesOf(folder: string): Entry[];
  isIgnoredByGit(entry: Entry): boolean;
}

/** A key set to a value, or an entry added to the list at a key. */
export type SettingChange = ({ value: unknown } | { entry: unknown }) & {
  path: string[];
  /** It has no effect in a project's files. */
  isUsersOnly?: boolean;
  /** It acts on this file, and on nothing else of the same name. */
  onlyFile?: string;
};
