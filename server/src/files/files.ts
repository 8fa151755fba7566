import { SourceText, type SourceReader } from "../text/sourceText";
import {
  contentOf,
  diskOf,
  inNameOrder,
  type Disk,
  type Entry,
  type EntryKind,
  type FileContent,
  type FileSystem,
  type FolderContent,
} from "./disk";
import { input, Memo, type Computation, type Selection } from "./memo";
import { childPath, dirname, isFileSystemRoot, isWithin, nameOf, relative, selfAndAncestors } from "./paths";
import { CHANGING_WITH_FILES, repositoryIn, type Repository } from "./repository";

/** A file's text in an editor. */
interface Tab {
  text: string;
  realPath: string;
  /** It held what the disk did when it last changed, so there is nothing in it that the user has yet to save. */
  isSaved: boolean;
  /** It was not on disk then. */
  isNew: boolean;
}

/** The user's files as they are now: unsaved text over the disk. Every path is canonical (see paths.ts). */
export class Files<Options> implements SourceReader {
  readonly memo: Memo<this> = new Memo(this);
  /** By the path that opened each, the last edited last. Through links, one file may be in several. */
  private readonly tabs = new Map<string, Tab>();
  /** During a trial, the text laid over each file by its real path, or nothing for one that is taken away. */
  private laid = new Map<string, string | undefined>();
  private readonly loaded = new Set<string>();
  private readonly loading = new Map<string, Promise<void>>();

  constructor(
    readonly fileSystem: FileSystem,
    private currentOptions: Options,
    private readonly disk: Disk = diskOf(fileSystem),
  ) {}

  get options(): Options {
    return this.memo.get(this.inputs.options, "");
  }

  set options(options: Options) {
    this.currentOptions = options;
    this.memo.invalidate(this.inputs.options, "");
  }

  read(path: string): SourceText | undefined {
    return this.memo.get(this.inputs.source, path);
  }

  /** Why `read` gives nothing. */
  problemReading(path: string): string | undefined {
    return this.memo.get(this.inputs.content, path).problem;
  }

  /** A file's text, which is not kept in memory: for a query that passes over many files and wants few of them. */
  glanceAt(path: string): FileContent {
    this.memo.get(this.inputs.revision, this.realPath(path));
    return this.tabContent(path) ?? this.disk.read(path);
  }

  /** The saved text of each of a folder's `wanted` files. It remembers nothing for each, and no edit affects it. */
  *skim(folder: string, wanted: (entry: Entry) => boolean): Generator<[path: string, content: FileContent]> {
    this.memo.get(this.inputs.revision, this.realPath(folder));
    for (const entry of this.entriesOf(folder)) if (wanted(entry)) yield [entry.path, this.disk.read(entry.path)];
  }

  /** The names in a folder whose text comes from a tab or a trial, and not from the disk. */
  overlaidIn(folder: string): string[] {
    return this.memo.get(this.inputs.overlaid, this.realPath(folder));
  }

  /** An editor hides a byte order mark from the text that it sends, so this asks the disk too. */
  hasByteOrderMark(path: string): boolean {
    return this.memo.get(this.inputs.byteOrderMark, path);
  }

  kindOf(path: string): EntryKind | undefined {
    return this.memo.get(this.inputs.kind, path);
  }

  exists(path: string): boolean {
    return this.kindOf(path) !== undefined;
  }

  entriesOf(folder: string): Entry[] {
    return this.memo.get(this.inputs.entries, folder).entries;
  }

  /** Why a folder that exists seems empty to `entriesOf`. */
  problemListing(folder: string): string | undefined {
    return this.memo.get(this.inputs.entries, folder).problem;
  }

  /** With links resolved, as far as the path exists. */
  realPath(path: string): string {
    return this.memo.get(this.inputs.realPath, path);
  }

  /** Whether two paths lead to one place. */
  isSameFile(path: string, other: string): boolean {
    return this.realPath(path) === this.realPath(other);
  }

