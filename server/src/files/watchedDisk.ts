import { diskOf, type Disk, type EntryKind, type FileContent, type FileSystem, type FolderContent } from "./disk";
import type { Files } from "./files";
import { dirname } from "./paths";

/** A file system's clock is coarse, so what changed this lately may change again and keep its date. */
const SETTLING_MS = 100;

type Aspect = "identity" | "content";

/** A disk that notes what it was asked about, and so can tell what has changed with no help from a watcher. */
export class WatchedDisk implements Disk {
  private readonly disk: Disk;
  private readonly noted = new Map<string, { path: string; aspect: Aspect; stamp?: string }>();
  private round = this.noted.entries();

  constructor(private readonly fileSystem: FileSystem) {
    this.disk = diskOf(fileSystem);
  }

  kindOf(path: string): EntryKind | undefined {
    return this.disk.kindOf(this.note(path, "identity"));
  }

  realPath(path: string): string | undefined {
    return this.disk.realPath(this.note(path, "identity"));
  }

  list(folder: string): FolderContent {
    return this.disk.list(this.note(folder, "content"));
  }

  read(path: string): FileContent {
    return this.disk.read(this.note(path, "content"));
  }

  /** Has `files` read again what has changed, and says if anything had. Out of time, it goes on from there next time. */
  update(files: Files<unknown>, milliseconds = Infinity): boolean {
    const [changed, end] = [new Set<string>(), performance.now() + milliseconds];
    for (let left = this.noted.size; left > 0 && performance.now() < end; left--) {
      const [key, { path, aspect, stamp }] =
        this.round.next().value ?? (this.round = this.noted.entries()).next().value!;
      // Otherwise every half-typed path would be watched for ever.
      const isNeedless = stamp === "absent" && !files.dependsOn(path);
      if (!isNeedless && stamp !== undefined && stamp === this.stampOf(path, aspect)) continue;
      this.noted.delete(key);
      if (!isNeedless) changed.add(path);
    }
    if (changed.size === 0) return false;
    // A file that was only skimmed is known through its folder.
    for (const path of [...changed].flatMap((each) => [each, dirname(each)]))
      changed.add(path).add(files.realPath(path));
    files.rereadDisk((path) => changed.has(path));
    return true;
  }

  /** Before the path is read, so that no change falls between the two. */
  private note(path: string, aspect: Aspect): string {
    const key = aspect + path;
    if (!this.noted.has(key)) this.noted.set(key, { path, aspect, stamp: this.stampOf(path, aspect) });
    return path;
  }

  /** Nothing where it is too new to be trusted. */
  private stampOf(path: string, aspect: Aspect): string | undefined {
    try {
      const stats = this.fileSystem.statSync(path, { throwIfNoEntry: false });
      if (!stats) return "absent";
      const { ino, mode, size, ctimeMs, mtimeMs } = stats;
      if (aspect === "identity") return `${ino} ${mode}`;
      return Math.abs(Date.now() - ctimeMs) < SETTLING_MS ? undefined : `${ino} ${size} ${ctimeMs} ${mtimeMs}`;
    } catch {
      return "out of reach";
    }
  }
}
