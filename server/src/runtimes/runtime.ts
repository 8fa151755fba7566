import type { Load } from "../../../shared/src/items";
import type { ServerOffer, ServerTool } from "../documents/captureFile";
import type { Card, Syntax } from "../documents/card";
import type { ImportSyntax } from "../documents/instructions";
import type { Entry } from "../files/disk";
import type { TokenizerName } from "../text/tokenizers";

/** What one agent runtime sends for a project, and where it cuts. */
export interface Runtime {
  id: string;
  title: string;
  /** The model that it uses unless told otherwise. */
  model?: string;
  /** The release whose real requests it is held to, and its own prompt and tools on each model measured. */
  measured?: { version: string; bases: Record<string, Tokens> };
  /** Files or folders whose presence shows that a project uses it. */
  marks: string[];
  /** Names that it loads even where Git ignores them. */
  loadsByName: string[];
  /** A file of such a name, or in such a folder or one of its plugins, is counted in its model's tokens. */
  claims?: string[];
  limits: Partial<Record<LimitName, Limit>>;
  settings?: OwnSettings;
  instructions: InstructionRules;
  listings: ListingRules[];
  plugins?: PluginRules;
  mcp?: McpRules;
  /** What else it adds to every request because of the project. */
  framing?(site: Site): Framing[];
  /** What it also sends that files cannot tell, a sentence each. */
  notes?(site: Site): string[];
}

/** The size of a runtime's own words, as measured. They are the vendor's, so only the count is kept. */
export type Tokens = Partial<Record<TokenizerName, number>> & { o200k_base: number };

/** Text that a runtime adds around what the author wrote. */
export interface Framing {
  name: string;
  text?: string;
  /** Below zero where the project pushes out some of the runtime's own text. */
  fixed?: Tokens;
  /** How to do without it. */
  advice?: string;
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

/** The runtime's own settings files: JSON, with or without comments, or TOML. Later ones beat earlier ones. */
export interface OwnSettings {
  files: string[];
  /** Under the home folder. */
  userFiles: string[];
  model?(values: Values): unknown;
  limits?(values: Values): Partial<Record<LimitName, unknown>>;
  strict?: Strictness;
}

/** What a runtime insists on in a settings file. One breach voids all of it. */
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

/** One project or plugin, as one runtime sees it. */
export interface Site {
  root: string;
  /** The name of the plugin, if it is one. */
  plugin?: string;
  settings: Values;
  model?: string;
  /** As we are configured, which may be less than the runtime assumes. */
  window: number;
  limit(name: LimitName): Limit | undefined;
  /** A JSON, TOML or YAML file. It is empty if it is absent or broken. */
  valuesIn(path: string): Values;
  textOf(path: string): string | undefined;
  entriesOf(folder: string): Entry[];
  isIgnoredByGit(entry: Entry): boolean;
}

/** Why a runtime passes over a file that looks meant for it. */
export interface Refusal {
  /** Completes "It never loads this skill: …". */
  cause: string;
  /** The frontmatter key at fault. */
  key?: string;
  /** What mends it with no thought. A new path is relative to the file's folder. */
  mend?: "quote" | "dropBom" | "dropLeadingLines" | { moveTo: string } | { addName: string };
}

export interface InstructionRules {
  /** Globs, from the project's root, for the files that may load at the start. */
  places(site: Site): string[];
  /** Likewise, from the home folder. */
  userPlaces: string[];
  /** How far up it also looks for those of `places` that are plain names. */
  above?: "repository" | "everywhere";
  /** How it loads a file, if it does. */
  loading(file: Candidate): Loading | Refusal | undefined;
  /** Sent once, if any file is. */
  heading?: Tokens;
  /** Sent once, if any file has a `mention`. */
  mentionsHeading?: Tokens;
  onDemand?: OnDemand;
}

/** Where a section of its instructions can go, from the project's root, to load only when it is needed. */
export interface OnDemand {
  /** The instructions that are its own. */
  files: RegExp;
  skills: string;
  /** A rule for certain paths: its file, and its frontmatter. */
  rule?: { path(slug: string): string; keys(globs: string[]): object };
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

export interface Loading {
  load: Load;
  /** What is sent around the text. */
  frame?: string;
  /** How to have it load only where it is needed. */
  advice?: string;
  /** What every call holds in place of a file that loads later. */
  mention?: string;
  /** The frontmatter configures the runtime and is not sent. */
  dropsFrontmatter?: boolean;
  dropsHtmlComments?: boolean;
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
  failure?: (path: string, target: string) => string;
  /** A file is sent each time that it is imported. */
  repeats?: boolean;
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
  line(entry: ListingEntry, site: Site): string;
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
  /** Nothing for a file that is not of this kind at all. */
  finds(place: Place, site: Site): true | Refusal | undefined;
  /** The worst frontmatter that it reads. */
  tolerates: Syntax;
  /** Nothing for a file that its author hid from the model. `card.fields` is empty past what it tolerates. */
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
  /** A file that lists plugins, and may stand in for their manifests. */
  marketplace?: string;
  /** The manifest's key, which is also the default folder, for each kind. */
  keys: Partial<Record<ShelfKind, string>>;
}

/** Where a runtime's MCP servers are configured, and what it sends for them. */
export interface McpRules {
  /** From the project's root. Later ones beat earlier ones. */
  files: string[];
  /** It reads only the first of them that exists. */
  readsOneFile?: boolean;
  /** Under the home folder. */
  userFiles: string[];
  /** The key that holds the servers, by name. */
  key: string;
  /** A file without that key holds the servers themselves. */
  mayLackKey?: boolean;
  /** Where an entry is not in the usual form. */
  launch?(entry: Values): Launch | undefined;
  /** Besides the environment, where an entry's values come from: its `envFile`, `{file:PATH}`, the nearest of these files. */
  fills?: { envFile?: true; fileReferences?: true; variableFiles?: string[] };
  isOff?(server: ConfiguredServer, site: Site): boolean;
  send(server: OfferingServer, site: Site): SentServer;
  /** Sent once for them all. `servers` is never empty. */
  framing?(servers: OfferingServer[], site: Site): (Framing | false)[];
  /** How to have fewer of a server's tools sent on every call. */
  advice?: string;
}

export interface ConfiguredServer {
  name: string;
  /** As it is written. */
  entry: Values;
}

export type OfferingServer = ConfiguredServer & ServerOffer;

/** How a server is started or reached. In any value, `${NAME}` or `${NAME:-default}` stands for a variable. */
export type Launch =
  | { command: string[]; env: Record<string, string>; cwd?: string }
  | { url: string; headers: Record<string, string>; isSse?: boolean };

export interface SentServer {
  /** With what is sent around them. */
  instructions?: string;
  tools: SentTool[];
  /** What every call holds in place of the tools that are deferred. */
  mention?: Omit<Framing, "name">;
  /** The cut of its instructions. */
  cut?: Cut;
  /** What else is not sent whole. Each completes "It cuts …". */
  cuts?: string[];
}

export interface SentTool {
  tool: ServerTool;
  /** As the model knows it. */
  name: string;
  load: "always" | "deferred";
  json: object;
  /** The cut of its description. */
  cut?: Cut;
  /** What the runtime adds to each, in its own words. */
  fixed?: Tokens;
}

export function isRefusal(verdict: object | true | undefined): verdict is Refusal {
  return typeof verdict === "object" && "cause" in verdict;
}
