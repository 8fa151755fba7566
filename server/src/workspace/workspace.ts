import { isDeepStrictEqual } from "node:util";
import { dirname } from "pathe";
import { SourceText, type SourceReader } from "../text/sourceText";
import type { Configuration } from "./configuration";
import * as disk from "./disk";
import { Memo, type Computation } from "./memo";
import { childPath, isFileSystemRoot, nameOf, selfAndAncestors } from "./paths";

export interface WorkspaceOptions {
  /** The folders that the user works in. */
  roots: string[];
  /** The user's home folder, for `~` in an import. */
  home?: string;
  /** Beats every configuration file. */
  flags?: Configuration;
  /** Stands in for the nearest configuration file. */
  configurationFile?: string;
  /** The editor's settings for each root, below the configuration file. Files outside the roots use the key "". */
  fallbacks?: Record<string, Configuration>;
}

/** Declares a function of the workspace and a path, computed again only when something that it read has changed. */
export function query<Value>(
  compute: (workspace: Workspace, key: string) => Value,
  same?: (a: Value, b: Value) => boolean,
): (workspace: Workspace, key: string) => Value {
  const computation = { compute, same };
  return (workspace, key) => workspace.memo.get(computation, key);
}

/** The user's files as they are now: unsaved text over the disk. Every path is canonical (see paths.ts). */
export class Workspace implements SourceReader {
  readonly memo: Memo<Workspace> = new Memo(this);
  /** By real path, so a file is the same whichever link opened it. */
  private readonly buffers = new Map<string, string>();
  private readonly loaded = new Set<string>();
  private readonly loading = new Map<string, Promise<void>>();

  constructor(
    readonly fileSystem: disk.FileSystem,
    private currentOptions: WorkspaceOptions,
  ) {}

  get options(): WorkspaceOptions {
    return this.memo.get(this.inputs.options, "");
  }

  set options(options: WorkspaceOptions) {
    this.currentOptions = options;
    this.memo.invalidate(this.inputs.options, "");
  }

  read(path: string): SourceText | undefined {
    return this.memo.get(this.inputs.source, path);
  }

  /** Why `read` gives nothing. */
  problemReading(path: string): string | undefined {
    return this.memo.get(this.inputs.content, this.realPath(path)).problem;
  }

  kindOf(path: string): disk.EntryKind | undefined {
    return this.memo.get(this.inputs.kind, path);
  }

  exists(path: string): boolean {
    return this.kindOf(path) !== undefined;
  }

  entriesOf(folder: string): disk.Entry[] {
    return this.memo.get(this.inputs.entries, folder);
  }

  /** With links resolved, as far as the path exists. */
  realPath(path: string): string {
    return this.memo.get(this.inputs.realPath, path);
  }

  /** The real paths of the files that an editor has open. */
  get openPaths(): string[] {
    return this.memo.get(this.inputs.openPaths, "");
  }

  /** Sets a file's unsaved text, or with `undefined` goes back to the disk. */
  setBuffer(path: string, text: string | undefined): void {
    const real = this.realPath(path);
    if (this.buffers.has(real) === (text === undefined)) this.memo.invalidate(this.inputs.openPaths, "");
    if (text === undefined) this.buffers.delete(real);
    else this.buffers.set(real, text);
    this.memo.invalidate(this.inputs.content, real);
    for (const spelling of [path, real]) this.memo.invalidate(this.inputs.kind, spelling);
  }

  /** These files or folders were created, changed or deleted on disk. */
  changedOnDisk(paths: readonly string[]): void {
    const changed = new Set(paths.flatMap((path) => [path, this.resolveLinks(path)]));
    const above = new Set([...changed].flatMap((path) => [...selfAndAncestors(path)]));
    const isBelowChange = (path: string): boolean => {
      for (let end = path.indexOf("/", 1); end > 0; end = path.indexOf("/", end + 1)) {
        if (changed.has(path.slice(0, end))) return true;
      }
      return false;
    };
    this.rereadDisk((path) => above.has(path) || isBelowChange(path));
  }

  /** Looks at the disk again wherever `suspect` holds. What turns out the same costs nothing further. */
  rereadDisk(suspect: (path: string) => boolean): void {
    const { content, kind, entries, realPath } = this.inputs;
    for (const input of [content, kind, entries, realPath]) this.memo.invalidate(input, suspect);
  }

  /** Whether something that loads asynchronously, such as a parser, is ready. If not, `settle` waits for it. */
  isLoaded(name: string, load: () => Promise<void>): boolean {
    if (this.memo.get(this.inputs.loaded, name)) return true;
    if (!this.loading.has(name)) {
      const loading = load().then(() => {
        this.loaded.add(name);
        this.loading.delete(name);
        this.memo.invalidate(this.inputs.loaded, name);
      });
      this.loading.set(name, loading);
    }
    return false;
  }

  /** The complete answer to a question that may need a parser. `ask` may run again, so it must change nothing. */
  async settle<Answer>(ask: () => Answer): Promise<Answer> {
    for (;;) {
      const answer = ask();
      if (this.loading.size === 0) return answer;
      await Promise.all(this.loading.values());
    }
  }

  private resolveLinks(path: string): string {
    const real = disk.realPathOnDisk(this.fileSystem, path);
    return real ?? (isFileSystemRoot(path) ? path : childPath(this.resolveLinks(dirname(path)), nameOf(path)));
  }

  private readonly inputs = {
    options: input(() => this.currentOptions),
    openPaths: input(() => [...this.buffers.keys()]),
    loaded: input((name) => this.loaded.has(name)),
    realPath: input((path) => this.resolveLinks(path)),
    entries: input((folder) => disk.entriesOnDisk(this.fileSystem, folder)),
    kind: input((path) => disk.kindOnDisk(this.fileSystem, path) ?? (this.buffers.has(path) ? "file" : undefined)),
    content: input((path) => {
      const buffer = this.buffers.get(path);
      return buffer === undefined ? disk.contentOnDisk(this.fileSystem, path) : disk.contentOf(buffer);
    }),
    source: {
      compute: (_: Workspace, path: string): SourceText | undefined => {
        const { text } = this.memo.get(this.inputs.content, this.realPath(path));
        return text === undefined ? undefined : new SourceText(path, text);
      },
    },
  };
}

function input<Value>(read: (key: string) => Value): Computation<Workspace, Value> {
  return { compute: (_, key) => read(key), same: isDeepStrictEqual };
}
