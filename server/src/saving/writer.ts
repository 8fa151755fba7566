import { isUtf8 } from "node:buffer";
import { causeOf, InputError } from "../errors";
import type { FileSystem } from "../files/disk";
import { dirname, selfAndAncestors } from "../files/paths";
import type { FileWrite } from "../fixes/change";
import { savedText } from "../fixes/unifiedDiff";
import type { Workspace } from "../project/workspace";
import { SourceText } from "../text/sourceText";
import { holds, shortName } from "./checks";
import { Claim } from "./claim";

/** The steps on disk of one change. Each is judged by the disk itself, never by what the workspace or a tab holds. */
export class Writer {
  private readonly disk: FileSystem;
  private readonly claims: Claim[] = [];
  private readonly written: { path: string; undo(): void }[] = [];
  private readonly newFolders: string[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly source: SourceText,
  ) {
    this.disk = workspace.fileSystem;
  }

  /** Afterwards the file holds the text. One that already does is used as it is, and is not taken back. */
  write(write: FileWrite): void {
    const { path, text, replaces } = write;
    this.claiming(path, (claim, bytes) => {
      if (!bytes) return this.create(claim, Buffer.from(savedText(write, this.source)));
      if (!isUtf8(bytes)) throw new InputError("it is not valid UTF-8");
      const present = new SourceText(path, bytes.toString());
      if (present.text === new SourceText(path, text).text) return;
      if (present.text !== replaces) {
        throw new InputError("it already exists with other text. If it has unsaved changes, save it first");
      }
      const after = Buffer.from(savedText(write, this.source, present));
      claim.replace(bytes, after);
      this.written.push({ path, undo: () => claim.replace(after, bytes) });
    });
  }

  replaceSource(edited: SourceText): void {
    this.claiming(this.source.path, (claim, bytes) => claim.replace(this.asRead(bytes), Buffer.from(edited.raw)));
  }

  /** A file that has gained other text stays. */
  remove({ path, text }: FileWrite): void {
    this.claiming(path, (claim, bytes) => {
      if (bytes && new SourceText(path, bytes.toString()).text === text) claim.remove(bytes);
    });
    this.newFolders.push(dirname(path));
  }

  moveSource(edited: SourceText, path: string): void {
    const { disk, source } = this;
    this.claiming(path, (target, bytes) => {
      if (disk.lstatSync(source.path).isSymbolicLink()) throw new InputError("the file to move is a symbolic link");
      // Where letter case is ignored, the new name may be the file's own.
      const isOwnName = path.toLowerCase() === source.path.toLowerCase() && !this.isListed(path);
      if (bytes && isOwnName && edited.raw === source.raw) return disk.renameSync(source.path, path);
      this.create(target, Buffer.from(edited.raw));
      this.claiming(source.path, (claim, saved) => claim.remove(this.asRead(saved)));
    });
  }

  /** Undoes the writes, last first, and says how things stand. It stops at one that another fix may have come to need. */
  takeBack(): string {
    while (this.written.length > 0 && succeeds(() => this.written.at(-1)!.undo())) this.written.pop();
    const left = this.written.map(({ path }) => shortName(this.workspace, path));
    return left.length === 0 ? "Nothing was changed." : `No text is lost, and this is left over: ${left.join(", ")}.`;
  }

  /** Gives up the claims, and removes the folders that it made or left empty. */
  finish(): void {
    for (const claim of this.claims) succeeds(() => claim.release());
    for (const folder of this.newFolders.toReversed()) succeeds(() => this.disk.rmdirSync(folder));
  }

  /** Runs a step on a file while this writer holds every claim that it has taken. */
  private claiming(path: string, step: (claim: Claim, bytes: Buffer | undefined) => void): void {
    const claim = new Claim(this.disk, this.workspace.realPath(path));
    try {
      this.makeFolders(dirname(claim.path));
      this.claims.push(claim);
      const bytes = claim.take();
      for (const each of this.claims) each.confirm();
      step(claim, bytes);
    } catch (error) {
      if (!(error instanceof InputError) && !isSystemError(error)) throw error;
      const cause = isLostRace(error) ? "it was removed, or another fix is at work on it" : causeOf(error);
      throw new InputError(`Cannot write ${shortName(this.workspace, path)}: ${cause}`);
    }
  }

  private asRead(bytes: Buffer | undefined): Buffer {
    if (bytes && holds(bytes, this.source)) return bytes;
    throw new InputError("it has changed since it was read");
  }

  private create(claim: Claim, bytes: Buffer): void {
    const { disk } = this;
    // Text from a private file stays private.
    const sourceMode = disk.statSync(this.source.path, { throwIfNoEntry: false })?.mode ?? 0o666;
    // The name is taken first, and then filled in one step, so that a kill leaves no half of a file.
    disk.closeSync(disk.openSync(claim.path, "wx", (sourceMode & 0o666) | 0o600));
    let held: Buffer = Buffer.alloc(0);
    this.written.push({ path: claim.path, undo: () => claim.remove(held) });
    claim.replace(held, bytes);
    held = bytes;
    claim.confirm();
  }

  private makeFolders(folder: string): void {
    const missing = [...selfAndAncestors(folder)].filter((path) => !this.disk.existsSync(path));
    this.newFolders.push(...missing.reverse());
    if (missing.length > 0) this.disk.mkdirSync(folder, { recursive: true });
  }

  private isListed(path: string): boolean {
    return this.disk.readdirSync(dirname(path)).some((name) => path.endsWith(`/${name}`));
  }
}

function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && /^E[A-Z]+$/.test((error as NodeJS.ErrnoException).code ?? "");
}

function isLostRace(error: unknown): boolean {
  return isSystemError(error) && (error.code === "ENOENT" || error.code === "ENOTEMPTY");
}

function succeeds(attempt: () => void): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}
