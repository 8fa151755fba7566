import { sumOf } from "../../../shared/src/collections";
import type { SkippedFile } from "../../../shared/src/replay";
import { InputError } from "../errors";
import type { Watch } from "../pace";
import type { Conversation } from "../recordings/conversation";
import { RecordingFiles } from "../recordings/files";
import type { ConversationSource, Replayable } from "./replay";

/** Of the work on a file that is read and then replayed. */
const READING_SHARE = 0.3;

/** The files and folders that a user chose, read one file at a time. */
export class ChosenRecordings implements ConversationSource {
  readonly files: RecordingFiles;

  /** `nameOf` says how reports and errors show a path, and `printable` makes a line of an error safe to show. */
  constructor(
    paths: readonly string[],
    nameOf: (path: string) => string,
    private readonly watch: Watch,
    private readonly printable = (line: string) => line,
  ) {
    this.files = new RecordingFiles(paths, nameOf);
  }

  get skipped(): SkippedFile[] {
    return this.files.skipped;
  }

  /** Refuses if there is no conversation at all. */
  async *conversations(readingShare = READING_SHARE): AsyncGenerator<Replayable> {
    const files = await this.files.list();
    let found = 0;
    for (const [index, file] of files.entries()) {
      const label = `${file.name}${files.length > 1 ? ` (${index + 1} of ${files.length})` : ""}`;
      const show = (task: string, share: number): void =>
        this.watch.report({ task: `${task} ${label}`, fraction: (index + share) / files.length });
      const onProgress = (share: number): void => show("Reading", readingShare * share);
      onProgress(0);
      const conversations = await this.files.load(file, { signal: this.watch.signal, onProgress });
      found += conversations.length;
      for (const [done, conversation] of conversations.entries()) {
        const progress = (share: number): void =>
          show("Replaying", readingShare + ((1 - readingShare) * (done + share)) / conversations.length);
        yield { conversation, progress };
      }
    }
    if (found === 0) throw new InputError(this.files.describeNothingFound().map(this.printable).join("\n"));
  }

  /** For work that replays them more than once. */
  async loadAll(): Promise<LoadedRecordings> {
    const all: Conversation[] = [];
    for await (const { conversation } of this.conversations(1)) all.push(conversation);
    return { all, skipped: this.skipped };
  }
}

export interface LoadedRecordings {
  all: Conversation[];
  skipped: SkippedFile[];
}

export function sourceOf({ all, skipped }: LoadedRecordings, watch: Watch): ConversationSource {
  const total = sumOf(all, ({ calls }) => calls.length);
  return {
    skipped,
    *conversations() {
      let done = 0;
      for (const conversation of all) {
        const { length } = conversation.calls;
        yield {
          conversation,
          progress: (share) => watch.report({ task: "Replaying", fraction: (done + share * length) / total }),
        };
        done += length;
      }
    },
  };
}
