import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { orNothing } from "../errors";
import { packageFile } from "../packageFiles";
import type { Digest } from "../recordings/digest/digest";
import { TextCounts, type HashedCounts } from "../recordings/digest/textCounts";
import { filesHolding } from "../recordings/formats/opencode/database";

const MOST_BYTES = 128 * 1024 * 1024;
/** A file system's clock ticks coarsely, so a file that changed just now could change again and look the same. */
const TICK_MS = 20;

interface Entry {
  /** Every file and folder that the digests were made from, as it was before it was read. */
  sources: [path: string, stamp: string][];
  digests: Digest[];
}

/** What each recording held, a file for each. It is only a shortcut: whatever goes wrong, the recording is read. */
export class DigestCache {
  private readonly stamps = new Map<string, string>();
  private hasGrown = false;

  constructor(
    private readonly folder: string,
    private readonly mostBytes = MOST_BYTES,
  ) {}

  /** `read` tells `consult` of each other path before it reads that. What gave no digest is read again next time. */
  async digestsOf(file: string, read: (consult: (path: string) => void) => Promise<Digest[]>): Promise<Digest[]> {
    const place = this.placeOf(file);
    const kept = orNothing(() => {
      const { sources, digests } = JSON.parse(fs.readFileSync(place, "utf8")) as Entry;
      return sources.every(([source, stamp]) => this.stampOf(source) === stamp) && digests;
    });
    if (kept) return kept;
    const sources = new Map(filesHolding(file).map((each) => [each, this.stampOf(each)]));
    const digests = await read((source) => sources.set(source, this.stampOf(source)));
    if (digests.length > 0) orNothing(() => this.keep(place, { sources: [...sources], digests }));
    return digests;
  }

  /** Gives `work` the counts that the last run in `project` made, and keeps those of this one. */
  async withCounts<Result>(project: string, work: (counts: TextCounts) => Promise<Result>): Promise<Result> {
    const place = this.placeOf(`counts in ${project}`);
    const kept = orNothing(() => JSON.parse(fs.readFileSync(place, "utf8")) as HashedCounts) ?? {};
    const counts = new TextCounts(kept);
    const result = await work(counts);
    if (!isDeepStrictEqual(counts.hashed, kept)) orNothing(() => this.keep(place, counts.hashed));
    this.trim();
    return result;
  }

  /** Removes the oldest entries that are over the limit. */
  trim(): void {
    const names = (this.hasGrown && orNothing(() => fs.readdirSync(this.folder))) || [];
    const entries = names
      .map((name) => path.join(this.folder, name))
      .flatMap((place) => orNothing(() => ({ place, stats: fs.statSync(place) })) ?? []);
    let bytes = 0;
    for (const { place, stats } of entries.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      if ((bytes += stats.size) > this.mostBytes) orNothing(() => fs.rmSync(place));
    }
  }

  private placeOf(key: string): string {
    // Another build may read the same file differently.
    const name = createHash("sha1").update(`${this.stampOf(packageFile("dist/cli.js"))} ${key}`);
    return path.join(this.folder, name.digest("hex"));
  }

  private keep(place: string, entry: Entry | HashedCounts): void {
    if (!this.hasGrown) fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    this.hasGrown = true;
    const draft = `${place}.${randomUUID()}`;
    fs.writeFileSync(draft, JSON.stringify(entry));
    fs.renameSync(draft, place);
  }

  private stampOf(source: string): string {
    if (!this.stamps.has(source)) this.stamps.set(source, orNothing(() => stampOf(source)) ?? randomUUID());
    return this.stamps.get(source)!;
  }
}

/** Nothing, if it could change unseen. No program can set `ctime` back. */
function stampOf(source: string): string | undefined {
  const stats = fs.statSync(source, { throwIfNoEntry: false });
  if (!stats) return "missing";
  if (stats.isDirectory())
    return createHash("sha1")
      .update(fs.readdirSync(source, { recursive: true }).sort().join("\n"))
      .digest("hex");
  const { ino, size, mtimeMs, ctimeMs } = stats;
  return Math.abs(Date.now() - ctimeMs) < TICK_MS ? undefined : [ino, size, mtimeMs, ctimeMs].join();
}
