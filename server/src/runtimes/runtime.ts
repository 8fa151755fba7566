import type { Load } from "../../../shared/src/items";
import type { Card, Syntax } from "../documents/card";
import type { Dropped, ImportSyntax } from "../documents/instructions";
import type { BaseRules } from "./rules/base";
import type { ContextRules } from "./rules/context";
import type { McpRules } from "./rules/mcp";
import type { HidingRules, SettingsRules } from "./rules/settings";
import type { Framing, Limit, LimitName, SettingChange, Site, Tokens, Values } from "./rules/site";

export * from "./rules/base";
export type * from "./rules/context";
export type * from "./rules/mcp";
export type * from "./rules/settings";
export type * from "./rules/site";

/** What one agent runtime sends for a project, and where it cuts. */
export interface Runtime {
  id: string;
  title: string;
  /** The model that it uses unless told otherwise. */
  model?: string;
  /** Nothing for a runtime whose real requests were not measured. */
  base?: BaseRules;
  /** Files or folders whose presence shows that a project uses it. */
  marks: string[];
  /** Names that it loads even where Git ignores them. */
  loadsByName: string[];
  /** A file of such a name, or in such a folder or one of its plugins, is counted in its model's tokens. */
  claims?: string[];
  limits: Partial<Record<LimitName, Limit>>;
  /** Its folder in the home folder, and the environment variable that moves it. */
  home?: { folder: string; variable?: string };
  settings?: SettingsRules;
  hiding?: HidingRules;
  context?: ContextRules;
  instructions: InstructionRules;
  listings: ListingRules[];
  plugins?: PluginRules;
  mcp?: McpRules;
  /** What else it adds to every request because of the project. */
  framing?(site: Site): Framing[];
  /** What it also sends that files cannot tell, a sentence each. */
  notes?(site: Site): string[];
}

/** Why a runtime passes over a file that looks meant for it. */
export interface Refusal {
  /** Completes "It never loads this skill: …". */
  cause: string;
  /** The frontmatter key at fault. */
  key?: string;
  /** What mends it with no thought. A new path is relative to the file's folder. */
  mend?: "quote" | "import" | "dropBom" | "dropLeadingLines" | { moveTo: string } | { addName: string };
}

export interface InstructionRules {
  /** Globs, from the project's root, for the files that may load at the start. */
  places(site: Site): string[];
  /** Likewise, from the home folder. */
  userPlaces: string[];
  /** Further files that the settings name, by their paths. */
  named?(site: Site): (string | undefined)[];
  /** How far up it also looks for those of `places` that are plain names. */
  above?: "repository" | "everywhere";
  /** How it loads a file, if it does. */
  loading(file: Candidate): Loading | Refusal | undefined;
  /** Sent once, if any file has a `frame`. */
  heading?: Tokens;
  /** Sent once, if any file has a `mention`. */
  mentionsHeading?: Tokens;
  /** The rules for certain paths that it reads, its own kind first. */
  pathRules?: PathRule[];
  /** It reads a deeper folder's file only if it is started there, and not when it works there. */
  startsInFolder?: boolean;
}

/** A kind of file that loads when the agent works on certain paths. */
export interface PathRule {
  /** The frontmatter key that holds the globs. */
  key?: string;
  /** From the project's root, with its frontmatter. Nothing where it cannot stand for those globs. */
  fileFor(slug: string, globs: string[]): { path: string; keys?: object } | undefined;
}

/** A file that may hold instructions. */
export interface Candidate {
  path: string;
  name: string;
  /** From the project's root. */
  relativePath: string;
  site: Site;
  /** It is one of the user's own, under the home folder. */
  isUsers: boolean;
  /** Whether the folder `levels` above the file is the project's root, or above it. */
  isTopLevel(levels?: number): boolean;
  /** Whether a file exists, relative to this one. */
  has(relativePath: string): boolean;
  /** Whether a file of that name is in this folder or one above it. */
  hasAtOrAbove(name: string): boolean;
  frontmatter(): Values;
}

