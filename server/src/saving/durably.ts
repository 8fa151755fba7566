import type { FileSystem } from "../workspace/disk";

/** Writes and closes an open file. The bytes are on the disk, not in a cache, before their other copy is removed. */
export function writeDurably(disk: FileSystem, descriptor: number, bytes: Buffer): void {
  try {
    disk.writeFileSync(descriptor, bytes);
    disk.fsyncSync(descriptor);
  } finally {
    disk.closeSync(descriptor);
  }
}
