import type { Load } from "../../../shared/src/items";

/** What one agent runtime loads, and where it cuts. */
export interface Runtime {
  id: string;
  title: string;
  /** Files or folders whose presence shows that a project uses it. */
  marks: string[];
  /** Names that it loads even where Git ignores them. */
  loadsByName: string[];
  limits: Partial<Record<LimitName, Limit>> & Record<string, Limit>;
  /** Where it looks for instructions under the home folder. A path may be a folder. */
  userInstructions: string[];
  /** It also loads the instructions of the folders above the project. */
  readsAboveRoot?: boolean;
  /** How it loads a file, if it does. */
  instructions(file: Candidate): Loading | undefined;
  skills: SkillDiscovery;
}

/** The limits that rules know. A runtime has those that apply to it, and the configuration may replace them. */
export type LimitName =
  | "instructions_advice_lines"
  | "instructions_file_bytes"
  | "instructions_chain_bytes"
  | "memory_lines"
  | "memory_bytes"
  | "import_hops"
  | "listing_window_percent"
  | "listing_chars"
  | "listing_description_chars"
  | "mcp_description_chars";

export interface Limit {
  value: number;
  meaning: string;
  source: string;
  /** Known from a report or a copy, not from the vendor's own documentation or code. */
  secondHand?: boolean;
}

/** A file that may hold instructions. */
export interface Candidate {
  path: string;
  name: string;
  /** Whether the folder `levels` above the file is the project's root, or above it. */
  isTopLevel(levels?: number): boolean;
  /** Whether a file exists, relative to this one. */
  has(relativePath: string): boolean;
  /** Whether a file of that name is in this folder or one above it. */
  hasAtOrAbove(name: string): boolean;
  frontmatter(): Record<string, unknown>;
}

export interface Loading {
  load: Load;
  /** The frontmatter configures the runtime and is not sent. */
  dropsFrontmatter?: boolean;
  dropsHtmlComments?: boolean;
  /** `@path` loads another file, up to the limit `import_hops`. */
  imports?: boolean;
  /** Which of the runtime's limits hold for this file. */
  limits?: LimitName[];
}

export interface SkillDiscovery {
  /** Relative to a project or the home folder. */
  folders: string[];
  /** A plain `skills` folder counts where this is beside it. */
  pluginMark?: string;
  /** Otherwise only `<folder>/<skill>/SKILL.md` is found. */
  recursive?: boolean;
  skipsLinkedFiles?: boolean;
  /** JSON files of the project that change the listing, later ones beating earlier ones. */
  settingsFiles?: string[];
  /** Limits that those settings replace. */
  limitsFrom?(settings: Record<string, unknown>): Partial<Record<LimitName, unknown>>;
  /** What the listing says of a skill before any cut, or nothing if the runtime leaves it out. */
  describe(skill: ListedSkill, settings: Record<string, unknown>): string | undefined;
  entry(skill: ListedSkill, description: string): string;
  /** What happens when the listing overflows. */
  overflow?: string;
  unit?: "chars" | "bytes";
}

export interface ListedSkill {
  name: string;
  /** Empty if there is none. */
  description: string;
  /** Relative to the project, so that figures are the same on every machine. */
  path: string;
  frontmatter: Record<string, unknown>;
  hasBrokenYaml: boolean;
  firstParagraph: string;
}

/** A runtime that lists a skill only with a description, and only if the model may call it. */
export function describeIfInvocable({ description, frontmatter }: ListedSkill): string | undefined {
  return (frontmatter["disable-model-invocation"] !== true && description) || undefined;
}

export function plainEntry({ name }: ListedSkill, description: string): string {
  return description ? `- ${name}: ${description}\n` : `- ${name}\n`;
}

/** A file at the top loads always; a deeper one, once the agent works in its folder. */
export function byDepth(file: Candidate, levels = 0): Load {
  return file.isTopLevel(levels) ? "always" : "on_activation";
}