export interface Loading extends Dropped {
  load: Load;
  /** What is sent around the text. */
  frame?: string;
  /** Likewise, where that is in the runtime's own words. */
  framing?: Framing;
  /** What every call holds in place of a file that loads later. */
  mention?: string;
  /** Of several such files with one text, only the first is sent. */
  onceIfEqual?: boolean;
  /** `@path` loads another file, up to the limit `import_hops`. */
  imports?: ImportRules;
  /** Which of the runtime's limits hold for this file. */
  limits?: LimitName[];
}

export interface ImportRules extends ImportSyntax {
  /** `target` is as typed. */
  frame: (path: string, target: string) => string;
  /** What takes the place of an `@word` that names no file, where the runtime does not leave it. */
  failure?: (path: string) => string;
  /** A file is sent at each import, or once for each file that starts a chain of them. By default, once in all. */
  repeats?: "always" | "per chain";
  /** Files that it does not import. */
  skips?: RegExp;
}

/** A list that goes with every call, with a line for each skill, command or subagent. */
export interface ListingRules {
  shelves: Shelf[];
  keepsEqualNames?: boolean;
  /** Entries that the settings declare, as opposed to files. */
  configured?: (site: Site) => Description[];
  /** An entry in full, as it is sent. */
  line(entry: ListingEntry): string;
  /** What is sent beside the lines, and what becomes of them if they overflow. `entries` is never empty. */
  lay?(entries: ListingEntry[], lines: string[], site: Site): Layout;
}

export type ShelfKind = "skill" | "command" | "subagent";

/** Where a runtime looks for one kind of file, and what it makes of each. */
export interface Shelf {
  kind: ShelfKind;
  /** From the project's root. A file in one of these is meant for this runtime. */
  folders: string[];
  /** Another runtime's, which it reads too. */
  borrowed?: string[];
  /** From the home folder, where they are not the same. */
  userFolders?: string[];
  /** Further folders or files that the settings name, by their paths. */
  named?(site: Site): string[];
  /** Of two with one name, the user's is listed and not the project's. */
  prefersUsers?: boolean;
  /** Nothing for a file that is not of this kind at all. */
  finds(place: Place, site: Site): true | Refusal | undefined;
  /** The worst frontmatter that it reads. */
  tolerates: Syntax;
  /** Nothing for a file that its author hid from the model. */
  describe(card: Card, site: Site, place: Place): Description | Refusal | undefined;
  /** Where it cuts the file once it is used. */
  limits?(site: Site): LimitName[];
}

/** Where a file lies on a shelf. */
export interface Place {
  /** The shelf's folder. */
  folder: string;
  /** From there, ending in the file's name. */
  steps: string[];
  isLink: boolean;
  /** It is below a folder that has a SKILL.md, and is not that file. */
  isInSkill: boolean;
}

export interface Description {
  name: string;
  description: string;
  /** The rest of its line. */
  suffix?: string;
  /** By default, always. */
  load?: Load;
}

export interface ListingEntry extends Description {
  kind: ShelfKind;
  path: string;
  /** The shelf's folder. */
  folder: string;
}

export interface Layout {
  /** What is sent for each entry, if not its line. */
  lines?: string[];
  framing?: Framing;
  overflow?: Overflow;
}

export interface Overflow {
  size: number;
  /** `value` is in the unit of `size`. */
  budget: Limit;
  unit: "chars" | "bytes";
  /** Completes "…, so …". */
  outcome: string;
}

export interface PluginRules {
  /** From the plugin's root. */
  manifest: string;
  /** It also takes a plugin.json at the root, in the Agent Plugins format. */
  takesAgentPlugins?: boolean;
  /** A file that lists plugins, and may stand in for their manifests. */
  marketplace?: string;
  /** The manifest's key, which is also the default folder, for each kind. */
  keys: Partial<Record<ShelfKind, string>>;
  /** Those that the settings turn on. One that is not installed, or whose user's files are left out, has no root. */
  enabled(site: Site): { id: string; root?: string }[];
  /** The setting that turns one off, where none hides a single skill of it. */
  turnOff?(id: string): SettingChange;
}

export function isRefusal(verdict: object | true | undefined): verdict is Refusal {
  return typeof verdict === "object" && "cause" in verdict;
}
