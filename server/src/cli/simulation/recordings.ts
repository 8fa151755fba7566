import fs from "node:fs";
import { quantity } from "../../../../shared/src/format";
import type { SkippedFile } from "../../../../shared/src/replay";
import { InputError, causeOf } from "../../errors";
import { TranscriptError, loadConversations, transcriptFilesIn, type Conversation } from "../../simulator";
import { kindOnDisk, realPathOnDisk } from "../../workspace/disk";
import { canonicalPath } from "../../workspace/paths";
import { absolutePath, shownPath } from "../project";
import { printable } from "../terminal";
import type { ProgressLine } from "./progress";

const MOST_NAMED = 10;
const READING_SHARE = 0.3;

/** The files and folders of a command line, read one file at a time. A bad file never stops the rest. */
export class Recordings {
  readonly skipped: SkippedFile[] = [];
  /** Whether a file that was asked for by name is among them. A folder may hold anything. */
  skippedNamedFile = false;
  /** Shows how far the latest conversation's replay has come, as a share of all the work. */
  showReplay?: (share: number) => void;

  constructor(
    private readonly typedPaths: readonly string[],
    private readonly progress: ProgressLine,
  ) {}

  /** Refuses if there is no conversation at all. */
  async *conversations(): AsyncGenerator<Conversation> {
    const files = await this.files();
    let found = 0;
    for (const [index, { file, named }] of files.entries()) {
      const name = shownPath(file);
      const label = `${name}${files.length > 1 ? ` (${index + 1} of ${files.length})` : ""}`;
      const show = (task: string, share: number): void =>
        this.progress.show(`${task} ${label}`, (index + share) / files.length);
      const onProgress = (share: number): void => show("Reading", READING_SHARE * share);
      const conversations = await loadConversations(file, { name, onProgress }).catch((error: unknown) => {
        if (!(error instanceof TranscriptError)) throw error;
        this.skipped.push({ path: name, reason: error.reason });
        this.skippedNamedFile ||= named;
        return [];
      });
      found += conversations.length;
      for (const [done, conversation] of conversations.entries()) {
        this.showReplay = (share) =>
          show("Replaying", READING_SHARE + ((1 - READING_SHARE) * (done + share)) / conversations.length);
        this.showReplay(0);
        yield conversation;
      }
    }
    if (found > 0) return;
    throw new InputError(this.describeSkipped().join("\n") || `No transcript is in ${this.typedPaths.join(", ")}`);
  }

  /** On stderr, so that no format hides them. */
  reportSkipped(): void {
    for (const line of this.describeSkipped()) process.stderr.write(`context-budget: ${line}\n`);
  }

  private describeSkipped(): string[] {
    const lines = this.skipped.map(({ path, reason }) => printable(`Cannot replay ${path}: ${reason}`));
    const rest = lines.length - MOST_NAMED;
    return rest > 1 ? [...lines.slice(0, MOST_NAMED), `Nor ${quantity(rest, "more file")}.`] : lines;
  }

  private async files(): Promise<{ file: string; named: boolean }[]> {
    const once = new Map<string, { file: string; named: boolean }>();
    const unreadable = (folder: string, error: unknown): void =>
      void this.skipped.push({ path: shownPath(canonicalPath(folder)), reason: causeOf(error) });
    for (const path of this.typedPaths.map(absolutePath)) {
      const named = kindOnDisk(fs, path) !== "folder";
      for (const file of named ? [path] : (await transcriptFilesIn(path, unreadable)).map(canonicalPath)) {
        const key = realPathOnDisk(fs, file) ?? file;
        if (named || !once.has(key)) once.set(key, { file, named });
      }
    }
    return [...once.values()];
  }
}