  repositoryAt(top: string): Repository {
    return repositoryIn(this.memo, top);
  }

  /** The real paths of the files that an editor has open. */
  get openPaths(): string[] {
    return this.memo.get(this.inputs.openPaths, "");
  }

  /** Sets the text that an editor has for a file, or with `undefined` goes back to the disk. */
  setBuffer(path: string, text: string | undefined): void {
    const [realPath, wasNew] = [this.realPath(path), this.tabs.get(path)?.isNew ?? false];
    if (this.tabs.delete(path) === (text === undefined)) this.memo.invalidate(this.inputs.openPaths, "");
    if (text !== undefined) {
      const isSaved = this.isOnDisk(path, text);
      this.tabs.set(path, { text, realPath, isSaved, isNew: !isSaved && !this.disk.kindOf(path) });
    }
    const comesOrGoes = wasNew !== (this.tabs.get(path)?.isNew ?? false);
    for (const selection of this.inputsOn(path, comesOrGoes)) this.memo.invalidate(...selection);
    if (text !== undefined) return;
    // It may have been saved, and not every editor tells of changes on disk.
    this.memo.invalidate(this.inputs.revision, dirname(realPath));
    this.memo.release(path);
  }

  /** What tabs hold that the disk does not, by the path that opened each. */
  unsavedTexts(): Map<string, string> {
    return new Map([...this.tabs].flatMap(([path, { text, isSaved }]) => (isSaved ? [] : [[path, text]])));
  }

  isUnsaved(path: string): boolean {
    return [...this.tabs.values()].some(({ realPath, isSaved }) => !isSaved && realPath === this.realPath(path));
  }

  /** After a write behind a saved tab, the disk stands in until the editor has loaded the file again. */
  dropOutdatedTabs(): void {
    for (const [path, { text, isSaved }] of [...this.tabs])
      if (isSaved && !this.isOnDisk(path, text)) this.setBuffer(path, undefined);
  }

  /** Answers a question as if each file held that text, or with `undefined` were gone. Not for use inside a query. */
  supposing<Answer>(versions: readonly { path: string; after?: string }[], ask: () => Answer): Answer {
    const changed = versions.flatMap(({ path, after }) =>
      this.inputsOn(path, !this.exists(path) || after === undefined),
    );
    this.laid = new Map(versions.map(({ path, after }) => [this.realPath(path), after]));
    try {
      return this.memo.supposing(changed, ask);
    } finally {
      this.laid = new Map();
    }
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
    for (const input of this.inputsFromDisk) this.memo.invalidate(input, suspect);
  }

