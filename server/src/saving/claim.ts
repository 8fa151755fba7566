import { createHash, randomUUID } from "node:crypto";
import { InputError } from "../errors";
import type { FileSystem } from "../files/disk";
import { childPath, dirname, nameOf } from "../files/paths";

/**
 * The right to replace or remove one file, held as a folder beside it. Taking a claim removes every other on that
 * file. Replacing and removing are renames through the folder, so the file system itself refuses them to a writer
 * that has lost its claim. Nobody waits, and the claim of a process that was killed stops no one.
 */
export class Claim {
  private readonly folder: string;
  private readonly prefix: string;

  /** `path` has no symbolic link in it. Whatever happens, `release` must follow. */
  constructor(
    private readonly disk: FileSystem,
    readonly path: string,
  ) {
    const name = createHash("sha256").update(nameOf(path).normalize().toLowerCase()).digest("hex").slice(0, 12);
    this.prefix = `.context-budget-${name}-`;
    this.folder = childPath(dirname(path), this.prefix + randomUUID());
  }

  /** Gives what the file holds, which no earlier claimant can now take back. */
  take(): Buffer | undefined {
    const { disk, path } = this;
    disk.mkdirSync(this.folder);
    for (const name of disk.readdirSync(dirname(path))) {
      const other = childPath(dirname(path), name);
      if (name.startsWith(this.prefix) && other !== this.folder) disk.rmSync(other, { recursive: true, force: true });
    }
    const bytes = disk.existsSync(path) ? disk.readFileSync(path) : undefined;
    this.confirm();
    return bytes;
  }

  confirm(): void {
    if (!this.disk.existsSync(this.folder)) throw new InputError("another fix is at work on it");
  }

  /** In one step, with the file's owner and mode, provided that it still holds `before`. */
  replace(before: Buffer, after: Buffer): void {
    const { disk, path } = this;
    // A rename would get round a file's being read-only.
    disk.accessSync(path, disk.constants.W_OK);
    const { mode, uid, gid } = disk.statSync(path);
    const copy = childPath(this.folder, "new");
    writeDurably(disk, disk.openSync(copy, "w", 0o600), after);
    try {
      disk.chownSync(copy, uid, gid);
    } catch {
      // Only root may give a file away.
    }
    disk.chmodSync(copy, mode & 0o7777);
    this.expect(before);
    disk.renameSync(copy, path);
  }

  /** Provided that the file holds `before`. */
  remove(before: Buffer): void {
    this.expect(before);
    this.disk.renameSync(this.path, childPath(this.folder, "removed"));
  }

  release(): void {
    this.disk.rmSync(this.folder, { recursive: true, force: true });
  }

  private expect(bytes: Buffer): void {
    if (!this.disk.readFileSync(this.path).equals(bytes)) throw new InputError("it has changed since it was read");
  }
}

/** Writes and closes an open file. The bytes are on the disk, not in a cache, before their other copy is removed. */
function writeDurably(disk: FileSystem, descriptor: number, bytes: Buffer): void {
  try {
    disk.writeFileSync(descriptor, bytes);
    disk.fsyncSync(descriptor);
  } finally {
    disk.closeSync(descriptor);
  }
}
