import fs from "node:fs/promises";
import { posix } from "node:path";
import { quantity } from "../../../shared/src/format";
import { RECORDING_EXTENSIONS, type SkippedFile } from "../../../shared/src/replay";
import { causeOf, orNothing } from "../errors";
import { canonicalPath } from "../files/paths";
import type { Control } from "../pace";
import type { Conversation } from "./conversation";
import { Forks } from "./forks";
import { LOG_FORMATS } from "./formats";
import { isInDatabase, sessionsAt } from "./formats/opencode/database";
import { loadConversations, RecordingError } from "./load";
import { Neighbours } from "./neighbours";

const SKIPPED_FOLDERS = new Set([".git", "node_modules"]);
const MOST_NAMED = 10;

export interface RecordingFile {
  path: string;
  /** As reports show it. */
  name: string;
  /** Asked for by name, not found in a folder. */
  named: boolean;
  /** Of a session in a database, which has no date as a file has. */
  modified?: number;
}

/** The files and folders that a user chose. A bad one is noted, and never stops the rest. */
export class RecordingFiles {
  readonly skipped: SkippedFile[] = [];
  /** Whether a file that was asked for by name is among them. A folder may hold anything. */
  skippedNamedFile = false;
  private readonly listings = new Map<string, Promise<string[]>>();
  private readonly forks = new Forks();

  /** `nameOf` gets a path, and the one of `targets` that led to it. */
  constructor(
    private readonly targets: readonly string[],
    private readonly nameOf: (path: string, target: string) => string,
  ) {}

  /** Each file once, however many links lead to it. */
  async list(): Promise<RecordingFile[]> {
    const once = new Map<string, RecordingFile>();
    for (const target of this.targets) {
      const named = !(await fs.stat(target).catch(() => undefined))?.isDirectory();
      const paths = named ? [target] : await this.filesIn(target, target);
      for (const { path, modified } of paths.flatMap(recordingsAt)) {
        const key = await fs.realpath(path).catch(() => path);
        const name = this.nameOf(path, target);
        if (named || !once.has(key)) once.set(key, { path, name, named: path === target, modified });
      }
    }
    for (const { path, name } of once.values()) this.forks.expect(path, name);
    return [...once.values()];
  }

  /** None, if the file cannot be replayed. A fork comes without the calls that it copied from an earlier file. */
  async load(file: RecordingFile, control: Control): Promise<Conversation[]> {
    return (await this.loadWhole(file, control)).flatMap((conversation) => this.forks.ownPart(conversation) ?? []);
  }

  /** `consult` hears of the other files and folders that are read for it. */
  async loadWhole(
    { path, name, named }: RecordingFile,
    control: Control,
    consult?: (path: string) => void,
  ): Promise<Conversation[]> {
    try {
      return await loadConversations(path, { ...control, name, neighbours: new Neighbours(this.listings, consult) });
    } catch (error) {
      if (!(error instanceof RecordingError)) throw error;
      this.skipped.push({ path: name, reason: error.reason });
      this.skippedNamedFile ||= named;
      return [];
    }
  }

  describeSkipped(verb = "replay"): string[] {
    const lines = this.skipped.map(({ path, reason }) => `Cannot ${verb} ${path}: ${reason}`);
    const rest = lines.length - MOST_NAMED;
    return rest > 1 ? [...lines.slice(0, MOST_NAMED), `Nor ${quantity(rest, "more file")}.`] : lines;
  }

  /** For when no file held a conversation. */
  describeNothingFound(verb?: string): string[] {
    if (this.skipped.length > 0) return this.describeSkipped(verb);
    const folders = this.targets.map((target) => this.nameOf(target, target));
    return [`No recording (${RECORDING_EXTENSIONS.join(", ")}) is in ${folders.join(", ")}`];
  }

  /** In name order. Links to folders are not followed. */
  private async filesIn(folder: string, target: string): Promise<string[]> {
    const entries = await fs.readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
      this.skipped.push({ path: this.nameOf(folder, target), reason: causeOf(error) });
      return [];
    });
    const found: string[][] = [];
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = canonicalPath(`${folder}/${entry.name}`);
      if (entry.isDirectory()) found.push(SKIPPED_FOLDERS.has(entry.name) ? [] : await this.filesIn(path, target));
      else if (mayBeRecording(path) || isInDatabase(path)) found.push([path]);
    }
    return found.flat();
  }
}

/** A database stands for its sessions. If they cannot be listed it stands for itself, and loading it names the cause. */
export function recordingsAt(path: string): { path: string; folder?: string; modified?: number }[] {
  const sessions = isInDatabase(path) ? orNothing(() => sessionsAt(path)) : [];
  return sessions?.length ? sessions : [{ path }];
}

export function mayBeRecording(path: string): boolean {
  const extension = posix.extname(path.toLowerCase().replace(/\.zst$/, ""));
  return RECORDING_EXTENSIONS.includes(extension) && !LOG_FORMATS.some(({ otherFiles }) => otherFiles?.test(path));
}
