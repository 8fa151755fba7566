import type { SettingChange, Site, Tokens } from "./site";

/** A runtime's own prompt and tools. */
export interface BaseRules {
  /** A file of bases/, which `npm run measure` writes. */
  measured: MeasuredBases;
  /** The measured model that it sends about the same for, where `model` itself was not measured. */
  modelLike(model: string): string | undefined;
  /** The tools that any task may need: for reading, searching, editing, the shell and asking the user. */
  essential: RegExp;
  /** The other names by which a recording shows the use of a part. */
  alsoUsedAs?: Record<string, string[]>;
  /** The parts of its prompt that depend on the settings, by name. The others are always sent. */
  sections: Record<string, Section>;
  /** How much of a tool, skill or subagent is sent, from 0 to 1, if it is not hidden. By default all, but no extra. */
  shareOf?(part: MeasuredPart, site: Site): number;
}

export interface Section {
  /** `lists` tells whether the request lists anything of a kind, be it the runtime's own or not. */
  isSent(site: Site, lists: (kind: "skill" | "subagent") => boolean): boolean;
  hiddenBy?: SettingChange;
  /** The tool whose description holds it, or the main prompt. */
  within?: string;
}

/** What the user's latest session in a project tells of their runtime. */
export interface LatestSession {
  version?: string;
  /** The parts, with the sizes that the session records. */
  recorded?: { model: string; parts: MeasuredPart[] };
}

export interface MeasuredBases {
  /** The release whose real requests it is held to. */
  version: string;
  models: Record<string, MeasuredPart[]>;
}

export interface MeasuredPart {
  kind: "prompt" | "tool" | "skill" | "subagent";
  name: string;
  /** With all that goes when it goes, but for other parts. */
  tokens: Tokens;
  /** How much of that lies outside a tool's JSON, or outside the system text. */
  beside?: Tokens;
  /** Of a skill's entry. */
  chars?: number;
  /** A tool that only some settings bring in. */
  isExtra?: boolean;
}

/** The main part of every runtime's prompt, which some settings replace. */
export const MAIN_PROMPT = "System prompt";