  /** Whether anything that is remembered rests on what the disk has at that path. */
  dependsOn(path: string): boolean {
    return this.inputsFromDisk.some((input) => this.memo.has(input, path));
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

  private get inputsFromDisk(): Computation<this, unknown>[] {
    const { revision, kind, entries, realPath } = this.inputs;
    return [revision, kind, entries, realPath, ...CHANGING_WITH_FILES];
  }

  private isOnDisk(path: string, text: string): boolean {
    return this.disk.read(path).text?.replace(/^\uFEFF/, "") === text;
  }

  /** What a change of a file's text touches and, if the file comes or goes, its folders, also as links reach them. */
  private inputsOn(path: string, comesOrGoes: boolean): Selection<this>[] {
    const { revision, overlaid, kind, entries } = this.inputs;
    const real = this.realPath(path);
    const ofText: Selection<this>[] = [
      [revision, real],
      [overlaid, dirname(real)],
    ];
    if (!comesOrGoes) return [...ofText, [kind, path], [kind, real]];
    const names = new Set(`${path}/${real}`.split("/"));
    const mayLeadThere = (other: string): boolean => names.has(nameOf(other));
    return [...ofText, [kind, mayLeadThere], [entries, mayLeadThere]];
  }

  /** The first step from a folder to each file that only a tab or a trial has. */
  private unsavedNamesIn(folder: string): string[] {
    if (this.tabs.size + this.laid.size === 0) return [];
    const inTabs = [...this.tabs.values()].flatMap(({ isNew, realPath }) => (isNew ? realPath : []));
    const paths = [...inTabs, ...[...this.laid].flatMap(([path, text]) => (text === undefined ? [] : path))];
    const real = paths.length > 0 ? this.resolveLinks(folder) : folder;
    return paths.flatMap((path) => (path !== real && isWithin(real, path) ? relative(real, path).split("/", 1) : []));
  }

  private kindNow(path: string): EntryKind | undefined {
    const real = this.laid.size > 0 ? this.resolveLinks(path) : path;
    if (this.laid.has(real)) return this.laid.get(real) === undefined ? undefined : "file";
    const saved = this.disk.kindOf(path) ?? (this.tabContent(path) && "file");
    return saved ?? (this.unsavedNamesIn(path).length > 0 ? "folder" : undefined);
  }

  private entriesNow(folder: string): FolderContent {
    const saved = this.disk.list(folder);
    const unsaved = new Set(this.unsavedNamesIn(folder));
    if (unsaved.size + this.laid.size === 0) return saved;
    const real = this.resolveLinks(folder);
    const kept = saved.entries.filter(({ name, path }) => !this.laid.has(childPath(real, name)) || this.kindNow(path));
    for (const { name } of kept) unsaved.delete(name);
    const added = [...unsaved].map((name) => childPath(folder, name));
    const entries = added.map((path) => ({ name: nameOf(path), path, kind: this.kindNow(path)!, isLink: false }));
    return { ...saved, entries: inNameOrder([...kept, ...entries]) };
  }

  private resolveLinks(path: string): string {
    const real = this.disk.realPath(path);
    return real ?? (isFileSystemRoot(path) ? path : childPath(this.resolveLinks(dirname(path)), nameOf(path)));
  }

  /** A path's own tab, else the last edited tab of the same file. A saved tab does not stand in for a file that is gone. */
  private tabContent(path: string): FileContent | undefined {
    if (this.tabs.size + this.laid.size === 0) return undefined;
    const real = this.resolveLinks(path);
    if (this.laid.has(real))
      return this.kindNow(path) ? contentOf(this.laid.get(real)!) : { problem: "no such file or folder" };
    const tab = this.tabs.get(path) ?? [...this.tabs.values()].findLast(({ realPath }) => realPath === real);
    return tab && (!tab.isSaved || this.disk.kindOf(path) === "file") ? contentOf(tab.text) : undefined;
  }

  private readonly inputs = {
    options: input(() => this.currentOptions),
    openPaths: input(() => [...new Set([...this.tabs.values()].map(({ realPath }) => realPath))].sort()),
    /** By real path. */
    overlaid: input((folder) => {
      const paths = [...Array.from(this.tabs.values(), ({ realPath }) => realPath), ...this.laid.keys()];
      return paths.flatMap((path) => (dirname(path) === folder ? nameOf(path) : [])).sort();
    }),
    loaded: input((name) => this.loaded.has(name)),
    realPath: input((path) => this.resolveLinks(path)),
    entries: input((folder) => this.entriesNow(folder)),
    kind: input((path) => this.kindNow(path)),
    /** By real path. It is new whenever the file's text may be, or the saved text of a file in that folder. */
    revision: { compute: (): object => ({}) },
    content: input((path): FileContent => this.glanceAt(path)),
    byteOrderMark: input((path): boolean => {
      const { text } = this.memo.get(this.inputs.content, path);
      this.memo.get(this.inputs.revision, this.realPath(path));
      return [text, this.tabs.size > 0 ? this.disk.read(path).text : ""].some((each) => each?.startsWith("\uFEFF"));
    }),
    source: {
      compute: (_: unknown, path: string): SourceText | undefined => {
        const { text } = this.memo.get(this.inputs.content, path);
        return text === undefined ? undefined : new SourceText(path, text);
      },
    },
  };
}
