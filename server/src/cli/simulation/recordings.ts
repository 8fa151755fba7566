import { InputError } from "../../errors";
import { RecordingFiles, type Conversation } from "../../simulator";
import { absolutePath, shownPath } from "../project";
import { printable } from "../terminal";
import type { ProgressLine } from "./progress";

const READING_SHARE = 0.3;

/** The files and folders of a command line, read one file at a time. */
export class Recordings {
  readonly files: RecordingFiles;
  /** Shows how far the latest conversation's replay has come, as a share of all the work. */
  showReplay?: (share: number) => void;

  constructor(
    typedPaths: readonly string[],
    private readonly progress: ProgressLine,
  ) {
    this.files = new RecordingFiles(typedPaths.map(absolutePath), shownPath);
  }

  /** Refuses if there is no conversation at all. */
  async *conversations(): AsyncGenerator<Conversation> {
    const files = await this.files.list();
    let found = 0;
    for (const [index, file] of files.entries()) {
      const label = `${file.name}${files.length > 1 ? ` (${index + 1} of ${files.length})` : ""}`;
      const show = (task: string, share: number): void =>
        this.progress.show(`${task} ${label}`, (index + share) / files.length);
      const onProgress = (share: number): void => show("Reading", READING_SHARE * share);
      const conversations = await this.files.load(file, { onProgress });
      found += conversations.length;
      for (const [done, conversation] of conversations.entries()) {
        this.showReplay = (share) =>
          show("Replaying", READING_SHARE + ((1 - READING_SHARE) * (done + share)) / conversations.length);
        this.showReplay(0);
        yield conversation;
      }
    }
    if (found === 0) throw new InputError(this.files.describeNothingFound().map(printable).join("\n"));
  }

  /** On stderr, so that no format hides them. */
  reportSkipped(): void {
    for (const line of this.files.describeSkipped()) process.stderr.write(`context-budget: ${printable(line)}\n`);
  }
}
